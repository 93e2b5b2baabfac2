"""The FISCT rules and, separately, those of Calciotto, as pure functions: no I/O, no clock, no pixels."""
