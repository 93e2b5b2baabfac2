"""The table as the desk is shown it."""

from __future__ import annotations

import json

from rules.match.team.signals import suspended
from service.desk.protocol.messages import LARGEST_HEALTH
from service.storage.records import Record, compact
from service.table.session import TableSession

LISTED = 10
STRUCK = 50


def match_state(session: TableSession) -> Record:
    """Call it inside `at_work`."""
    logged_match, view = session.logged_match, session.logged_match.view
    dismissed = {call for call, answer in view["answered"].items() if answer == "dismiss"}
    struck = {
        *view["withdrawn"],
        *(call["number"] for call in (logged_match.calls if dismissed else ()) if call["id"] in dismissed),
    }
    waiting = [call for call in view["open"] if call["waiting"]]
    return {
        "match": logged_match.id,
        **view["names"],
        **{key: view[key] for key in ("score", "period", "next_period", "over")},
        "suspended": suspended(logged_match.match.state),
        "disputes": [{key: call[key] for key in ("kind", "verdict", "words")} for call in waiting[:LISTED]],
        "struck": sorted(struck)[-STRUCK:],
    }


def clock(session: TableSession) -> Record:
    now = session.logged_match.clock()
    return {"played_s": now["played_s"], "running": now["running"], "length_s": session.logged_match.standing.length_s}


def health(session: TableSession) -> Record:
    status = json.loads(session.board.snapshot.texts["status"])
    device = status.get("health") or {}
    return {
        "phase": status["phase"],
        "troubles": status["troubles"],
        "warnings": [each.encode(errors="replace").decode()[:300] for each in status["warnings"][:5]],
        "dropped_frames": status["dropped_frames"],
        "device": device if len(compact(device)) <= LARGEST_HEALTH else {},
    }
