# shellcheck shell=bash
# The program. Each version has its own environment and takes over only once it loads, so a failed update harms nothing.

SOURCES=(pyproject.toml LICENSE constraints.txt constraints-bookworm.txt calibration models rules service vision)

# Packs the sources reproducibly: the same bytes, wherever and whenever they were copied.
pack() {
    tar --create --directory "$TREE" --exclude __pycache__ --sort name --mtime @0 --owner 0 --group 0 --numeric-owner \
        --mode u=rwX,go=rX --format gnu "${SOURCES[@]}"
}

# The camera library from apt is built for the NumPy from apt, so pip must keep that one, and choose the rest to suit.
constraints() {
    echo "numpy==$1"
    if [[ $1 == 1.* ]]; then
        # Of a package's pins, the first is kept.
        awk -F== '!seen[$1]++ && $1 != "numpy"' "$TREE/constraints-bookworm.txt" "$TREE/constraints.txt"
    else
        grep -v '^numpy==' "$TREE/constraints.txt"
    fi
}

loads() {
    local modules="cv2, av, lap, models, onnxruntime, service.capture.main, service.cli.serving, service.device.helper.boot"
    ! installed python3-picamera2 || modules="picamera2, $modules"
    (cd / && runuser --user flickref -- "$1/bin/python" -c "import $modules")
}

check_settings() {
    local complaint
    complaint=$(cd / && runuser --user flickref -- env "FLICKREF_HOME=$DATA" "$1/bin/flickref" settings 2>&1 >/dev/null) ||
        fail "$complaint. Put that right, and run this again"
}

install_program() {
    local numpy version home build
    numpy=$(/usr/bin/python3 -I -c 'import numpy; print(numpy.__version__)')
    version=$({ pack && /usr/bin/python3 --version && echo "$numpy"; } | sha256sum | cut -c -12)
    home=$PROGRAM/versions/$version
    [[ $(readlink "$PROGRAM/current") != "versions/$version-again" ]] || home+=-again
    if [[ -e $home/whole ]] && loads "$home" 2>/dev/null; then
        say "The program is up to date."
    else
        # The one in use is never built over, even if it does not load just now.
        if [[ $home -ef $PROGRAM/current ]]; then
            [[ $home == *-again ]] && home=${home%-again} || home+=-again
        fi
        say "Installing the program beside NumPy $numpy. This takes some minutes."
        rm -rf "$home"
        build=$home/build
        /usr/bin/python3 -m venv --system-site-packages "$home"
        mkdir "$build"
        pack | tar --extract --touch --directory "$build"
        constraints "$numpy" >"$home/constraints.txt"
        if ! "$home/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir --only-binary :all: \
            --constraint "$home/constraints.txt" "$build"; then
            rm -rf "$home"
            fail "pip could not install it, and nothing was changed. This step needs the internet, and a right date"
        fi
        rm -rf "$build"
        if ! loads "$home"; then
            rm -rf "$home"
            fail "its libraries do not load together. Run apt full-upgrade, and then this again"
        fi
        sync
        touch "$home/whole"
    fi
    check_settings "$home"
    ln -sfn "versions/${home##*/}" "$PROGRAM/next"
    mv -fT "$PROGRAM/next" "$PROGRAM/current"
}

drop_old_versions() {
    local home
    for home in "$PROGRAM"/versions/*; do
        [[ $home -ef $PROGRAM/current ]] || rm -rf "$home"
    done
}
