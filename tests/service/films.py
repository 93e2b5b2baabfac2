"""Small videos for the tests."""

import json
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

TABLE = ["--pitch", "1180x760", "--camera-height", "1350"]  # of the demo clip
KITS = ["--home", "pink", "--away", "blue", "--home-end", "left"]


def marked(width=160, height=96):
    """Return a green picture with a red block in its top left corner."""
    rgb = np.full((height, width, 3), (32, 128, 64), np.uint8)
    rgb[:24, :24] = (220, 20, 20)
    return rgb


def write_film(path, pictures, times_ms=None, codec="libx264", pix_fmt="yuv420p", prepare=None, **how):
    with av.open(str(path), "w", **how) as container:
        stream = container.add_stream(
            codec, rate=25, options={"crf": "16", "preset": "ultrafast"} if codec == "libx264" else {}
        )
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pix_fmt
        stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(container, stream)
        for number, rgb in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(rgb, "rgb24")
            frame.pts, frame.time_base = times_ms[number] if times_ms else 40 * number, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def calls(folder):
    return [json.loads(line) for line in Path(folder, "calls.jsonl").read_text().splitlines()]


def files(folder):
    return sorted(path.name for path in Path(folder).iterdir())
