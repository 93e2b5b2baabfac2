# shellcheck shell=bash disable=SC2154
# The table's name and Wi-Fi. Profiles are only written, so that a login over Wi-Fi is never cut.

KEEP_NAME=/etc/cloud/cloud.cfg.d/99-flickref.cfg

bytes() { printf %s "$1" | wc -c; }

read_wifi_password() {
    if (($(bytes "$wifi") > 32)) || [[ $wifi == *[[:cntrl:]]* ]]; then
        fail "--wifi: a network's name is one line of at most 32 bytes" 2
    fi
    if [[ -v FLICKREF_WIFI_PASSWORD ]]; then
        password=$FLICKREF_WIFI_PASSWORD
        unset FLICKREF_WIFI_PASSWORD
    elif [[ -t 0 ]]; then
        IFS= read -rsp "Password of $wifi (none for an open network): " password
        echo
    else
        fail "--wifi needs a terminal to ask for its password, or FLICKREF_WIFI_PASSWORD" 2
    fi
    local length
    length=$(bytes "$password")
    if ((length > 63 || (length > 0 && length < 8))) || [[ $password == *[[:cntrl:]]* ]]; then
        fail "a Wi-Fi password has 8 to 63 characters" 2
    fi
}

# Imager's user-data may outrank this. So flickref-boot.service sets the name again after cloud-init, and
# libnss-myhostname resolves it whatever cloud-init writes in /etc/hosts.
keep_name() {
    [[ -e $CONFIG/earlier-name ]] || { cat /etc/hostname 2>/dev/null || true; } | put 644 "$CONFIG/earlier-name"
    [[ ! -d ${KEEP_NAME%/*} ]] || echo 'preserve_hostname: true' | put 644 "$KEEP_NAME"
}

announce_name() {
    running && [[ $(hostname) != "$(cat /etc/hostname)" ]] || return 0
    hostname --file /etc/hostname
    systemctl try-restart avahi-daemon.service 2>/dev/null || true
}

# Writes the number, the name and the profiles, and prints the card. The password goes by the environment.
configure_table() {
    TABLE=$table COUNTRY=$country WIFI_CHANGE=$wifi_change WIFI=$wifi WIFI_PASSWORD=$password helper install
}

warn_of_no_country() {
    [[ -s $CONFIG/country ]] || grep -qs 'ieee80211_regdom=' /boot/firmware/cmdline.txt ||
        say "Warning: no Wi-Fi country is set, so some channels cannot be used. Give one with --country, such as --country IT."
}

# The hall's Wi-Fi is left, since it may be the only way to reach this machine.
restore_network() {
    rm -f /etc/NetworkManager/{system-connections/flickref-hotspot.nmconnection,dnsmasq-shared.d/flickref.conf} "$KEEP_NAME"
    if [[ -s $CONFIG/earlier-name ]]; then
        put 644 /etc/hostname <"$CONFIG/earlier-name"
        announce_name
    fi
    rm -f "$CONFIG/earlier-name"
}
