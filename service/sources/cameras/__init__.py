"""Cameras as sources of frames: a Pi's, a webcam, or a stream on the network."""
