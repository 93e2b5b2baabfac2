"""The scoreboard and the banners that are drawn on videos."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from rules.values.calls import Call, Kind
from rules.values.judgement import Verdict
from rules.values.position import Team
from service.reports.drawing import shapes
from service.reports.drawing.video_overlay import Caption
from service.reports.score import GoalCandidate, goals, to_review
from service.reports.words import Words
from service.settings import Colour
from service.sources.stretches import clock_time

CLOSE = shapes.VERDICTS[Verdict.CLOSE]


def scoreboard(
    t: float,
    candidates: Collection[GoalCandidate],
    colours: Mapping[Team, Colour],
    names: Mapping[Team, str],
    words: Words,
) -> Caption:
    home, away = ((names[team], colours[team]) for team in Team)
    score = " - ".join(str(goals(candidates, team)) for team in Team)
    board = (clock_time(t, tenths=False), shapes.INK), home, (score, shapes.INK), away
    return (*board, (waiting, CLOSE)) if (waiting := to_review(candidates, words)) else board


def banner(call: Call, text: str) -> Caption:
    sure = shapes.VERDICTS[Verdict.YES] if call.kind is Kind.GOAL else shapes.WHITE
    ground = CLOSE if call.query else shapes.OFFSIDE_LINE if call.sanction else sure
    return (text, ground), (call.rule, shapes.INK)
