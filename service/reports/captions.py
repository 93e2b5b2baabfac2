"""The scoreboard and the banners that are drawn on videos."""

from __future__ import annotations

from collections.abc import Collection

from rules.values.calls import Call, Kind
from rules.values.judgement import Verdict
from rules.values.position import Team
from service.reports.drawing import shapes
from service.reports.drawing.video_overlay import Words
from service.reports.score import GoalCandidate, goals, to_review
from service.reports.teams import call_words, team_names
from service.settings import Colour, Settings
from service.sources.stretches import clock_time

CLOSE = shapes.VERDICTS[Verdict.CLOSE]


def scoreboard(
    t: float, candidates: Collection[GoalCandidate], colours: dict[Team, Colour], settings: Settings
) -> Words:
    home, away = ((name, colours[team]) for team, name in team_names(settings).items())
    score = " - ".join(str(goals(candidates, team)) for team in Team)
    board = (clock_time(t, tenths=False), shapes.INK), home, (score, shapes.INK), away
    return (*board, (waiting, CLOSE)) if (waiting := to_review(candidates)) else board


def banner(call: Call, settings: Settings) -> Words:
    sure = shapes.VERDICTS[Verdict.YES] if call.kind is Kind.GOAL else shapes.WHITE
    ground = CLOSE if call.query else shapes.OFFSIDE_LINE if call.sanction else sure
    return (call_words(call, settings), ground), (call.rule, shapes.INK)
