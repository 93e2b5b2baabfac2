# Each target sets up what it needs. Options go in ARGS, as in: make demo ARGS="--port 8080"
PYTHON ?= python3
VENV ?= .venv
CONSTRAINTS ?= constraints.txt

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(CONSTRAINTS) --editable
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT_INSTALL := $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends

.PHONY: demo test lint model bench browser

demo: $(VENV)/.run
	$(BIN)/flickref demo $(ARGS)

test: $(VENV)/.test browser
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

model: $(VENV)/.train
	$(BIN)/python -m models.training --work build/model $(ARGS)

bench: $(VENV)/.run
	$(BIN)/python benchmarks/photo.py $(ARGS)

# Debian's Chromium where there is one; elsewhere Playwright's own.
browser: $(VENV)/.test
	@if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then :; \
	elif grep -qsE '^ID=(debian|raspbian)' /etc/os-release; then $(APT_INSTALL) chromium fonts-dejavu-core; \
	else $(BIN)/playwright install --with-deps chromium; fi

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "flickref needs Python 3.11 or later: set PYTHON=")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { $(APT_INSTALL) python3-venv; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml $(CONSTRAINTS) | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/.test $(VENV)/.train: $(VENV)/.%: pyproject.toml $(CONSTRAINTS) | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ $(VENV)/.run
