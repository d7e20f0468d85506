# ONNX Runtime has no build for a newer Python than that of .python-version. Without that one, any from 3.10 will do.
PREFERRED := python$(shell cat .python-version)
PYTHON ?= $(shell $(PREFERRED) --version >/dev/null 2>&1 && echo $(PREFERRED) || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
# One thread in each of two processes is nearly twice as fast as two threads in one.
PYTEST := WHICHONE_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
DATA ?= ../shared/data

.PHONY: demo test test-slow lint reference results system

demo: $(VENV)/base.done
	$(BIN)/whichone demo --out whichone-demo.png

test: $(VENV)/test.done
	$(BIN)/whichone fetch
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/dev.done system
	$(PYTEST) -m slow

reference: $(VENV)/test.done
	$(BIN)/python docs/build_reference.py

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

# For the much smaller CPU build of PyTorch, run with PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu
$(VENV)/dev.done: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $(VENV)/test.done $@
