"""The parts of the state message that a table sends to the desk."""

from __future__ import annotations

import json
from typing import TypedDict

from rules.match.team.signals import suspended
from rules.values.calls import Period
from service.desk.protocol.messages import LARGEST_HEALTH, Dispute, WireClock, WireHealth, WireScore
from service.storage.records import compact
from service.table.logged_match import LoggedMatch
from service.table.schemas import StatusView

MOST_DISPUTES = 10
MOST_STRUCK = 50


class MatchProgress(TypedDict):
    """The fields that change only when something happens in the match."""

    match: str
    home: str | None
    away: str | None
    score: WireScore
    period: Period
    next_period: Period | None
    over: bool
    suspended: bool
    disputes: list[Dispute]
    struck: list[int]


def progress(match: LoggedMatch) -> MatchProgress:
    view = match.view
    dismissed = {call for call, answer in view["answered"].items() if answer == "dismiss"}
    numbers = [call["number"] for call in match.calls if call["id"] in dismissed] if dismissed else []
    waiting = [call for call in view["open"] if call["waiting"]][:MOST_DISPUTES]
    return {
        "match": match.id,
        **view["names"],
        "score": WireScore(**view["score"]),
        "period": view["period"],
        "next_period": view["next_period"],
        "over": view["over"],
        "suspended": suspended(match.state),
        "disputes": [Dispute(kind=c["kind"], verdict=c["verdict"], words=c["words"]) for c in waiting],
        "struck": sorted({*view["withdrawn"], *numbers})[-MOST_STRUCK:],
    }


def clock(match: LoggedMatch) -> WireClock:
    now = match.clock()
    return WireClock(played_s=now["played_s"], running=bool(now["running"]), length_s=match.standing.length_s)


def health(status: StatusView) -> WireHealth:
    device = compact(status["health"])
    return WireHealth(
        phase=status["phase"],
        troubles=status["troubles"],
        warnings=[each.encode(errors="replace").decode()[:300] for each in status["warnings"][:5]],
        dropped_frames=status["dropped_frames"],
        no_camera=status["no_camera"],
        device=json.loads(device) if len(device) <= LARGEST_HEALTH else {},
    )
