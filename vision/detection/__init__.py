"""Finds and measures the pieces in one frame, and what hides them."""
