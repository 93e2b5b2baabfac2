#!/bin/sh
# Starts the table's hotspot if no known Wi-Fi has been joined 45 seconds after boot.
# It decides only once: if a hall's router restarts, its tables must come back to it.
set -eu

tries=15
while [ "$tries" -gt 0 ]; do
    devices=$(LC_ALL=C nmcli --terse --fields TYPE,STATE device)
    if echo "$devices" | grep -qx 'wifi:connected'; then
        exit 0
    fi
    tries=$((tries - 1))
    sleep 3
done
if ! echo "$devices" | grep -q '^wifi:'; then
    echo "This machine has no Wi-Fi, so there is no hotspot."
    exit 0
fi
exec nmcli connection up flickref-hotspot
