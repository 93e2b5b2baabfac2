"""Decides where to look in each frame, and turns what is found there into `Detections`."""
