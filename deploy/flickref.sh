#!/bin/sh
# Installed as /usr/local/bin/flickref. Under sudo it runs as the service does, with the table's settings and rights.
if [ "$(id -u)" -eq 0 ]; then
    # A Pi's home folders are private.
    runuser --user flickref -- test -x "$PWD" || cd /tmp || exit
    exec runuser --user flickref --group flickref --supp-group video --supp-group systemd-journal -- \
        env FLICKREF_HOME=/var/lib/flickref /opt/flickref/current/bin/flickref "$@"
fi
exec /opt/flickref/current/bin/flickref "$@"
