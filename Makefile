PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench crosscheck clean

run: $(VENV)/.installed
	@$(BIN)/gamesolve nash games/rps.yaml

test: lint
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-bench
	@command -v lrsnash >/dev/null || echo "lrsnash is missing (Debian: lrslib), so its rows have no peer."
	$(if $(ONLY),,$(BIN)/python -m tests.benchmarks.sweep)
	$(BIN)/python -m tests.benchmarks $(ONLY)

crosscheck: $(VENV)/.installed-dev
	$(BIN)/python -m tests.crosscheck

clean:
	rm -rf $(VENV) .mypy_cache .pytest_cache .ruff_cache .hypothesis .import_linter_cache

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/.installed
