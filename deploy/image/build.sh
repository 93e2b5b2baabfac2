#!/bin/bash
# Installs flickref into a copy of the official 64-bit Raspberry Pi OS Lite image. docs/image.md describes it.
set -euo pipefail
umask 022
export LC_ALL=C.UTF-8

TREE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
GROW=1536M # for picamera2 and the program's libraries. The first boot then fills the card
SOURCE=/run/flickref-source
PASSED_ON=(http_proxy https_proxy no_proxy PIP_INDEX_URL)
# What tools make when they first run or are installed, and every card would otherwise share.
SECRETS=('etc/ssh/ssh_host_*' var/lib/systemd/random-seed var/lib/systemd/credential.secret
    var/lib/NetworkManager/secret_key var/lib/dbus/machine-id)

fail() {
    echo "build.sh: $1" >&2
    exit "${2:-1}"
}

(($# == 2)) || fail "usage: sudo deploy/image/build.sh LITE.img[.xz] flickref.img" 2
base=$1 image=$2
((EUID == 0)) || fail "run this with sudo" 2
[[ -f $base ]] || fail "there is no file $base" 2
[[ ! -e $image ]] || fail "$image is there already, so choose another name" 2
for tool in sfdisk losetup e2fsck resize2fs systemd-nspawn xz; do
    command -v "$tool" >/dev/null || fail "$tool is missing: apt install fdisk e2fsprogs systemd-container xz-utils"
done

draft=$(mktemp -- "$image.XXXXXX")
root=$(mktemp -d)
loops=()

detach() {
    ! mountpoint --quiet "$root" || umount --recursive "$root"
    ((${#loops[@]} == 0)) || losetup --detach "${loops[@]}"
    loops=()
}
trap 'detach; rmdir "$root"; rm -f -- "$draft"' EXIT

# attach N: adds partition N to `loops`. It goes by offset, since a container gets no device files for partitions.
attach() {
    local start size
    read -r start size < <(sfdisk --quiet --list --output Start,Sectors -- "$draft" | sed -n "$(($1 + 1))p")
    loops+=("$(losetup --find --show --offset $((start * 512)) --sizelimit $((size * 512)) -- "$draft")")
}

copy_and_grow() {
    if [[ $base == *.xz ]]; then
        xz --decompress --stdout -- "$base" >"$draft"
    else
        cp --sparse=always -- "$base" "$draft"
    fi
    [[ $(sfdisk --dump -- "$draft" 2>/dev/null | grep -c 'start=') == 2 ]] ||
        fail "$base is not a Raspberry Pi OS image, which has two partitions" 2
    truncate --size "+$GROW" -- "$draft"
    echo ', +' | sfdisk --quiet --no-reread --no-tell-kernel -N 2 -- "$draft" # the disk's id stays, as cmdline.txt needs
}

mount_image() {
    attach 1
    attach 2
    e2fsck -fp "${loops[1]}" >/dev/null || (($? == 1))
    resize2fs "${loops[1]}" >/dev/null 2>&1
    mount "${loops[1]}" "$root"
    [[ -d $root/boot/firmware ]] || fail "$base is too old: use Raspberry Pi OS Trixie" 2
    mount "${loops[0]}" "$root/boot/firmware"
}

# The host's names and certificates are lent for the run, in case it is behind a proxy, and are not copied in.
inside() {
    local name options=(--quiet --pipe --register=no --keep-unit --link-journal=no --timezone=off --machine="flickref-$$")
    options+=(--resolv-conf=bind-host --bind-ro=/etc/hosts "--bind-ro=$TREE:$SOURCE")
    options+=(--bind-ro=/etc/ssl/certs/ca-certificates.crt:/run/host.crt --setenv=PIP_CERT=/run/host.crt)
    for name in "${PASSED_ON[@]}"; do
        [[ ! -v $name ]] || options+=("--setenv=$name")
    done
    systemd-nspawn "${options[@]}" --directory "$root" "$@" </dev/null
}

seal() {
    local pattern left
    inside apt-get clean
    for pattern in "${SECRETS[@]}"; do
        # shellcheck disable=SC2086
        rm -f "$root"/$pattern
    done
    # Pi OS's own says "uninitialized". Either that or an empty one has each card make its own.
    ! grep -qsE '^[0-9a-f]{32}$' "$root/etc/machine-id" || : >"$root/etc/machine-id"
    left=$(cd "$root" && find var/lib/flickref etc/flickref -type f ! -name unclaimed ! -name earlier-name)
    [[ -z $left ]] || fail "the installer left files that every card would share: $left"
    fstrim "$root" 2>/dev/null || true # so that deleted files are not in the image, and it compresses well
}

copy_and_grow
mount_image
inside true || fail "this machine cannot run the image's programs: build on 64-bit ARM"
inside "$SOURCE/deploy/install.sh" --image
seal
detach
chmod 644 -- "$draft"
mv -T -- "$draft" "$image"
echo "Wrote $image."
