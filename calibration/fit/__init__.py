"""Fits the camera and the painted lines to a pitch that has been found roughly."""
