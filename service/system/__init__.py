"""The machine and the process: heat, power and disk, the watchdog, the log and the terminal."""
