"""Reads pairings and entry lists from the files that spreadsheets save."""
