#!/usr/bin/env bash
# Builds the Debian Trixie root that `make arm` and `make picamera2` share. Needs root, and may be run again.
# It holds qemu-user, the backported libcamera with its Python binding, and under /arm64 a Python for aarch64.
set -euo pipefail
root=$1
[[ -e $root/etc/debian_version && ! -e $root/debootstrap ]] || debootstrap --variant=minbase trixie "$root" >/dev/null
cp /etc/hosts "$root/etc/hosts"
sed -n 's/ trixie main$/ trixie-backports main/p' "$root/etc/apt/sources.list" >"$root/etc/apt/sources.list.d/backports.list"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # packages may start nothing
chmod +x "$root/usr/sbin/policy-rc.d"
chroot "$root" env DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8 bash -euo pipefail >/dev/null <<'SCRIPT'
get() { apt-get -qq --yes --no-install-recommends -o Dpkg::Use-Pty=0 "$@" </dev/null; }
get update
get install python3 qemu-user python3-prctl python3-libarchive-c
get install --target-release trixie-backports python3-libcamera libcamera-ipa

# Two architectures' Pythons cannot be installed side by side, so this one is only unpacked.
mkdir -p /var/arm64/{lists,archives}/partial /arm64/usr/lib
ln -sfn usr/lib /arm64/lib
foreign=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache=/var/arm64
    -o Dir::State::lists=/var/arm64/lists -o Dir::State::status=/dev/null)
get "${foreign[@]}" update
get "${foreign[@]}" install --download-only python3 libstdc++6
for package in /var/arm64/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --directory /arm64
done
SCRIPT
