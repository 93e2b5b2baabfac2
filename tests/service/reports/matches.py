"""Matches made up for the tests of reports and reviews."""

from dataclasses import replace
from pathlib import Path

from rules.values.calls import Call, Kind, Query, Restart
from rules.values.pitch import End
from rules.values.position import Outline, Team
from service.reports.calibration_summary import CalibrationFacts
from service.reports.call_evidence import CallEvidence
from service.reports.match_record import Half, MatchRecord, SourceVideo, StoredCall
from service.reports.review import Review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.score import goal_candidates
from service.reports.words import Words
from tests.service.reports.test_reports import TABLE

HOME, AWAY = Team
RED, BLUE = (200, 20, 30), (20, 40, 190)
RELEASE = Path(__file__).with_name("release-3fc481d")  # its report of the generated clip, without the pictures


def made(t, kind, team, query=None, x=611.0, y=0.0, shot=None, **more):
    given = {"rule": "7.1.1", "restart": Restart.GOAL_FLICK, "taker": AWAY, **more}
    call = Call(t=t, kind=kind, place=Outline(x, y, 11), team=team, query=query, **given)
    return CallEvidence(call, HOME if x > 0 else AWAY, TABLE, t, None, (), shot)


MATCH = [
    made(60, Kind.GOAL, HOME),
    made(100, Kind.TOUCH, AWAY),
    made(200, Kind.GOAL, AWAY, x=-611),
    made(300, Kind.NO_GOAL, HOME),
    made(400, Kind.GOAL, HOME),
    made(500, Kind.GOAL, AWAY, Query.LINE, x=-611),
    made(550, Kind.OUT, HOME, restart=Restart.CORNER_FLICK, taker=HOME, rule="15.1.1"),
]


def shifted(calls):
    """As another run has them: each a little later, after one that the first run did not make."""
    return [
        made(5, Kind.TOUCH, HOME),
        *(replace(each, call=replace(each.call, t=each.call.t + 0.04)) for each in calls),
    ]


def record_of(calls, doubted=False, **fields):
    counted = {each.call.id for each in calls if each.call.kind is Kind.GOAL and not each.call.query}
    candidates = goal_candidates(calls, counted, fields.get("warm_up_until"), lambda call: doubted)
    stored = [
        StoredCall(
            each.call,
            each.since_s,
            shot=each.shot,
            struck_at=Outline(each.call.place.x * 0.7, 50, 11),
            candidate=candidates.get(n),
        )
        for n, each in enumerate(calls)
    ]
    usual = {
        "video": SourceVideo("a.mp4", "0123456789abcdef", "file:///gone/a.mp4"),
        "from_s": 0,
        "to_s": 600,
        "names": {HOME: "Home", AWAY: "Away"},
        "colours": {HOME: RED, AWAY: BLUE},
        "seen_colours": {HOME: RED, AWAY: BLUE},
        "halves": [Half(0, End.LEFT), Half(350, End.RIGHT)],
        "pitch_mm": (1200, 800),
        "markings": TABLE.pitch.markings,
        "view": (0, 0, 1600, 1200),
        "calibration": CalibrationFacts.of(TABLE),
    }
    return MatchRecord(calls=stored, **usual | fields)


def reviewed(calls, review=None, language="en", **fields):
    return ReviewedMatch(record_of(calls, **fields), review or Review(), Words(language))
