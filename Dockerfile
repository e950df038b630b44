ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

ENV PATH=/opt/venv/bin:$PATH \
    HOME=/tmp \
    PIP_NO_CACHE_DIR=1 \
    NUMBA_CACHE_DIR=/var/cache/knn-lab \
    MALLOC_ARENA_MAX=4 \
    KNN_LAB_DATA=/data \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501 \
    STREAMLIT_SERVER_HEADLESS=true

COPY requirements.txt constraints.txt /src/
RUN python -m venv /opt/venv && pip install -r /src/requirements.txt -c /src/constraints.txt
COPY . /src
RUN pip install --no-deps /src \
    && install -d /data \
    && install -d -o 1000 /var/cache/knn-lab

# Any other user id will do too, and nothing needs to be writable.
USER 1000
# The kernels suit the processor that builds the image. On another, the first start compiles them again.
RUN knn-lab --compile

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=120s \
    CMD python -c "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/_stcore/health?ready' % os.environ['STREAMLIT_SERVER_PORT'])"
CMD ["knn-lab"]
