"""Video files: upright frames in the decoder's own planes, timed in real-life seconds."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import cv2

from service.failures import Unreadable, WrongUsage
from service.settings import Settings
from service.sources.files.conversion import FrameConverter
from service.sources.files.decoder import VideoDecoder, open_decoder
from service.sources.files.deinterlacing import deinterlace
from service.sources.files.hdr import HLG, PQ
from service.sources.files.salvage import Salvage
from service.sources.files.truncation import is_cut_off
from service.sources.source import Source, Span
from service.sources.stretches import UnjudgedReason, UnjudgedStretch
from vision.frame import Frame

MIN_SLOW_MOTION = 1.8  # a smaller ratio of capture rate to file rate is only a phone dropping frames
ROUNDING_S = 1e-4


class Video:
    """An open video file, which gives the frames of any later time range and collects warnings about the file."""

    def __init__(self, path: Path, settings: Settings, salvaged: Salvage | None = None) -> None:
        """Open a video. Pass `salvaged` from an earlier opening of the same file, to save salvaging it again."""
        self._path = path
        self._decoder: VideoDecoder = open_decoder(path, settings.fps, salvaged)
        self.slowed = settings.slowed or _tagged_slow_motion(self._decoder)
        self._converter = FrameConverter(self._decoder.first, float(self._decoder.stream.sample_aspect_ratio or 1))
        self._interlaced = self._decoder.first.interlaced_frame
        self._warnings = list(self._opening_warnings(settings))
        self._lost: list[UnjudgedStretch] = []

    @property
    def salvaged(self) -> Salvage | None:
        return self._decoder.salvaged

    def close(self) -> None:
        self._decoder.close()

    def frames(self, from_s: float, to_s: float, max_fps: float = math.inf) -> Iterator[Frame]:
        """Yield the frames between two real-life times. It may be called again, for later times."""
        pictures = self._decoder.pictures((from_s - ROUNDING_S) * self.slowed, (to_s + ROUNDING_S) * self.slowed)
        last = -math.inf
        for file_s, picture in deinterlace(pictures) if self._interlaced else pictures:
            t = file_s / self.slowed
            if not self._converter.same_shape(picture):
                self._warnings.append(f"The picture changes shape at {t:.1f} s. The rest of the file is not judged.")
                self._lost.append(UnjudgedStretch(t, None, UnjudgedReason.SHAPE))
                return
            if t - last >= 1 / max_fps:
                last = t
                yield self._converter.frame(picture, t)

    def source(self, span: Span) -> Source:
        """Return part of the video as a Source. Closing its frames closes the video."""
        to_s, stated_s = math.inf if span.to_s is None else span.to_s, self._decoder.duration_s
        frames = self.frames(span.from_s / self.slowed, to_s / self.slowed)
        if (first := next(frames, None)) is None:
            if not span.from_s:
                raise Unreadable(f"{self._path} is damaged")
            if self._decoder.now < span.from_s:
                raise WrongUsage(f"--from is past the end of {self._path}, which is at {self._decoder.now:.1f} s")
            raise WrongUsage(f"{self._path} has no frames between --from and --to")

        def all_frames(start: list[Frame]) -> Generator[Frame, None, None]:
            with closing(self):
                yield start.pop()
                try:
                    yield from frames
                    if self._decoder.now <= to_s and not self._lost:
                        self._note_ending()
                finally:
                    self._note_damage(span.from_s)

        end_s = min(to_s, stated_s or math.inf) / self.slowed
        return Source(
            self._path.name,
            all_frames([first]),
            still=False,
            end_s=end_s if end_s < math.inf else None,
            downscale=self._converter.downscale,
            warnings=self._warnings,
            lost=self._lost,
        )

    def _opening_warnings(self, settings: Settings) -> Iterator[str]:
        if salvaged := self.salvaged:
            like = f" like {salvaged.donor}," if salvaged.donor else ""
            yield (
                f"The file has lost its index, so it is read{like} at a steady {self._decoder.fps:.4g} frames "
                "a second. "
                "If it was filmed at another rate, all times are wrong: give --fps. It may not be upright, so check "
                "the teams' ends." + " If its other settings differed, the pictures may be wrong too." * bool(like)
            )
        if settings.fps and self._decoder.timed:
            yield "The file has its own timestamps, so --fps is ignored. To change its speed, use --slowed."
        if self._decoder.first.color_trc in (PQ, HLG):
            yield "This is HDR video. Its colours are brought into the ordinary range, and may look a little different."
        if self.slowed != 1 and not settings.slowed:
            yield f"The file's tag says that it plays {self.slowed:g} times slower than life. Times are real-life."

    def _note_ending(self) -> None:
        decoder = self._decoder
        if (cut := is_cut_off(self._path)) or decoder.fault:
            torn = decoder.gaps and decoder.gaps[-1][1] is None
            t = (decoder.gaps.pop()[0] if torn else decoder.now) / self.slowed
            what = "is cut off" if cut else f"cannot be read on ({decoder.fault})"
            self._warnings.append(f"The file {what} at {t:.1f} s. Results stop there.")
            self._lost.append(UnjudgedStretch(t, None, UnjudgedReason.CUT_OFF if cut else UnjudgedReason.DAMAGED))

    def _note_damage(self, from_s: float) -> None:
        if gaps := [(start, stop) for start, stop in self._decoder.gaps if stop is None or stop > from_s]:
            self._warnings.append("Part of the video is damaged, and is not judged.")
            for start, stop in gaps:
                self._lost.append(
                    UnjudgedStretch(start / self.slowed, stop and stop / self.slowed, UnjudgedReason.DAMAGED)
                )


def open_video(path: Path, settings: Settings, span: Span) -> Source:
    cv2.setNumThreads(1)  # before the first frame: each idle thread would reserve memory that 8K needs
    video = Video(path, settings)
    try:
        return video.source(span)
    except BaseException:
        video.close()
        raise


def time_decoding(path: Path, skipped: int, frames: int | None) -> float:
    """Return the CPU seconds that PyAV takes on one thread to decode some frames of a readable video."""
    with closing(open_decoder(path, fps=1)) as decoder:
        pictures = decoder.pictures(0, math.inf)
        deque(islice(pictures, skipped), maxlen=0)
        start = time.process_time()
        deque(islice(pictures, frames), maxlen=0)
        return time.process_time() - start


def _tagged_slow_motion(decoder: VideoDecoder) -> float:
    """Return how many times slower than life the video plays, by Android's capture-rate tag."""
    try:
        ratio = float(decoder.tags["com.android.capture.fps"]) / decoder.fps
    except (KeyError, ValueError):
        return 1.0
    return float(round(ratio)) if MIN_SLOW_MOTION <= ratio < math.inf else 1.0
