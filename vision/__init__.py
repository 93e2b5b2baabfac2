"""Frames in; positions out. Knows no sanctions."""
