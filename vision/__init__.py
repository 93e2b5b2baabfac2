"""Frames in; positions out. Knows no sanctions."""

from vision.frame import Frame
from vision.identity.teams import Kits
from vision.observer import Observer

__all__ = ["Frame", "Kits", "Observer"]
