"""Gives each track its team and role, and builds the position."""
