"""Keeps a calibration true when the camera is knocked or moves."""
