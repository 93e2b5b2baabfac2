"""Where to put a piece."""
