PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The release that the training code and the benchmark were checked with. For the much smaller CPU build of it, run
# with PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0

.PHONY: demo test lint system

demo: $(VENV)/base.done
	$(BIN)/whichone demo --out whichone-demo.png

test: $(VENV)/dev.done system
	$(BIN)/pytest

lint: $(VENV)/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

system:
	@bash .ci/system-packages.sh

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/base.done: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/dev.done: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" "$(TORCH)"
	touch $@
