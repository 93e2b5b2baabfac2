# Each target sets up what it needs. Options go in ARGS, as in: make demo ARGS="--port 8080"
PYTHON ?= python3
VENV ?= .venv
CONSTRAINTS ?= constraints.txt
BOOKWORM_PYTHON ?= python3.11
BOOKWORM := .venv-bookworm
LOWEST := .venv-lowest
TRIXIE := build/trixie

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(CONSTRAINTS) --editable
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT_INSTALL := $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends

.PHONY: demo test bookworm lowest arm picamera2 first-boot slow lint model bench browser broker installer wheels real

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

# The lowest version of each dependency that pyproject.toml allows, in an environment of their own. TESTS=tests runs all.
TESTS ?= tests/service/sources/test_files.py tests/service/web/test_openapi.py \
	tests/service/analysis/test_analyze.py::test_a_photo_gives_files_words_and_a_picture
lowest: $(LOWEST)/.ready
	PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/python -m pytest -m "not slow" $(TESTS) $(ARGS)

# A photo and a clip with the aarch64 wheels under qemu-user. Needs x86-64 Debian, and root the first time.
arm: $(VENV)/.test $(TRIXIE).ready build/wheels-aarch64/.ready
	$(BIN)/python -m pytest tests/platforms/slow_arm.py $(ARGS)

# The real picamera2 on libcamera's virtual camera. Needs x86-64 Debian and root. The mounts end with the command.
picamera2: $(TRIXIE).ready build/wheels-x86_64/.ready $(VENV)/.picamera2
	$(SUDO) mkdir -p $(TRIXIE)/src $(TRIXIE)/opt/picamera2
	$(SUDO) unshare --mount --net sh -ec 'mount -o bind,ro . $(TRIXIE)/src; mount -t proc proc $(TRIXIE)/proc; \
		mount -o bind,ro $(VENV)/picamera2-source $(TRIXIE)/opt/picamera2; \
		chroot $(TRIXIE) env -i -C /src PYTHONPATH=/src/build/wheels-x86_64:/opt/picamera2 PYTHONPYCACHEPREFIX=/var/cache/pyc \
		/usr/bin/python3 -m pytest --noconftest -p no:cacheprovider tests/platforms/slow_picamera2.py $(ARGS)'

slow: $(VENV)/.test
	$(BIN)/python -m pytest -m slow $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@command -v shellcheck >/dev/null || { $(APT_INSTALL) shellcheck; }
	shellcheck --external-sources $(wildcard deploy/*.sh deploy/*/*.sh) tests/platforms/*.sh .ci/run

# Slow, and needs root. SUITE=bookworm tries that Debian instead of trixie.
installer: $(VENV)/.test browser
	@test -x /usr/sbin/debootstrap -a -x /usr/bin/systemd-nspawn || { $(APT_INSTALL) debootstrap systemd-container; }
	$(SUDO) env SUITE=$(or $(SUITE),trixie) $(BIN)/python -m pytest tests/deploy/slow_installer.py $(ARGS)

# Builds an image from a stand-in for Pi OS, and boots it. Slow, and needs root.
first-boot: $(VENV)/.test browser
	@test -x /usr/sbin/debootstrap -a -x /usr/bin/systemd-nspawn -a -x /usr/sbin/sfdisk || \
		{ $(APT_INSTALL) debootstrap systemd-container fdisk; }
	$(SUDO) $(BIN)/python -m pytest tests/deploy/slow_image.py $(ARGS)

wheels: $(VENV)/.test
	$(BIN)/python -m pytest tests/deploy/slow_wheels.py tests/platforms/slow_desktop_wheels.py $(ARGS)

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

# uv finds the lowest versions that have wheels and fit together. The test tools are whichever suit those.
$(LOWEST)/.ready: pyproject.toml constraints.txt
	$(MAKE) --no-print-directory $(LOWEST)/.picamera2 VENV=$(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
	$(LOWEST)/bin/uv pip compile --quiet --system-certs --python $(LOWEST)/bin/python --resolution lowest-direct \
		--only-binary :all: --no-annotate pyproject.toml >$(LOWEST)/constraints.txt
	$(LOWEST)/bin/uv pip install --quiet --system-certs --python $(LOWEST)/bin/python \
		--constraint $(LOWEST)/constraints.txt --editable . hypothesis numba pillow-heif playwright pytest
	@touch $@

$(TRIXIE).ready: tests/platforms/trixie_root.sh
	@test -x /usr/sbin/debootstrap || { $(APT_INSTALL) debootstrap; }
	@mkdir -p build
	$(SUDO) tests/platforms/trixie_root.sh $(TRIXIE)
	@touch $@

build/wheels-x86_64/.ready: EXTRAS := jsonschema OpenEXR piexif pytest simplejpeg tqdm videodev2
build/wheels-%/.ready: pyproject.toml constraints.txt | $(VENV)/.test
	rm -rf $(@D)
	$(BIN)/python -m tests.platforms.wheels $(@D) $* $(EXTRAS)
	@touch $@

# `make test` only reads its source, to check our calls against. It loads only beside libcamera.
$(VENV)/.picamera2: $(CONSTRAINTS) | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --no-deps --upgrade \
		--target $(VENV)/picamera2-source picamera2
	@touch $@

# Most of these packages' modules are never loaded, so compiling them all is wasted.
$(VENV)/.test $(VENV)/.train: $(VENV)/.%: pyproject.toml $(CONSTRAINTS) | $(BIN)/pip
	$(INSTALL) '.[$*]' --no-compile
	@touch $@ $(VENV)/.run
