PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin

.PHONY: demo test lint bench peers

demo: $(VENV)/.installed
	@exec $(BIN)/python manage.py demo --port $(PORT) $(if $(DATA),"$(DATA)")

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

# These load the settings, which must not touch a real shop's folder or database.
lint: export GRUNDY_DATA_DIR := $(VENV)/lint-data
lint: export DATABASE_URL :=
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Optional, and several gigabytes: the libraries that `make bench` times Grundy against.
peers: $(VENV)/peers/lenskit $(VENV)/peers/rectools

$(VENV)/peers/%: benchmarks/contenders/requirements-%.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $@
	$(BIN)/uv pip install --quiet --python $@/bin/python --requirements $< || (rm -r $@; false)

# uv installs in seconds what takes pip most of a minute.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Grundy needs Python 3.11 or newer. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'uv>=0.14,<0.15'

$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	@touch $@
