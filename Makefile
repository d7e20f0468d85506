PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The release that the training code and the benchmark were checked with. For the much smaller CPU build of it, run
# with PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0

DATA ?= ../shared/data

.PHONY: demo test test-slow lint results system

demo: $(VENV)/base.done
	$(BIN)/whichone demo --out whichone-demo.png

# One thread in each of two processes is nearly twice as fast as two threads in one.
test: $(VENV)/test.done
	$(BIN)/whichone fetch
	WHICHONE_THREADS=1 $(BIN)/pytest -m "not slow" --numprocesses 2 --dist loadfile

test-slow: $(VENV)/dev.done system
	$(BIN)/pytest -m slow

results: $(VENV)/dev.done
	$(BIN)/python benchmarks/results.py $(DATA)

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

$(VENV)/test.done: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[test]" $(PINS)
	touch $@

$(VENV)/dev.done: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" "$(TORCH)"
	touch $(VENV)/test.done $@
