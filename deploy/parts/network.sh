# shellcheck shell=bash disable=SC2154
# The table's name and Wi-Fi. Profiles are only written, so that a login over Wi-Fi is never cut.

PROFILES=/etc/NetworkManager/system-connections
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

set_name() {
    [[ -e $CONFIG/earlier-name ]] || { cat /etc/hostname 2>/dev/null || true; } | put 644 "$CONFIG/earlier-name"
    # Otherwise cloud-init would put the Imager's name back at each start.
    [[ ! -d ${KEEP_NAME%/*} ]] || printf 'preserve_hostname: true\nmanage_etc_hosts: false\n' | put 644 "$KEEP_NAME"
    rename_to "$1"
}

rename_to() {
    [[ $(cat /etc/hostname 2>/dev/null) != "$1" ]] || return 0
    echo "$1" | put 644 /etc/hostname
    { grep -vs '^127\.0\.1\.1[[:space:]]' /etc/hosts || true; } | { cat && printf '127.0.1.1\t%s\n' "$1"; } | put 644 /etc/hosts
    if running; then
        hostname "$1"
        systemctl try-restart avahi-daemon.service 2>/dev/null || true
    fi
}

# profile NAME SETTING VALUE...: nmcli does the quoting, so any name and password are safe.
profile() {
    local text
    text=$(nmcli --offline connection add type wifi con-name "$@" 802-11-wireless.powersave disable)
    install -d -m 755 "$PROFILES"
    put 600 "$PROFILES/$1.nmconnection" <<<"$text"
}

set_wifi() {
    # The password has no letters that look alike, since it may have to be typed.
    [[ -s $CONFIG/hotspot-password ]] ||
        /usr/bin/python3 -c 'import secrets; print("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12)))' |
        put 600 "$CONFIG/hotspot-password"
    # Plain WPA2 is what a Pi's Wi-Fi chip and every tablet agree on. Three channels do not overlap.
    profile flickref-hotspot ssid "$1" autoconnect no mode ap 802-11-wireless.band bg \
        802-11-wireless.channel $((1 + 5 * (table % 3))) ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled \
        wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp wifi-sec.pmf disable \
        wifi-sec.psk "$(kept hotspot-password)"

    if [[ $wifi_change == given ]]; then
        put 600 "$CONFIG/wifi-name" <<<"$wifi"
        put 600 "$CONFIG/wifi-password" <<<"$password"
    elif [[ $wifi_change == forgotten ]]; then
        rm -f "$CONFIG"/wifi-{name,password} "$PROFILES/flickref-hall.nmconnection"
    fi
    if [[ -s $CONFIG/wifi-name ]]; then
        local security=()
        [[ -z $(kept wifi-password) ]] || security=(wifi-sec.key-mgmt wpa-psk wifi-sec.psk "$(kept wifi-password)")
        profile flickref-hall ssid "$(kept wifi-name)" connection.autoconnect-priority 50 \
            connection.autoconnect-retries 0 "${security[@]}"
    fi
    set_country
}

set_country() {
    if ! command -v raspi-config >/dev/null; then
        [[ -z $country ]] || say "This system has no raspi-config, so --country is not used."
    elif [[ -n $country ]]; then
        raspi-config nonint do_wifi_country "${country^^}" || fail "--country: raspi-config did not take '$country'" 2
    elif [[ ! $(raspi-config nonint get_wifi_country 2>/dev/null || true) =~ ^[A-Z]{2}$ ]]; then
        say "Warning: no Wi-Fi country is set, so Wi-Fi may stay off. Run this again with --country, such as --country IT."
    fi
}

# The hall's Wi-Fi is left, since it may be the only way to reach this machine.
restore_network() {
    rm -f "$PROFILES/flickref-hotspot.nmconnection" "$KEEP_NAME"
    [[ ! -s $CONFIG/earlier-name ]] || rename_to "$(kept earlier-name)"
    rm -f "$CONFIG/earlier-name"
}
