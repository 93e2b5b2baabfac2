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
  --country IT           Where the table is. A new Pi keeps its Wi-Fi off until it knows.
  --card FILE            Where to write the printable card. Default: flickref-table-N.html here.
  --remove               Remove the program. Matches, settings and the PIN stay in /var/lib/flickref.

What is not given stays as it was. Only the first run and an update need the internet.
END
}

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
TREE=$(dirname "$HERE")
PROGRAM=/opt/flickref
CONFIG=/etc/flickref
DATA=/var/lib/flickref
UNITS=(flickref.service flickref-hotspot.service)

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
            --remove) action=remove ;;
            -h | --help) usage && exit ;;
            *) fail "$1 is not an option (see --help)" 2 ;;
        esac
        shift
    done
    [[ -z $table || $table =~ ^[1-9][0-9]{0,2}$ ]] || fail "--table: '$table' is not a number from 1 to 999" 2
    [[ -z $country || $country =~ ^[A-Za-z]{2}$ ]] || fail "--country: '$country' is not two letters, such as IT" 2
    [[ $wifi_change != given ]] || read_wifi_password
}

install_table() {
    check_system
    install -d -m 755 "$CONFIG"
    table=${table:-$(sed -n 's/^TABLE_NUMBER=//p' "$CONFIG/table" 2>/dev/null || true)}
    table=${table:-1}
    install_packages
    make_user
    install_program
    echo "TABLE_NUMBER=$table" | put 644 "$CONFIG/table"
    set_name "flickref-$table"
    set_wifi "flickref-$table"
    for unit in "${UNITS[@]}"; do
        put 644 "/etc/systemd/system/$unit" <"$HERE/$unit"
    done
    put 755 "$PROGRAM/hotspot.sh" <"$HERE/hotspot.sh"
    put 755 /usr/local/bin/flickref <"$HERE/flickref.sh"
    systemctl --quiet enable "${UNITS[@]}"
    write_card
    sync
    if running; then
        systemctl daemon-reload
        systemctl restart flickref.service || fail "the service did not start. For the cause, run: journalctl -u flickref"
        say "Table $table is running. Wi-Fi changes take effect at the next start."
    else
        say "Table $table will run from the next start."
    fi
    drop_old_versions
}

write_card() {
    local page
    card=${card:-flickref-table-$table.html}
    page=$(
        cd /
        export FLICKREF_HOME=$DATA TABLE_NUMBER=$table TABLE_NAME=flickref-$table
        HALL_WIFI=$(kept wifi-name) HALL_PASSWORD=$(kept wifi-password) HOTSPOT_PASSWORD=$(kept hotspot-password) \
            runuser --user flickref -- "$PROGRAM/current/bin/python" -m service.cli.card
    )
    put 600 "$card" <<<"$page" || fail "cannot write the card to $card: choose another place with --card"
    chown --no-dereference "${SUDO_UID:-0}:${SUDO_GID:-0}" -- "$card" 2>/dev/null || true # a FAT disk has no owners
    say "Print $card, and keep the referee's part private."
}

remove_table() {
    if running; then
        systemctl stop "${UNITS[@]}" 2>/dev/null || true
    fi
    for unit in "${UNITS[@]}"; do
        systemctl --quiet disable "$unit" 2>/dev/null || true
        rm -f "/etc/systemd/system/$unit"
    done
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
