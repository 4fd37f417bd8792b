# `make demo` and `make test` do all of their own set-up on Debian or Ubuntu.

PYTHON ?= python3
VAULT ?= examples/vault
override VAULT := $(value VAULT)
export VAULT

BIN := .venv/bin
DEMO := build/demo
DEMO_PROMPTS := 'The' 'A capacitor' 'Die Spannung' '/next the' '/info'

RUN_PACKAGES := python3 python3-venv gcc libc6-dev gcc-avr avr-libc arduino-core-avr avrdude libsimavr-dev libelf-dev
TEST_PACKAGES := $(RUN_PACKAGES) python3-dev g++ cmake git arduino-builder gcc-arm-none-eabi qemu-system-arm \
	clang lld chromium $(if $(shell command -v node),,nodejs)
CHIP_PACKAGES := gcc-riscv64-unknown-elf gcc-xtensa-lx106 qemu-system-misc clang-22 llvm-22

QUICK_TESTS := $(addprefix tests/,corpus privacy sources image runtime measures purposes exporting render) \
	tests/commands/test_export_and_queries.py
# The oldest click mixes the two streams in its test runner, so the tests that tell them apart there are left out.
OLDEST_TESTS := tests/study/test_report.py tests/host/test_chat.py \
	tests/commands/test_wheel.py::test_the_present_dependencies_take_notes_to_a_simulated_uno \
	-k 'not (test_text_command or test_standard_input or writes_one_page)'

.PHONY: demo test test-quick test-oldest test-chips test-windows test-firefox dist lint setup wasm lock clean run-packages test-packages
.NOTPARALLEL:

demo: setup
	$(BIN)/flashgram export "$$VAULT" --board uno -o $(DEMO)
	@echo 'To type those commands yourself, first run: . $(BIN)/activate'
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/flashgram chat $(DEMO) --sim; \
	else printf '%s\n' $(DEMO_PROMPTS) | $(BIN)/flashgram chat $(DEMO) --sim --echo; fi

test: lint
	$(BIN)/pytest --numprocesses auto --dist worksteal

# About a minute: the Python side, without the laboratory, the boards and the browser.
test-quick: test-packages .venv/dev.installed
	$(BIN)/pytest --numprocesses auto --dist worksteal $(QUICK_TESTS)

# The lower end of each range in pyproject.toml, on the oldest Python. `make test` tries the upper end.
OLDEST := build/oldest
test-oldest: test-packages .venv/dev.installed
	$(BIN)/uv venv --quiet --clear --python 3.10 $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct --editable '.[wikitext,wordfreq]'
	$(BIN)/uv pip install --quiet --python $(OLDEST) hypothesis pytest pytest-xdist
	$(OLDEST)/bin/pytest --numprocesses auto --dist worksteal $(QUICK_TESTS) $(OLDEST_TESTS)

# The next two are too heavy for `make test`. docs/boards.md says what they try.
test-chips: test-packages .venv/dev.installed
	@sh requirements/install-packages.sh $(CHIP_PACKAGES)
	@command -v npm > /dev/null || sh requirements/install-packages.sh nodejs npm
	npm install --prefix build/chips --no-audit --no-fund --no-save --ignore-scripts rp2040js@1.4.3
	$(BIN)/pytest tests/heavy/check_chips.py

test-windows: test-packages .venv/dev.installed
	@sh requirements/install-packages.sh wine wine64
	bash tests/heavy/wine/install.sh
	$(BIN)/pytest tests/heavy/check_windows.py

# Playwright drives Debian's Firefox over WebDriver BiDi. The locked release sends a command that Firefox 153 lacks.
test-firefox: test-packages .venv/dev.installed
	@sh requirements/install-packages.sh firefox-esr
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target build/firefox playwright==1.60.0
	PYTHONPATH=build/firefox TEST_FIREFOX=$$(command -v firefox-esr) $(BIN)/pytest tests/page

# The files of a release. Each ready-made model is paired with the smallest of the tried boards that holds it.
READY_MODELS := en-small-1:uno en-large-1:mega world-1:mega
dist: .venv/run.installed
	rm -rf dist build/dist build/lib
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --no-build-isolation --wheel-dir dist .
	set -e; for pair in $(READY_MODELS); do name=$${pair%:*}; \
		$(BIN)/flashgram export ready:$$name --library --board $${pair#*:} -o build/dist/$$name; \
		cp build/dist/$$name/*.zip dist/$$name-arduino.zip; \
		$(BIN)/flashgram module ready:$$name -o dist/$$name.mjs; \
		$(BIN)/flashgram page ready:$$name -o dist/$$name.html; \
	done
	$(BIN)/flashgram export examples/vault --board uno -o build/dist/demo
	$(BIN)/flashgram page build/dist/demo -o dist/demo.html --title "flashgram, after reading some lecture notes"

lint: test-packages .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# platformio.ini reads .pio/toolchain.ini, so a plain `pio run` here uses the toolchain that flashgram would.
setup: run-packages .venv/run.installed
	@mkdir -p .pio
	@folder=$$($(BIN)/flashgram toolchain) && printf '[platformio]\ncore_dir = %s\n' "$$folder" > .pio/toolchain.ini

run-packages:
	@sh requirements/install-packages.sh $(RUN_PACKAGES)

test-packages:
	@sh requirements/install-packages.sh $(TEST_PACKAGES)

.venv/%.installed: requirements/%.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	PYTHONWARNINGS=ignore $(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	touch $@

# The kernel is shipped compiled, as WebAssembly. Run this after a change to firmware/src.
wasm: test-packages .venv/dev.installed
	$(BIN)/python -m flashgram.runtime.wasm.build

# Run this after a change to pyproject.toml's dependencies.
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate pyproject.toml
lock:
	$(LOCK) --extra dev --output-file requirements/dev.txt
	echo setuptools | $(LOCK) - --constraints requirements/dev.txt --output-file requirements/run.txt

clean:
	rm -rf build dist .pio
