# shellcheck shell=bash
# The machine: what it must be, its packages, and the service's user.

PACKAGES=(python3-venv python3-numpy network-manager dnsmasq-base wpasupplicant iw avahi-daemon libnss-myhostname tzdata)

say() { echo "$*"; }

fail() {
    echo "install.sh: $1" >&2
    exit "${2:-1}"
}

# Whether systemd is running. It is not in an image that is being prepared, where nothing may be started.
running() { [[ -d /run/systemd/system ]] && ! systemd-detect-virt --quiet --chroot; }

# put MODE FILE: writes standard input there, whole or not at all.
put() {
    local draft
    draft=$(mktemp -- "$2.XXXXXX") || return
    cat >"$draft" && chmod "$1" -- "$draft" && sync -- "$draft" && mv -fT -- "$draft" "$2"
}

helper() { "$PROGRAM/current/bin/python" -I -m service.device.helper "$1"; }

check_system() {
    if ! command -v apt-get >/dev/null || ! command -v systemctl >/dev/null; then
        fail "this needs Raspberry Pi OS or Debian. Elsewhere, use: pip install ."
    fi
    [[ $(dpkg --print-architecture) =~ ^(arm64|amd64)$ ]] || fail "this system is 32-bit: install 64-bit Raspberry Pi OS"
    if grep -qsE '^VERSION_CODENAME=(stretch|buster|bullseye)$' /etc/os-release; then
        fail "this system is too old: install Raspberry Pi OS Trixie or Bookworm"
    fi
    if [[ $(findmnt --noheadings --output SOURCE / || true) == overlayroot ]]; then
        fail "the read-only overlay is on, so nothing would be kept: turn it off in raspi-config"
    fi
}

install_packages() {
    local wanted=("${PACKAGES[@]}") missing=() package
    # Only Raspberry Pi OS has it, and only apt keeps it matched to libcamera.
    if [[ -e /etc/rpi-issue ]] || apt-cache show python3-picamera2 2>/dev/null | grep '^Version' >/dev/null; then
        wanted+=(python3-picamera2)
    else
        say "This system has no picamera2, so only USB cameras and streams will work."
    fi
    for package in "${wanted[@]}"; do
        installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    export DEBIAN_FRONTEND=noninteractive
    if ! { apt-get -qq update && apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >/dev/null; }; then
        fail "apt could not install them. This step needs the internet, and a right date"
    fi
}

installed() { [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

make_user() {
    getent passwd flickref >/dev/null ||
        useradd --system --user-group --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin flickref
    install -d -m 700 -o flickref -g flickref "$DATA"
}
