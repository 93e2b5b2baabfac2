# Each target sets up what it needs. Options go in ARGS, as in: make demo ARGS="--port 8080"
PYTHON ?= python3
VENV ?= .venv
CONSTRAINTS ?= constraints.txt
BOOKWORM_PYTHON ?= python3.11
BOOKWORM := .venv-bookworm

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(CONSTRAINTS) --editable
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT_INSTALL := $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends

.PHONY: demo test bookworm slow lint model bench browser broker installer wheels real

demo: $(VENV)/.run
	$(BIN)/flickref demo $(ARGS)

# Bytecode is kept, since the tests start the command so often. Reordering would leave the longest for last.
test: $(VENV)/.test $(VENV)/.picamera2 browser broker
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder \
		-m "not slow" $(ARGS)

# Vision and calibration on the NumPy and OpenCV of Raspberry Pi OS Bookworm, in an environment of their own.
bookworm: $(BOOKWORM)/.ready
	PYTHONDONTWRITEBYTECODE= $(BOOKWORM)/bin/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder \
		-m "not slow" tests/vision tests/calibration $(ARGS)

slow: $(VENV)/.test
	$(BIN)/python -m pytest -m slow $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@command -v shellcheck >/dev/null || { $(APT_INSTALL) shellcheck; }
	shellcheck --external-sources deploy/*.sh deploy/parts/*.sh .ci/run

# Slow, and needs root. SUITE=trixie tries that Debian instead of bookworm.
installer: $(VENV)/.test browser
	@test -x /usr/sbin/debootstrap -a -x /usr/bin/systemd-nspawn || { $(APT_INSTALL) debootstrap systemd-container; }
	$(SUDO) env SUITE=$(or $(SUITE),bookworm) $(BIN)/python -m pytest tests/deploy/slow_installer.py $(ARGS)

wheels: $(VENV)/.test
	$(BIN)/python -m pytest tests/deploy/slow_wheels.py $(ARGS)

real: $(VENV)/.test
	$(BIN)/python -m pytest tests/calibration/slow_real_pictures.py tests/service/analysis/slow_device_files.py \
		tests/service/analysis/slow_real_play.py $(ARGS)

model: $(VENV)/.train
	$(BIN)/python -m simulation.training --work build/model $(ARGS)

bench: $(VENV)/.run
	$(BIN)/python benchmarks/photo.py $(ARGS)

# Debian's Chromium where there is one; elsewhere Playwright's own.
browser: $(VENV)/.test
	@if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then :; \
	elif grep -qsE '^ID=(debian|raspbian)' /etc/os-release; then $(APT_INSTALL) chromium fonts-dejavu-core; \
	else $(BIN)/playwright install --with-deps chromium; fi

# The tests start their own, on loopback. Debian's package also starts one for the system, which is turned off again.
broker:
	@if PATH="$$PATH:/usr/sbin:/usr/local/sbin:/opt/homebrew/sbin" command -v mosquitto >/dev/null; then :; \
	elif command -v apt-get >/dev/null; then $(APT_INSTALL) mosquitto && { \
		$(SUDO) service mosquitto stop; $(SUDO) update-rc.d mosquitto disable; $(SUDO) systemctl disable mosquitto; true; \
	} >/dev/null 2>&1; \
	elif command -v brew >/dev/null; then brew install mosquitto; \
	else echo "The tests need Mosquitto 2: install it with your system's package manager" >&2; exit 1; fi

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "flickref needs Python 3.11 or later: set PYTHON=")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { $(APT_INSTALL) python3-venv; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml $(CONSTRAINTS) | $(BIN)/pip
	$(INSTALL) .
	@touch $@

# Every package is pinned as usual, except those that constraints-bookworm.txt names.
$(BOOKWORM)/.ready: pyproject.toml constraints.txt constraints-bookworm.txt
	@command -v $(BOOKWORM_PYTHON) >/dev/null || { echo "Bookworm's NumPy needs Python 3.11: set BOOKWORM_PYTHON=" >&2; exit 1; }
	$(MAKE) --no-print-directory $(BOOKWORM)/bin/pip VENV=$(BOOKWORM) PYTHON=$(BOOKWORM_PYTHON)
	awk -F== '!seen[$$1]++' constraints-bookworm.txt constraints.txt >$(BOOKWORM)/constraints.txt
	$(BOOKWORM)/bin/python -m pip install --quiet --disable-pip-version-check --constraint $(BOOKWORM)/constraints.txt \
		--no-compile --editable . hypothesis numba pytest pytest-xdist
	@touch $@

# Its source is only read, to check our calls against. It loads only on a Pi.
$(VENV)/.picamera2: $(CONSTRAINTS) | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --no-deps --upgrade \
		--target $(VENV)/picamera2-source picamera2
	@touch $@

# Most of these packages' modules are never loaded, so compiling them all is wasted.
$(VENV)/.test $(VENV)/.train: $(VENV)/.%: pyproject.toml $(CONSTRAINTS) | $(BIN)/pip
	$(INSTALL) '.[$*]' --no-compile
	@touch $@ $(VENV)/.run
