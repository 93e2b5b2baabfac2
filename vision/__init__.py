"""Turns frames into positions and facts. It knows nothing of the match or its sanctions."""

from vision.estimator import Estimator
from vision.frame import Frame
from vision.identity.teams import Kits
from vision.pipeline import VisionPipeline
from vision.values.detections import Detections

__all__ = ["Detections", "Estimator", "Frame", "Kits", "VisionPipeline"]
