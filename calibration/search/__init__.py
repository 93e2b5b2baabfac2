"""Finds roughly where the pitch lies among the ridges of a picture."""
