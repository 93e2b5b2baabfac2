"""Follows a recording as it is judged, and keeps what its report needs."""

from __future__ import annotations

import math
from collections import deque
from statistics import median

from rules.values.position import Team
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.reports.call_basis import Strike, grounds_of, strike_at
from service.reports.call_evidence import CallEvidence, exhibit
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.score import GoalCandidate, claims_of
from service.reports.statistics import MatchStatistics
from service.settings import Colour

SAMPLE_EVERY_S = 2.0


class ReportCollector:
    def __init__(self, run: ResultWriter, processor: FrameProcessor) -> None:
        self._run, self._processor, self._album = run, processor, FrameHistory()
        self._strikes: deque[Strike] = deque(maxlen=3)
        self._sigmas_mm: list[float] = []
        self._sample_at_s, self._most_seen, self.live = 0.0, -1, True
        self.attacker: Team | None = None
        self.tally = MatchStatistics()
        self.exhibits: list[CallEvidence] = []
        self.portrait: AssessedFrame | None = None  # the clearest view of the table
        self.colours: dict[Team, Colour] = {}

    def follow(self) -> None:
        """After each frame that the recorder takes, and after it finishes."""
        run, view, album = self._run, self._processor.view, self._album
        if run.assessment is None or view is None:
            return
        table, steady = self._processor.table, run.assessment.position.steady
        if run.changed and steady:
            album.add(view, table, run.assessment)
        if steady and view.t >= self._sample_at_s:
            self._sample(AssessedFrame(view, table, run.assessment))
        for fact in run.facts:
            self.tally.fact(fact, run.assessment, table.pitch)
            self._note_strike()
        for call in run.new_calls:
            self.tally.call(call, run.assessment, table.pitch)
            self._note_strike()
            self.exhibits.append(exhibit(call, grounds_of(call, album, self._strikes), album))
        if run.facts or run.new_calls:
            play = run.match.standing().play
            self.attacker, self.live = (play.attacker, play.live) if play else (None, False)
        self.tally.hold(view.t, self.attacker, self.live and steady)

    @property
    def warm_up_until(self) -> float | None:
        return self._run.match.standing().warm_up_until

    @property
    def claims(self) -> dict[int, GoalCandidate]:
        counted = {call.id for call in self._run.match.goals_of_a_recording()}
        return claims_of(self.exhibits, counted, self.warm_up_until, self._run.ends.doubts)

    @property
    def usual_sigma_mm(self) -> float | None:
        """Of the ball against a line."""
        return median(self._sigmas_mm) if self._sigmas_mm else None

    def _note_strike(self) -> None:
        if (strike := self.tally.strike) and not (self._strikes and self._strikes[-1].t == strike.t):
            self._strikes.append(strike_at(strike.t, self._album))

    def _resized(self, still: AssessedFrame) -> bool:
        return self.portrait is not None and self.portrait.table.size_from != still.table.size_from

    def _sample(self, still: AssessedFrame) -> None:
        self._sample_at_s, judged = still.t + SAMPLE_EVERY_S, still.assessment
        lines, ball = (
            [*still.table.pitch.goal_lines.values(), *still.table.pitch.touchlines.values()],
            judged.position.ball,
        )
        if ball and ball.seen and lines and abs(ball.outline.x) < still.table.pitch.length_mm / 2:  # not in a net
            self._sigmas_mm.append(math.hypot(ball.outline.sigma, median(line.sigma_at(0) for line in lines)))
        if (seen := sum(figure.seen for figure in judged.position.figures)) > self._most_seen or self._resized(still):
            self.portrait, self._most_seen = still, seen
        teams = [*Team][:: -1 if self._run.match.state.context.sides.swapped else 1]
        self.colours = {team: colour for team, colour in zip(teams, self._processor.colours, strict=True) if colour}
