"""The camera picture for the referee's tablet."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.table import Table
from service.reports.drawing import shapes
from vision.frame import Frame

LONG_SIDE_PX = 1152  # fills a tablet, and is quick to encode
QUALITY = 78


def preview(frame: Frame, table: Table | None) -> bytes:
    """Return the frame as a JPEG, with the fitted lines on it once there are any."""
    scale = min(LONG_SIDE_PX / max(frame.size_px), 1.0)
    size = [max(round(side * scale), 1) for side in frame.size_px]
    planes = [cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in (frame.y, frame.u, frame.v)]
    rgb = frame.to_rgb(np.asarray(cv2.merge(planes), np.uint8))
    if table:
        for middle, _ in shapes.painted_lines(table.pitch):
            shapes.stroke(rgb, (table.camera.to_pixels(middle) + 0.5) * scale - 0.5, shapes.FITTED)
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
