"""What the capture process does besides analysis. It has threads of its own, and loses frames rather than delay any."""

from __future__ import annotations

import io
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Protocol

from rules.values.position import Position
from service.live.filming import RUN_S, Film
from service.live.inspection import Inspector, advice
from service.live.messages import Claim, CloseUp, Colours, Errand, Message, Outlook, Reply
from service.live.sights import Sight, Sights
from service.media.source import Source
from service.pipeline.watching import Watcher
from service.storage.records import table_record
from vision import Frame

NICENESS = 10  # replay yields its core to analysis
OUTLOOK_EVERY_S = 2.0
CLOSE_UP_PX = 640


class Post(Protocol):
    errands: SimpleQueue[Errand | None]

    def post(self, message: Message) -> None: ...

    def offer_picture(self, encode: Callable[[], bytes]) -> None: ...


class Sideline:
    def __init__(self, outbox: Post, replays: bool) -> None:
        self._outbox = outbox
        self._film = Film(outbox.post) if replays else None
        self._sights = Sights()
        self._claims: deque[Claim] = deque()
        self._newest: Sight | None = None
        self._outlook_t = 0.0
        for job in (self._film_and_inspect, self._run_errands):
            threading.Thread(target=job, daemon=True).start()

    @property
    def unfilmed(self) -> int:
        """How many frames the film has lost for want of time, besides those shed."""
        return self._sights.unfilmed

    def follow(
        self, source: Source, frame: Frame, watcher: Watcher, position: Position | None, filmed: bool = True
    ) -> None:
        before = self._newest
        turned = before is None or before.source is not source or (before.position is None) != (position is None)
        colours: Colours | None = None
        if turned or frame.t - self._outlook_t >= OUTLOOK_EVERY_S:
            self._outlook_t, colours = frame.t, watcher.colours
        filmed = bool(filmed and self._film and position and not source.still)
        self._newest = Sight(source, frame, watcher.table if position else None, position, colours, filmed)
        self._sights.put(self._newest)

    def heed(self, watcher: Watcher) -> bool:
        """Call on the thread that watches. True if a claim was made."""
        if not self._claims:
            return False
        claim = self._claims.popleft()
        made = watcher.claim(claim.figure, claim.team)
        self._outbox.post(Reply(colours=watcher.colours if made else None))
        return made

    def close(self) -> None:
        self._sights.close()
        self._outbox.errands.put(None)

    def _film_and_inspect(self) -> None:
        if sys.platform == "linux":  # where a thread has a priority of its own
            os.nice(NICENESS)
        inspector = Inspector()
        while (sight := self._sights.take(RUN_S)) or not self._sights.closed:
            if sight is None:
                if self._film:
                    self._film.flush()
                continue
            source, frame, table, position, colours, filmed = sight
            inspector.note(frame)
            if self._film and table and position and filmed:
                self._film.add(frame, table, position.ball)
            elif self._film:
                self._film.pass_over(frame)
            if colours:
                width, height = (round(side * source.shrunk) for side in frame.size_px)
                figures, record = inspector.figures(frame, table), table_record(table, []) if table else None
                self._outbox.post(Outlook((width, height), record, colours, figures, advice(figures)))

    def _run_errands(self) -> None:
        while errand := self._outbox.errands.get():
            if isinstance(errand, Claim):
                self._claims.append(errand)
                continue
            try:
                reply = Reply(self._close_up(errand))
            except Exception:  # one picture is not worth the errands that follow
                traceback.print_exc()
                reply = Reply()
            self._outbox.post(reply)

    def _close_up(self, errand: CloseUp) -> bytes | None:
        from service.reports.evidence import evidence
        from service.reports.findings import Finding, Question

        sight, assessment = self._newest, errand.assessment
        if not (sight and sight.table and sight.position and sight.position.steady):
            return None
        figure = next((each for each in assessment.position.figures if each.id == errand.figure), None)
        judged = getattr(assessment, errand.condition)
        finding = Finding(Question[errand.condition.upper()], judged[figure.id] if figure else judged, "", "", figure)
        jpeg = io.BytesIO()
        evidence(sight.frame.rgb(), sight.table, assessment, finding, CLOSE_UP_PX).save(jpeg, "JPEG", quality=88)
        return jpeg.getvalue()
