"""The only code that runs as root: the first boot, the table's name, its Wi-Fi and its power."""
