#!/bin/bash
# Installs, updates or removes a flickref table on 64-bit Raspberry Pi OS. It is safe to repeat.
set -euo pipefail
umask 022
export LC_ALL=C.UTF-8

usage() {
    cat <<'END'
Usage: sudo deploy/install.sh [options]

  --table N              The table's number, which also names it flickref-N.local. At first 1.
  --wifi NAME            The hall's Wi-Fi. Its password is asked for, or taken from FLICKREF_WIFI_PASSWORD.
  --no-wifi              Forget the hall's Wi-Fi.
  --country IT           Where the table is, which decides its Wi-Fi channels.
  --card FILE            Where to write the printable card. Default: flickref-table-N.html here.
  --remove               Remove the program. Matches, settings and the PIN stay in /var/lib/flickref.
  --image                Install with no number and no secret, to be claimed at the first boot. For image/build.sh.

What is not given stays as it was. Only the first run and an update need the internet.
END
}

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
TREE=$(dirname "$HERE")
PROGRAM=/opt/flickref
CONFIG=/etc/flickref
DATA=/var/lib/flickref
UNITS=(flickref.service flickref-helper.socket flickref-helper.service flickref-boot.service)

# shellcheck source=deploy/parts/system.sh
. "$HERE/parts/system.sh"
# shellcheck source=deploy/parts/program.sh
. "$HERE/parts/program.sh"
# shellcheck source=deploy/parts/network.sh
. "$HERE/parts/network.sh"

table='' wifi='' password='' country='' card='' action=install wifi_change=none

read_options() {
    while (($#)); do
        case $1 in
            --table | --wifi | --country | --card)
                [[ -n ${2-} ]] || fail "$1 needs a value" 2
                printf -v "${1#--}" %s "$2"
                [[ $1 != --wifi ]] || wifi_change=given
                shift
                ;;
            --no-wifi) wifi_change=forgotten ;;
            --remove | --image) action=${1#--} ;;
            -h | --help) usage && exit ;;
            *) fail "$1 is not an option (see --help)" 2 ;;
        esac
        shift
    done
    [[ -z $table || $table =~ ^[1-9][0-9]{0,2}$ ]] || fail "--table: '$table' is not a number from 1 to 999" 2
    [[ -z $country || $country =~ ^[A-Za-z]{2}$ ]] || fail "--country: '$country' is not two letters, such as IT" 2
    [[ $wifi_change != given ]] || read_wifi_password
}

install_files() {
    check_system
    install -d -m 755 "$CONFIG"
    install_packages
    make_user
    install_program
    keep_name
    remove_units flickref-hotspot.service # of an earlier version
    rm -f "$PROGRAM/hotspot.sh"
    for unit in "${UNITS[@]}"; do
        put 644 "/etc/systemd/system/$unit" <"$HERE/$unit"
    done
    put 755 /usr/local/bin/flickref <"$HERE/flickref.sh"
    systemctl --quiet enable "${UNITS[@]}"
}

image_table() {
    if running || [[ -e $CONFIG/table || -e $DATA/access.json ]]; then
        fail "--image is for a fresh system that is not running: use deploy/image/build.sh" 2
    fi
    install_files
    helper image
    say "The image is ready for its first boot."
}

install_table() {
    local page
    install_files
    page=$(configure_table)
    table=$(sed -n 's/^TABLE_NUMBER=//p' "$CONFIG/table")
    announce_name
    warn_of_no_country
    write_card "$page"
    sync
    if running; then
        systemctl daemon-reload
        systemctl start flickref-helper.socket
        systemctl restart flickref-helper.service flickref.service ||
            fail "the service did not start. For the cause, run: journalctl -u flickref"
        say "Table $table is running. A Wi-Fi that is joined now is kept until the next start."
    else
        say "Table $table will run from the next start."
    fi
    drop_old_versions
}

write_card() {
    card=${card:-flickref-table-$table.html}
    put 600 "$card" <<<"$1" || fail "cannot write the card to $card: choose another place with --card"
    chown --no-dereference "${SUDO_UID:-0}:${SUDO_GID:-0}" -- "$card" 2>/dev/null || true # a FAT disk has no owners
    say "Print $card, or the card on the table's Device page. Keep the referee's part private."
}

remove_units() {
    for unit in "$@"; do
        if running; then
            systemctl stop "$unit" 2>/dev/null || true
        fi
        systemctl --quiet disable "$unit" 2>/dev/null || true
        rm -f "/etc/systemd/system/$unit"
    done
}

remove_table() {
    remove_units "${UNITS[@]}"
    if running; then
        systemctl daemon-reload
    fi
    restore_network
    rm -rf "$PROGRAM" /usr/local/bin/flickref
    say "flickref is removed. Its matches and settings are still in $DATA, and its number and passwords in $CONFIG."
}

read_options "$@"
((EUID == 0)) || fail "run this with sudo" 2
exec 9>/run/flickref-install.lock
flock --nonblock 9 || fail "another installation is under way"
"${action}_table"
