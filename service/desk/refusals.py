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
    "line_twice": (422, ["line", "table"]),
    "bad_encoding": (422, []),
    "which_encoding": (422, ["word"]),
    "too_long": (422, ["most"]),
    "which_columns": (422, []),
    "no_entries": (422, []),
    "bad_seed": (422, ["line", "cell"]),
    "bad_group": (422, ["line", "cell"]),
    "played_already": (409, ["match", "round", "total"]),
    "shots_disagree": (422, []),
    "forfeit_wins": (422, []),
    "not_level": (422, []),
    "not_by_one": (422, []),
    "needs_winner": (422, []),
    "draw_fixed": (409, []),
    "not_restorable": (409, []),
    "changes_team_winner": (409, ["teams", "winner"]),
    "draws_team_match": (409, ["teams"]),
    "reopens_team_match": (409, ["teams"]),
    "changes_knock_out": (409, ["matches"]),
    "later_round_stands": (409, ["round"]),
    "entry_count": (422, ["most"]),
    "entered_twice": (422, ["name"]),
    "entries_swapped": (422, []),
    "no_such_group": (422, ["name", "last"]),
    "four_tables": (422, []),
    "group_size": (422, ["most"]),
    "qualifier_count": (422, ["most"]),
    "entries_fixed": (409, []),
    "system_fixed": (409, []),
    "proposal_changed": (409, []),
    "two_tables": (409, ["name"]),
}


class Refusal(Declined):
    """`reason` is a key of `REASONS`."""

    def __init__(self, reason: str, *details: object) -> None:
        Exception.__init__(self, reason)
        self.reason = reason
        self.status, placeholders = REASONS[reason]
        self.words = CATALOGUE.translations(f"refusals.{reason}", **dict(zip(placeholders, details, strict=True)))
