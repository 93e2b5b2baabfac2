"""Frames in; positions out. Knows no sanctions."""

from vision.frame import Frame
from vision.observer import Observer
from vision.teams import Kits

__all__ = ["Frame", "Kits", "Observer"]
