services:
  app:
    build: .
    restart: unless-stopped
    read_only: true
    mem_limit: ${KNN_LAB_MEMORY_MB:-2048}m  # for each replica, which sizes its budget from it
    deploy:
      replicas: ${KNN_LAB_REPLICAS:-2}
    environment:  # each is passed on where it is set
      - KNN_LAB_CACHE_MB
      - KNN_LAB_FRAMED_BY
      - KNN_LAB_KEEP_MINUTES
      - KNN_LAB_LARGE_JOBS
      - KNN_LAB_MAX_CLASSES
      - KNN_LAB_MAX_COLUMNS
      - KNN_LAB_MAX_MB
      - KNN_LAB_MAX_ROWS
      - KNN_LAB_ORIGINS
      - KNN_LAB_PRIVATE_CACHE_MB
      - KNN_LAB_QUEUE
      - KNN_LAB_THREADS
      - KNN_LAB_UPLOADS_MB
      - STREAMLIT_SERVER_BASE_URL_PATH
    volumes:
      - type: bind  # in the short form, a folder without "./" is taken for a volume's name
        source: ${KNN_LAB_DATA:-./data}
        target: /data
        read_only: true
        bind:
          create_host_path: true
  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on:
      app:
        condition: service_healthy
    ports:
      - "8501:8080"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
