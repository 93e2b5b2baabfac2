"""highlights.mp4: the goals and close calls as they stand after the review, one chapter to each."""

from __future__ import annotations

import json
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from service.reports.captions import banner, scoreboard
from service.reports.drawing.canvas import fitted
from service.reports.drawing.video_overlay import caption
from service.reports.mp4 import Encoder, cut_chapter, read_chapters
from service.reports.replays import LEAD_S, ReplayMoment, ReplayRenderer, importance, play
from service.reports.reviewed_match import ReviewedCall, ReviewedMatch
from service.storage.fingerprints import digest
from vision.frame import Pixels

SIZE_PX, CRF = (1280, 1280), 23
LONGER_LEAD_S = 3.0


def highlighted(match: ReviewedMatch) -> list[ReviewedCall]:
    """Return the calls to show, in order. A close call that another's chapter already shows is left out."""
    ranked = [
        (rank, each)
        for each in match.calls
        if each.now.stands and (rank := importance(each.stored.call, each.now.goal)) is not None
    ]
    chosen: list[ReviewedCall] = []
    for _, each in sorted(ranked, key=lambda pair: pair[0]):
        shown = any(start < each.t < stop for start, stop in (_moment(other, match).window(LEAD_S) for other in chosen))
        if each.now.goal or not shown:
            chosen.append(each)
    return sorted(chosen, key=lambda each: each.t)


def write_highlights(
    renderer: ReplayRenderer, match: ReviewedMatch, path: Path
) -> Generator[tuple[int, int], None, None]:
    """Write the video while iterated, yielding how many chapters are done and how many there are."""
    if not (chosen := highlighted(match)):
        return
    size_px = fitted(match.record.view, SIZE_PX)
    with closing(Encoder(path, size_px, CRF, chapters=_contents(match))) as encoder:
        at_s = 0.0
        for done, each in enumerate(chosen, 1):

            def write(rgb: Pixels, t: float, each: ReviewedCall = each) -> None:
                so_far = [candidate for candidate in match.candidates if candidate.t <= t]
                caption(rgb, scoreboard(t, so_far, match.record.colours, match.names, match.words), 0, 0)
                if t >= each.t:
                    caption(rgb, banner(each.now.call, each.now.text), 0.5, 1)

            moment = _moment(each, match)
            encoder.start_chapter()
            frames = renderer.frames(moment.window(LONGER_LEAD_S))
            at_s = play(frames, moment, size_px, encoder, at_s, write, match.words)
            yield done, len(chosen)


def are_current(path: Path, match: ReviewedMatch) -> bool:
    """Return whether the video shows the match as it now stands."""
    return read_chapters(path) == _contents(match)


def clip(path: Path, match: ReviewedMatch, call_id: str) -> bytes | None:
    """Return one call's chapter as a video of its own, or None if the highlights lack it or are out of date."""
    ids = [each.id for each in highlighted(match)]
    return cut_chapter(path, ids.index(call_id)) if call_id in ids and are_current(path, match) else None


def _moment(each: ReviewedCall, match: ReviewedMatch) -> ReplayMoment:
    return ReplayMoment(min(each.t, match.record.to_s), each.stored.since_s, each.stored.view or match.record.view)


def _contents(match: ReviewedMatch) -> str:
    """Return a digest of everything that is drawn on the video."""
    chapters = [(each.t, each.now.text, each.now.call.rule) for each in highlighted(match)]
    score = [(candidate.t, candidate.team, candidate.standing) for candidate in match.candidates]
    return digest(json.dumps([chapters, score, match.names, match.record.colours]).encode())
