"""The FISCT rules, and apart from them those of Calciotto, as pure functions: no I/O, no clock, no pixels."""
