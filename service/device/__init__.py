"""The Device page: a table's first set-up, settings, checks, Wi-Fi and power, with no terminal."""
