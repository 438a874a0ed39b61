# Every target builds its own virtual environment. Without make, run the first two as `python tasks.py demo` or `test`.
PYTHON ?= python3
export VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(PYTHON) tasks.py install

.PHONY: demo test test-installed lint bench results pictures test-pi test-windows

demo test:
	$(PYTHON) tasks.py $@

test-installed:
	tests/installed.sh $(PYTHON)

lint:
	$(INSTALL) lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench:
	$(INSTALL) test
	$(BIN)/python -m benchmarks

results:
	$(INSTALL)
	$(BIN)/python -m benchmarks.learning

# This needs chromium, and a policy from `trainer fit junior-match`: make pictures MATCH=match.msgpack
pictures:
	$(INSTALL) test
	$(BIN)/python -m benchmarks.pictures $(MATCH)

# These two need root, Debian's mmdebstrap and about ten minutes: see docs/reference/contributing.md.
test-pi:
	$(INSTALL) test
	PATH="$(abspath $(BIN)):$$PATH" tests/pi/arm64.sh
	PATH="$(abspath $(BIN)):$$PATH" tests/pi/virtual_camera.sh

# This needs wine and micromamba: see docs/guide/install.md.
test-windows:
	$(INSTALL) test
	PYTHON="$(abspath $(BIN))/python" tests/windows/wine.sh
