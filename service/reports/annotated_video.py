"""annotated.mp4: the whole recording, with each call shown when it was made."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

from rules.values.calls import Call, Query
from rules.values.judgement import Verdict
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.reports.captions import banner, scoreboard
from service.reports.collector import ReportCollector
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Canvas, crop_to_rgb, fitted
from service.reports.drawing.video_overlay import caption, mark_play
from service.reports.mp4 import Encoder
from service.reports.score import GoalCandidate
from service.reports.teams import call_words, given_names, shown_names, team_colours
from service.reports.words import Words
from service.settings import Settings
from vision.frame import Frame

LONG_SIDE_PX = 1280
MOST_FPS = 32  # so 50 to 60 is halved
CRF = 23
BANNER_S = 2.5


class AnnotatedVideo:
    def __init__(
        self, path: Path, run: ResultWriter, processor: FrameProcessor, collector: ReportCollector, settings: Settings
    ) -> None:
        self._path, self._run, self._processor = path, run, processor
        self._collector, self._settings = collector, settings
        self._words = Words(settings.language)
        self._names = shown_names(given_names(settings), {}, self._words)
        self._encoder: Encoder | None = None
        self._shown_s = self._called_s = -math.inf
        self._call: Call | None = None
        self._candidates: list[GoalCandidate] = []

    def add(self, frame: Frame) -> None:
        """Draw and encode a frame. Call it after the collector has followed that frame."""
        run, collector = self._run, self._collector
        for call in run.new_calls:
            if not call.kind.commentary:
                shown = replace(call, query=call.query or Query.ENDS) if run.ends.doubts(call) else call
                self._call, self._called_s, self._candidates = shown, frame.t, [*collector.candidates.values()]
        if frame.t - self._shown_s < 1 / MOST_FPS:
            return
        self._shown_s, box = frame.t, (0, 0, *frame.size_px)
        size_px = fitted(box, (min(LONG_SIDE_PX, max(frame.size_px)),) * 2)
        blind = not (run.assessment and run.assessment.position.steady)
        if run.assessment and not blind and self._processor.view:
            canvas = Canvas.of(self._processor.view, self._processor.table.camera, box, size_px)
            attacker = collector.attacker if collector.live else None
            mark_play(canvas, self._processor.table, run.assessment, attacker, collector.rings)
            rgb = canvas.rgb
        else:
            rgb, reason = crop_to_rgb(frame, box, size_px), "camera" if run.assessment else "no_pitch"
            text = f"{self._words('unjudged.title')}: {self._words(f'unjudged.reasons.{reason}')}"
            caption(rgb, ((text, shapes.VERDICTS[Verdict.UNSEEN]),), 0.5, 1)
        colours = team_colours(self._settings, collector.colours)
        caption(rgb, scoreboard(frame.t, self._candidates, colours, self._names, self._words), 0, 0)
        if not blind and self._call and frame.t - self._called_s < BANNER_S:
            caption(rgb, banner(self._call, call_words(self._call, self._names, self._words.language)), 0.5, 1)
        self._encoder = self._encoder or Encoder(self._path, size_px, CRF)
        self._encoder.add(rgb, frame.t - run.start_s)

    def close(self) -> None:
        if self._encoder:
            self._encoder.close()
