PYTHON ?= python3
BIN := .venv/bin

.PHONY: stress test-lowest bench-drops tables test-package bench-scan bench-mend openapi bench-http serve test lint model bench

serve: .venv/.run
	$(BIN)/bytetell serve

test: .venv/.dev
	$(BIN)/pytest

test-package: .venv/.dev
	$(BIN)/pytest tests/check_package.py

test-lowest: .venv/.dev
	$(PYTHON) -m venv --clear .cache/lowest
	$(BIN)/python -m tests.lowest_versions > .cache/lowest/constraints.txt
	.cache/lowest/bin/pip install -q -c .cache/lowest/constraints.txt .
	SERVICE_PYTHON=$(CURDIR)/.cache/lowest/bin/python $(BIN)/pytest tests/server

stress: .venv/.dev
	$(BIN)/python -m benchmarks.http_stress

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training

tables: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training.tables

bench: .venv/.bench
	$(BIN)/python -m benchmarks.compare $(CASES) $(ARGS)

bench-drops: .venv/.bench
	$(BIN)/python -m benchmarks.drops

bench-scan: .venv/.run
	$(BIN)/python -m benchmarks.scan $(ARGS)

bench-mend: .venv/.bench
	$(BIN)/python -m benchmarks.mend $(CASES) $(ARGS)

bench-http: .venv/.dev .venv/.bench
	$(BIN)/python -m benchmarks.http_throughput
	$(BIN)/python -m benchmarks.http_large

openapi: .venv/.run
	$(BIN)/python -m bytetell.server.openapi > openapi.yaml

.venv/.run: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --only-binary :all: -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: requirements-%.txt .venv/.run
	$(BIN)/pip install -q -r $<
	touch $@
