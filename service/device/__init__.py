"""The machine that serves a table: its heat, power and disk, and its service manager."""
