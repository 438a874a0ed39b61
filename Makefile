# Every target builds its own virtual environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-installed lint bench results test-pi

demo: $(VENV)/installed
	$(BIN)/trainer fit --out out/policy.msgpack --curve out/curve.png
	$(BIN)/trainer eval out/policy.msgpack
	$(BIN)/trainer watch out/policy.msgpack --out out/watch.mp4
	$(BIN)/trainer rehearse out/policy.msgpack --episodes 3 --video out/rehearsal.mp4
	@echo "Open out/rehearsal.mp4, out/watch.mp4 and out/curve.png. For the commands: . $(BIN)/activate"

test: $(VENV)/installed-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal

test-installed:
	tests/installed.sh $(PYTHON)

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-test
	$(BIN)/python -m benchmarks

results: $(VENV)/installed
	$(BIN)/python -m benchmarks.learning

# These two need root, Debian's mmdebstrap and about ten minutes: see docs/contributing.md.
test-pi: $(VENV)/installed-test
	PATH="$(abspath $(BIN)):$$PATH" tests/pi/arm64.sh
	PATH="$(abspath $(BIN)):$$PATH" tests/pi/virtual_camera.sh

$(VENV)/made:
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/installed: pyproject.toml | $(VENV)/made
	$(BIN)/python -m pip install --quiet --editable '.[workstation]'
	@touch $@

$(VENV)/installed-%: pyproject.toml | $(VENV)/made
	$(BIN)/python -m pip install --quiet --editable '.[workstation,$*]'
	@touch $@
