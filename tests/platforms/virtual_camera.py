"""Makes libcamera's virtual camera pass for a Camera Module 3 before the real picamera2.

The virtual pipeline has no raw modes, no DMA heap, and none of a sensor's controls or metadata. These stand in
for them. picamera2's configuration, threads, requests and controls, and libcamera's Python binding, are the real ones.
"""

import mmap
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import libcamera
import numpy as np
from PIL import Image

# For a preview on a screen, and for saving raw pictures. Neither has a wheel or a Debian package.
sys.modules.update(dict.fromkeys(("kms", "pidng", "pidng.camdefs", "pidng.core"), MagicMock()))

import picamera2  # noqa: E402
from picamera2.allocators.allocator import Allocator  # noqa: E402

CONFIGURATION = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
SIZE, FPS = (2304, 1296), 56
RANGES = {
    "ExposureTime": (26, 220_000),
    "AnalogueGain": (1.12, 16.0),
    "AwbEnable": (False, True),
    "ColourGains": (0.0, 32.0),
    "FrameDurationLimits": (8_000, 220_000_000),
    "NoiseReductionMode": (0, 4),
    "Sharpness": (0.0, 16.0),
    "AfMode": (0, 2),
    "LensPosition": (0.0, 15.0),
}
controls_set = {}  # by name, as picamera2 handed them to libcamera
completed_ns = []  # the SensorTimestamp of every request that libcamera has completed


class MemoryAllocator(Allocator):
    """Buffers in ordinary shared memory, each with YUV420's three planes."""

    def __init__(self):
        self.mapped_buffers = {}
        self.sync = lambda allocator, buffer, write: MappedBuffer(self.mapped_buffers[buffer])

    def allocate(self, libcamera_config, use_case):
        stream, luma = libcamera_config.at(0), SIZE[0] * SIZE[1]
        for _ in range(stream.buffer_count):
            os.ftruncate(descriptor := os.memfd_create("frame"), stream.frame_size)
            planes = [libcamera.FrameBuffer.Plane() for _ in range(3)]
            for plane, (quarters, length) in zip(planes, ((0, 4), (4, 1), (5, 1)), strict=True):
                plane.fd, plane.offset, plane.length = descriptor, quarters * luma // 4, length * luma // 4
            self.mapped_buffers[libcamera.FrameBuffer(planes)] = mmap.mmap(descriptor, stream.frame_size)

    def buffers(self, stream):
        return [*self.mapped_buffers]


class MappedBuffer(nullcontext):
    def get_buffer(self):
        return self.enter_result


class CameraWithControls:
    """libcamera's Camera, with a sensor's controls."""

    def __init__(self, camera):
        self._camera = camera

    def __getattr__(self, name):
        return getattr(self._camera, name)

    @property
    def controls(self):
        return {
            getattr(libcamera.controls, name, None) or getattr(libcamera.controls.draft, name): SimpleNamespace(
                min=low, max=high, default=low
            )
            for name, (low, high) in RANGES.items()
        }


def after(owner, name, change):
    """Pass a method's result, and its arguments, through `change`."""
    method = getattr(owner, name)
    setattr(owner, name, lambda *arguments: change(method(*arguments), *arguments))


def install(frame, folder):
    """Have the virtual camera show this frame. Call it once, before libcamera starts."""
    os.environ["LIBCAMERA_LOG_LEVELS"] = "*:FATAL"  # it complains at every frame that the buffer is no DMA buffer
    planes = [Image.fromarray(np.ascontiguousarray(plane)).resize(SIZE) for plane in (frame.y, frame.u, frame.v)]
    Image.merge("YCbCr", planes).save(folder / "table.jpg", quality=97, subsampling=2)
    CONFIGURATION.write_text(
        f"Virtual0: {{model: imx708, location: Back, frames: {{path: {folder / 'table.jpg'}}},\n"
        f"  supported_formats: [{{width: {SIZE[0]}, height: {SIZE[1]}, frame_rates: [{FPS}]}}]}}\n"
    )
    picamera2.picamera2.DmaAllocator = MemoryAllocator
    picamera2.Picamera2._get_raw_modes = lambda self: [{"format": "SBGGR10_CSI2P", "size": SIZE}]
    after(picamera2.Picamera2, "_grab_camera", lambda camera, *_: CameraWithControls(camera))
    after(picamera2.Controls, "get_libcamera_controls", _note_controls)
    after(picamera2.CompletedRequest, "get_metadata", _with_sensor_metadata)
    after(picamera2.CompletedRequest, "__init__", _note_completed)


def _note_controls(controls, _):
    controls_set.update({control.name: value for control, value in controls.items()})
    return controls


def _note_completed(_, request, *__):
    completed_ns.append(request.get_metadata()["SensorTimestamp"])


def _with_sensor_metadata(metadata, _):
    automatic = {"ExposureTime": 6000, "AnalogueGain": 1.12, "ColourGains": (2.1, 1.7), "LensPosition": 1.0}
    reported = {name: controls_set.get(name) or value for name, value in automatic.items()}
    return metadata | reported | {"ScalerCrop": (0, 0, 4608, 2592)}
