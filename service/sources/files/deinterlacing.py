"""Deinterlaces video with FFmpeg's bwdif filter."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, groupby

import av

from service.sources.files.decoder import TimedPicture


def deinterlace(pictures: Iterator[TimedPicture]) -> Iterator[TimedPicture]:
    """Yield one picture for each pair of fields.

    One for each field would double the rate. But many camcorders store whole frames as fields, and some files have the
    order wrong, and either would then make a rolling ball stop and start.
    """
    for _, alike in groupby(pictures, lambda timed: (timed[1].width, timed[1].height, timed[1].format.name)):
        yield from _filter(alike)


def _filter(pictures: Iterator[TimedPicture]) -> Iterator[TimedPicture]:
    first = next(pictures)
    graph, picture = av.filter.Graph(), first[1]
    graph.link_nodes(
        graph.add_buffer(width=picture.width, height=picture.height, format=picture.format, time_base=Fraction(1, 1)),
        graph.add("bwdif", "mode=send_frame:deint=interlaced"),
        graph.add("buffersink"),
    ).configure()
    times: deque[float] = deque()
    for t, each in chain([first], pictures, [(0.0, None)]):
        times.append(t)
        graph.vpush(each)
        while True:
            try:
                whole = graph.vpull()
            except (av.BlockingIOError, av.EOFError):
                break
            yield times.popleft(), whole
