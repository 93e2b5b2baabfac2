"""The error for a request that the desk, or a table's link to it, did not carry out."""

from __future__ import annotations

from pathlib import Path

from service.table.declines import Declined
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).with_name("pages"))
REASONS: dict[str, tuple[int, list[str]]] = {  # the HTTP status, and the placeholders that the details fill, in order
    "not_organiser": (401, []),
    "wrong_pin": (403, []),
    "bad_code": (422, []),
    "old_code": (403, []),
    "no_desk": (502, ["address"]),
    "desk_away": (409, []),
    "number_taken": (409, ["table"]),
    "hall_full": (409, ["most"]),
    "no_table": (409, ["table"]),
    "table_away": (409, ["table"]),
    "table_twice": (422, ["table"]),
    "not_four": (422, ["home", "away", "count"]),
    "one_team": (422, ["table"]),
    "unfinished": (409, ["tables"]),
    "none_ready": (409, []),
    "not_due": (409, []),
    "other_goals": (409, []),
    "kick_offs": (422, []),
    "not_text": (422, []),
    "no_pairings": (422, []),
    "open_quote": (422, ["line"]),
    "column_twice": (422, ["line", "heading"]),
    "too_wide": (422, ["line", "separator"]),
    "bad_table": (422, ["line", "cell"]),
    "bad_name": (422, ["line", "cell"]),
    "no_player": (422, ["line"]),
    "line_twice": (422, ["line", "table"]),
}


class Refusal(Declined):
    """`reason` is a key of `REASONS`."""

    def __init__(self, reason: str, *details: object) -> None:
        Exception.__init__(self, reason)
        self.reason = reason
        self.status, placeholders = REASONS[reason]
        self.words = CATALOGUE.translations(f"refusals.{reason}", **dict(zip(placeholders, details, strict=True)))
