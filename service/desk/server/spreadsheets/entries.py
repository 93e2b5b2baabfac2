"""Reads a competition's entry list from a spreadsheet, and puts it in the order of seeding."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence

from service.desk.refusals import CATALOGUE, Refusal
from service.desk.server.competition.forms import MOST_ENTRIES
from service.desk.server.spreadsheets.cells import SheetRow
from service.desk.server.spreadsheets.columns import Columns, ListKind, SheetReader, usual_width
from service.desk.server.spreadsheets.schemas import CsvEntry
from service.settings.parsers import plain
from service.storage.schemas import Translations

HEADINGS = {
    "name": "(full|players?)?names?|players?|entrants?"
    "|nome|nomee?cognome|cognomee?nome|nominativo|(nome)?giocator[ei]|atlet[ai]",
    "first_name": "firstname|forename|givenname",
    "surname": "surname|lastname|familyname|cognome",
    "club": "club(name)?|team|squadra|societa|circolo|associazione",
    "seed": "seed(ing|no)?|rank(ing)?|testadiserie|tds|classifica",
    "points": "(ranking)?points|pts|rating|elo|punti(ranking)?|punteggio",
    "group": "group|girone|gruppo",
}
TEAM_HEADINGS = {
    "name": "(team)?names?|teams?|(nome)?squadr[ae]|nome",
    **{column: HEADINGS[column] for column in ("club", "seed", "points", "group")},
}
GROUP = re.compile(r"(?P<word>group|girone|gruppo)? ?(?:(?P<letter>[a-z])|(?P<number>[1-9][0-9]?))")
NO_FIGURE = re.compile(r"\W*|n\W*[acd]\W*|unseeded|unranked")


def _complete(names: Columns) -> Columns | None:
    if "surname" in names and "first_name" not in names:  # beside a surname, "Nome" is the first name
        names = ["first_name" if name == "name" else name for name in names]
    return names if {"name", "surname"} & {*names} else None


def _guess(rows: Sequence[SheetRow]) -> Columns:
    """Return the columns of a list with no headings: its one column of words is the names. With more, ask."""
    full = [row for row in rows if len(row.filled) > 1] if usual_width(rows) > 1 else rows
    worded = {n for row in full for n, cell in enumerate(row.cells) if any(map(str.isalpha, cell))}
    return [*[None] * min(worded), "name"] if len(worded) == 1 else []


def _complete_teams(names: Columns) -> Columns | None:
    if "name" not in names:  # a club enters one team
        names = ["name" if name == "club" else name for name in names]
    return names if "name" in names else None


ENTRIES = ListKind(HEADINGS, _complete, _guess)
TEAM_ENTRIES = ListKind(TEAM_HEADINGS, _complete_teams, _guess)


def read_entries(reader: SheetReader) -> tuple[list[CsvEntry], list[Translations]]:
    """Return the entries, best seed first, and warnings of what the organiser should check."""
    if not {"name", "first_name", "surname"} & {*reader.columns}:
        raise Refusal("which_columns" if reader.grid.rows else "no_entries")
    rows = [*reader.records()]
    records = [(row, cells) for row, cells in rows if cells is not None]
    ranked: list[tuple[tuple[float, float], CsvEntry]] = []
    warnings: list[Translations] = []
    under: int | None = None  # the group that the last title named
    for row, cells in rows:
        if len(row.filled) == 1 and (title := GROUP.fullmatch(plain(row.filled[0]).rstrip(":"))) and title["word"]:
            under = _group_number(title)
            continue
        if cells is None:
            continue
        name = cells.get("name") or " ".join(filter(None, map(cells.get, ("first_name", "surname"))))
        if not any(map(str.isalnum, name)) or _is_a_note(row, records):
            if any(map(str.isalpha, "".join(row.filled))):
                warnings.append(
                    CATALOGUE.translations("fileWarnings.passed_over", line=row.number, text=row.filled[0][:60])
                )
            continue
        seed, points = (_figure(row, cells.get(column, "")) for column in ("seed", "points"))
        group = _group(row, cells["group"]) if cells.get("group") else under
        entry = CsvEntry(name=row.name(name) or "", club=row.name(cells.get("club")), group=group)
        ranked.append(((seed or math.inf, math.inf if points is None else -points), entry))
    if not 0 < len(ranked) <= MOST_ENTRIES:
        raise Refusal("entry_count", MOST_ENTRIES) if ranked else Refusal("no_entries")
    entries = [entry for _, entry in sorted(ranked, key=lambda each: each[0])]
    counts = Counter(plain(entry["name"]) for entry in entries)
    twice = {plain(entry["name"]): entry["name"] for entry in reversed(entries) if counts[plain(entry["name"])] > 1}
    return entries, warnings + [
        CATALOGUE.translations("fileWarnings.entered_twice", name=name) for name in twice.values()
    ]


def _is_a_note(row: SheetRow, records: Sequence[tuple[SheetRow, dict[str, str]]]) -> bool:
    """Return whether a row is a total, or a lone line with figures or a colon in a list whose rows have more cells."""
    text = plain(row.filled[0])
    if re.match(r"(grand |sub)?total[ei]?\b", text):
        return True
    lone = len(row.filled) == 1 and bool(re.search(r"^#|:|\d[-/.]\d", text))
    return lone and any(len(other.filled) > 1 for other, _ in records)


def _figure(row: SheetRow, cell: str) -> float | None:
    """Return a seed or ranking points. Three digits after a point or comma are thousands, as no ranking is so fine."""
    text = re.sub(r"(?<=\d)[ .,'\u2019](?=\d{3}([^\de]|$))", "", plain(cell))
    if NO_FIGURE.fullmatch(text):
        return None
    if found := re.fullmatch(r"['#+]?(\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d\d?)?)(?:[.°oa]|st|nd|rd|th)?", text, re.A):
        return float(found[1].replace(",", "."))
    raise Refusal("bad_seed", row.number, cell[:40])


def _group(row: SheetRow, cell: str) -> int:
    if found := GROUP.fullmatch(plain(cell)):
        return _group_number(found)
    raise Refusal("bad_group", row.number, cell[:40])


def _group_number(found: re.Match[str]) -> int:
    return ord(found["letter"]) - ord("a") if found["letter"] else int(found["number"]) - 1
