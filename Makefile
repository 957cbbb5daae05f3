BIN := .venv/bin
READY := .venv/.ready
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

.PHONY: demo test lint bench

demo: $(READY)
	@$(BIN)/python docs/demo.py build
	$(BIN)/leadstats fit build/demo/*.parquet

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks.fit $(ARGS)

$(BIN)/python:
ifeq ($(CONDA),)
	python3 -m venv .venv
else
	$(CONDA) env create --yes --quiet --prefix ./.venv --file environment.yml
endif

$(READY): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
