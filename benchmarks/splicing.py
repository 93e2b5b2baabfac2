"""Long videos from short ones, without encoding anything again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import av


def splice(parts: Sequence[Path], to: Path, most_frames: int | None = None) -> Path:
    """Join videos that were encoded alike. `most_frames` cuts each one short."""
    with av.open(str(parts[0])) as first, av.open(str(to), "w") as whole:
        stream, start = whole.add_stream_from_template(first.streams.video[0]), 0
        for path in parts:
            with av.open(str(path)) as part:
                end = start
                for packet in islice(part.demux(video=0), most_frames):
                    if packet.pts is not None and packet.dts is not None:
                        end = max(end, start + packet.pts + (packet.duration or 1))
                        packet.pts, packet.dts, packet.stream = start + packet.pts, start + packet.dts, stream
                        whole.mux(packet)
                start = end
    return to
