PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
SOURCES := pyproject.toml requirements.txt constraints.txt

.PHONY: run test lint bench screenshots

run: $(VENV)/has-app
	$(BIN)/knn-lab $(ARGS)

test: $(VENV)/has-test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: $(VENV)/has-test
	$(BIN)/python -m tools.screenshots

$(VENV)/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'k-NN Lab needs Python 3.11 or newer.')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: $(SOURCES) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(if $(filter app,$*),,[$*])"
	touch $@
