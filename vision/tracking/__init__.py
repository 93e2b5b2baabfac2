"""Follows each piece from frame to frame."""
