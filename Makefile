PYTHON ?= python3
BIN := .venv/bin
KERNEL := service/bytetell/kernel
KERNEL_SOURCES := setup.py $(wildcard $(KERNEL)/*.py $(KERNEL)/*.pxd)

.PHONY: serve wheel lint openapi model tables calibrate
.PHONY: test test-uncompiled test-package test-lowest test-image fuzz stress
.PHONY: bench bench-scan bench-mend bench-values bench-drops bench-http

serve: .venv/.run
	$(BIN)/bytetell serve

test: .venv/.dev
	$(BIN)/pytest

# Only those on short inputs, as the others are too slow. `make test` holds both builds to the same answers.
UNCOMPILED_TESTS ?= tests/kernel/test_fuzz.py tests/conversion/test_relabel.py \
	$(foreach name,declarations facts guess mail notes rules signatures,tests/detector/test_$(name).py)

test-uncompiled: .venv/.dev
	$(call copy_package,.cache/uncompiled)
	PYTHONPATH=$(CURDIR)/.cache/uncompiled $(BIN)/pytest -o pythonpath=. --uncompiled $(UNCOMPILED_TESTS) $(ARGS)

# Python allocates with malloc here, so that AddressSanitizer sees the end of every buffer.
fuzz: .cache/sanitized/.built
	$(call copy_package,.cache/fuzz)
	cp .cache/sanitized/bytetell/kernel/*.so .cache/fuzz/bytetell/kernel
	PYTHONPATH=.cache/fuzz PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 \
		UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1 LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
		$(BIN)/python -m tests.kernel.fuzz $(ARGS)

# The wheel is built from the sdist, so both are known to be whole.
wheel: .venv/.dev
	rm -rf dist
	$(BIN)/python -m build
	$(BIN)/python -m zipfile --list dist/*.whl | grep -q "kernel/search.*\.so" || { echo "The kernel did not compile."; exit 1; }

test-image: .venv/.dev
	$(BIN)/pytest tests/deploy/check_image.py tests/deploy/check_compose.py

test-package: .venv/.dev
	$(BIN)/pytest tests/check_package.py

test-lowest: .venv/.dev
	$(PYTHON) -m venv --clear .cache/lowest
	$(BIN)/python -m tests.lowest_versions > .cache/lowest/constraints.txt
	.cache/lowest/bin/pip install -q -c .cache/lowest/constraints.txt .
	SERVICE_PYTHON=$(CURDIR)/.cache/lowest/bin/python $(BIN)/pytest tests/server

stress: .venv/.dev
	$(BIN)/python -m benchmarks.http_stress $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training

calibrate: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training.calibration $(CASES) $(ARGS)

tables: .venv/.dev
	PYTHONPATH=service $(BIN)/python -m training.tables

bench: .venv/.bench
	$(BIN)/python -m benchmarks.compare $(CASES) $(ARGS)

bench-drops: .venv/.bench
	$(BIN)/python -m benchmarks.drops $(ARGS)

bench-scan: .venv/.run
	$(BIN)/python -m benchmarks.scan $(ARGS)

bench-mend: .venv/.bench
	$(BIN)/python -m benchmarks.mend $(CASES) $(ARGS)

bench-values: .venv/.bench
	$(BIN)/python -m benchmarks.values $(CASES) $(ARGS)

bench-http: .venv/.dev .venv/.bench
	$(BIN)/python -m benchmarks.http_throughput
	$(BIN)/python -m benchmarks.http_large

openapi: .venv/.run
	$(BIN)/python -m bytetell.server.openapi > openapi.yaml

.venv/.requirements: requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --only-binary :all: -r requirements.txt
	touch $@

# The extension stands in for the kernel's files, so it must never outlive a change to them.
.venv/.run: pyproject.toml $(KERNEL_SOURCES) | .venv/.requirements
	rm -f $(KERNEL)/*.so
	$(BIN)/pip install -q --no-deps -e .
	$(BIN)/bytetell --version
	touch $@

.venv/.dev .venv/.bench: .venv/.%: requirements-%.txt | .venv/.run
	$(BIN)/pip install -q -r $<
	touch $@

.cache/sanitized/.built: $(KERNEL_SOURCES) | .venv/.dev
	rm -rf $(@D)
	CFLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all" \
		$(BIN)/python setup.py --quiet build_ext --build-lib $(@D) --build-temp $(@D)/temp
	ls $(@D)/bytetell/kernel/*.so
	touch $@

# Makes the given folder hold the package without its extension.
copy_package = rm -rf $(1) && mkdir -p $(1) && cp -R service/bytetell $(1) && rm -f $(1)/bytetell/kernel/*.so
