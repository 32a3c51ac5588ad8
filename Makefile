PYTHON ?= python3
BIN := .venv/bin

.PHONY: openapi bench-http serve test lint model bench

serve: .venv/.run
	$(BIN)/bytetell serve

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

model: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks.compare $(CASES)

bench-http: .venv/.bench
	$(BIN)/python -m tests.benchmarks.http_service

openapi: .venv/.run
	$(BIN)/python -m bytetell.api.openapi > openapi.yaml

.venv/.run: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --only-binary :all: -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: requirements-%.txt .venv/.run
	$(BIN)/pip install -q -r $<
	touch $@
