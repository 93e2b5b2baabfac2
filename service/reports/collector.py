"""Follows a recording as it is judged, and keeps what its report needs."""

from __future__ import annotations

import math
from collections import deque
from statistics import median
from typing import NamedTuple

from calibration.table import Table
from rules.values.ends import Ends, EndsFrom
from rules.values.position import Outline, Team
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.reports.call_basis import LONGEST_MOVE_S, FramesBeforeStrike, call_basis, frames_before_strike
from service.reports.call_evidence import CallEvidence, call_evidence
from service.reports.camera_views import CameraView, CameraViews
from service.reports.drawing.shapes import RingColours
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.match_record import Half
from service.reports.score import GoalCandidate, goal_candidates
from service.reports.statistics import MatchStatistics
from service.reports.teams import ring_colours, seen_colours
from service.settings import Colour, Settings

SAMPLE_EVERY_S = 2.0
SHORTEST_HALF_S = 60.0  # an earlier change of ends only puts a wrong start right


class OverviewFrame(NamedTuple):
    assessed: AssessedFrame
    rings: RingColours
    figures_seen: int


class ReportCollector:
    def __init__(self, run: ResultWriter, processor: FrameProcessor, views: CameraViews, settings: Settings) -> None:
        self._views, self._settings = views, settings
        self._clearest: dict[CameraView, OverviewFrame] = {}  # of the current view and the longest
        self._run, self._processor, self._history = run, processor, FrameHistory()
        self._strikes: deque[FramesBeforeStrike] = deque(maxlen=3)
        self._sigmas_mm: list[float] = []
        self._sample_at_s, self.live = 0.0, True
        self.attacker: Team | None = None
        self.counts = MatchStatistics()
        self.all_evidence: list[CallEvidence] = []
        self.colours: dict[Team, Colour] = {}
        self.struck_at: list[Outline | None] = []  # for each call, where the ball was last played from
        self.shot_tables: list[Table] = []  # the calibration at each of the counted shots
        self.halves: list[Half] = []
        self._ends: Ends | None = None

    def follow(self) -> None:
        """Collect from the latest frame. Call it after each frame, and once more when the recording ends."""
        run, view, history = self._run, self._processor.view, self._history
        if run.assessment is None or view is None:
            return
        table, steady = self._processor.table, run.assessment.position.steady
        if run.changed and steady:
            history.add(view, table, run.assessment)
        if steady and (aimed := self._views.current):
            if aimed not in self._clearest:  # a frame of the pan, which the next sample replaces
                self._clearest = {each: kept for each, kept in self._clearest.items() if each is self._views.longest}
                self._clearest[aimed] = OverviewFrame(AssessedFrame(view, table, run.assessment), self.rings, -1)
            if view.t >= self._sample_at_s:
                self._sample(AssessedFrame(view, table, run.assessment), aimed)
        for fact in run.facts:
            self.counts.fact(fact, run.assessment, table.pitch)
            self._note_strike()
        for call in run.new_calls:
            self.counts.call(call, run.assessment, table.pitch)
            self._note_strike()
            self.all_evidence.append(call_evidence(call, call_basis(call, history, self._strikes), history, self.rings))
            strike = self.counts.strike
            self.struck_at.append(strike.place if strike and call.t - strike.t < LONGEST_MOVE_S else None)
        if run.facts or run.new_calls:
            play = run.match.standing().play
            self.attacker, self.live = (play.attacker, play.live) if play else (None, False)
        self.counts.count_possession(view.t, self.attacker, self.live and steady)
        if ball := run.assessment.position.ball:
            self.counts.sample_ball(view.t, ball.outline)
        self.shot_tables += [table] * (len(self.counts.shots) - len(self.shot_tables))
        if run.assessment.ends != self._ends:
            self._note_ends(view.t, run.assessment.ends)

    @property
    def clearest_frame(self) -> OverviewFrame:
        """Return the frame that shows most figures, in the view that was held longest."""
        assert self._views.longest
        return self._clearest[self._views.longest]

    @property
    def rings(self) -> RingColours:
        return ring_colours(self._settings, self._seen_colours())

    @property
    def warm_up_until(self) -> float | None:
        return self._run.match.standing().warm_up_until

    @property
    def candidates(self) -> dict[int, GoalCandidate]:
        counted = {call.id for call in self._run.match.goals_of_a_recording()}
        return goal_candidates(self.all_evidence, counted, self.warm_up_until, self._run.ends.doubts)

    @property
    def usual_sigma_mm(self) -> float | None:
        """Return the median standard deviation of a measurement of the ball against a line."""
        return median(self._sigmas_mm) if self._sigmas_mm else None

    def _note_ends(self, t: float, ends: Ends) -> None:
        """Start a half when the teams change ends. A change to ends that were only being guessed is a correction."""
        before, self._ends = self._ends, ends
        if not (before and self.halves):
            self.halves = [Half(t, ends.home)]
        elif ends.home is not before.home:
            known = before.source is not EndsFrom.GUESSED or len(self.halves) > 1
            if known and ends.source is not EndsFrom.PLAY and t - self.halves[-1].from_s > SHORTEST_HALF_S:
                self.halves.append(Half(t, ends.home))
            elif len(self.halves) > 1:
                self.halves.pop()
            else:
                self.halves = [Half(self.halves[0].from_s, ends.home)]

    def _note_strike(self) -> None:
        if (strike := self.counts.strike) and not (self._strikes and self._strikes[-1].t == strike.t):
            self._strikes.append(frames_before_strike(strike.t, self._history))

    def _seen_colours(self) -> dict[Team, Colour]:
        return seen_colours(self._processor.colours, self._run.match.state.context.sides.swapped)

    def _sample(self, assessed: AssessedFrame, aimed: CameraView) -> None:
        self._sample_at_s, judged = assessed.t + SAMPLE_EVERY_S, assessed.assessment
        pitch, ball = assessed.table.pitch, judged.position.ball
        lines = [*pitch.goal_lines.values(), *pitch.touchlines.values()]
        if ball and ball.seen and lines and abs(ball.outline.x) < pitch.length_mm / 2:  # not in a net
            self._sigmas_mm.append(math.hypot(ball.outline.sigma, median(line.sigma_at(0) for line in lines)))
        seen = sum(figure.seen for figure in judged.position.figures)
        kept = self._clearest[aimed]
        if seen > kept.figures_seen or kept.assessed.table.size_from != assessed.table.size_from:
            self._clearest[aimed] = OverviewFrame(assessed, self.rings, seen)
        self.colours = self._seen_colours()
