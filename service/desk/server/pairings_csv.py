"""Reads pairings from a CSV file as a spreadsheet saves it: with any separator, titles, notes and empty rows."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.match.team.game import TABLES
from service.desk.protocol.messages import MOST_TABLES
from service.desk.refusals import Refusal
from service.desk.server.schemas import CsvGame, CsvRound
from service.settings import parsers
from service.settings.text_files import PADDING, decode_text

SEPARATORS = ";,\t|"
HOME, AWAY = "(home|casa|incasa|[1a])", "(away|ospit[ei]|trasferta|fuori|[2b])"
PLAYER, TEAM = "(player|name|giocatore|giocatrice|atleta|nome)", "(team|squadra)"
HEADINGS = {
    "table": "(n|no|nr|num|numero)?(table|tavolo|campo|pitch|board)(n|no|nr|num|number|numero)?",
    "round": "round|turno|giornata",
    "home": f"home|casa|incasa|{PLAYER}{HOME}|{HOME}{PLAYER}",
    "away": f"away|ospit[ei]|trasferta|{PLAYER}{AWAY}|{AWAY}{PLAYER}",
    "home_team": f"{TEAM}(di)?{HOME}|{HOME}{TEAM}",
    "away_team": f"{TEAM}(in)?{AWAY}|{AWAY}{TEAM}",
}
TEAMS = ("home_team", "away_team")
UNHEADED = {3: ("table", "home", "away"), 5: ("table", "home", "away", *TEAMS)}
TABLE = re.compile(r"(?:table|tavolo|campo|pitch|board|t|n|no)?[ .#°]*0*([1-9][0-9]{0,2})(?:[.,]0*)?")
FAILED_FORMULA = re.compile(r"#(N/[AD]|[A-Z/0]+[!?])|Err:\d+")


class SheetRow(NamedTuple):
    number: int
    cells: list[str]


def read_pairings(data: bytes) -> list[CsvRound]:
    """Return the file's rounds. Columns are found by their headings, or by their number if there are none."""
    try:
        text = decode_text(data)
    except ValueError:
        raise Refusal("not_text") from None
    by_separator = {separator: _lines(text, separator) for separator in SEPARATORS}
    for separator, lines in by_separator.items():
        for start, line in enumerate(lines):
            if columns := _headings(line):
                return _rounds(lines[start + 1 :], columns, line.cells, separator)
    for separator, lines in by_separator.items():
        for start, line in enumerate(lines):
            filled = [n for n, cell in enumerate(line.cells) if cell]
            if len(filled) in UNHEADED and _table(line.cells[filled[0]]):
                columns = dict(zip(UNHEADED[len(filled)], filled, strict=True))
                return _rounds(lines[start:], columns, line.cells, separator)
    raise Refusal("no_pairings")


def _lines(text: str, separator: str) -> list[SheetRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines, number = [], 1
    with suppress(csv.Error):  # one cell of over 128 kB: this is not the separator, or the file is no list
        for cells in reader:
            lines.append(SheetRow(number, [cell.strip(PADDING) for cell in cells]))
            number = reader.line_num + 1
        return [line for line in lines if any(line.cells)]
    return []


def _column_name(heading: str) -> str | None:
    letters = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", heading.replace("º", "")).lower())
    return next((name for name, spellings in HEADINGS.items() if re.fullmatch(spellings, letters)), None)


def _headings(line: SheetRow) -> dict[str, int] | None:
    """Return each column's index by its name, or None if the row is not a row of headings."""
    names = [*map(_column_name, line.cells)]
    columns = {name: n for n, name in enumerate(names) if name}
    if not {"home", "away"} & columns.keys():  # a table-football side is often called a team
        columns = {name.removesuffix("_team"): n for name, n in columns.items()}
    if not {"home", "away"} <= columns.keys():
        return None
    for name in filter(None, names):
        if names.count(name) > 1:
            raise Refusal("column_twice", line.number, line.cells[names.index(name)])
    return columns


def _table(cell: str) -> int | None:
    found = TABLE.fullmatch(parsers.plain(cell))
    return int(found[1]) if found and int(found[1]) <= MOST_TABLES else None


def _rounds(lines: Sequence[SheetRow], columns: dict[str, int], first: list[str], separator: str) -> list[CsvRound]:
    rounds: dict[str | None, dict[int, CsvGame]] = {}
    round_name: str | None = None
    teams_above: tuple[str | None, str | None] = None, None
    for line in lines:
        cells = {name: line.cells[n] if n < len(line.cells) else "" for name, n in columns.items()}
        if _headings(line) or _is_a_note(line, cells):
            continue
        if any(re.search(rf"[\r\n].*{re.escape(separator)}", cell) for cell in cells.values()):
            raise Refusal("open_quote", line.number)
        if any(line.cells[len(first) :]):
            raise Refusal("too_wide", line.number, separator)
        if not (cells["home"] and cells["away"]):
            raise Refusal("no_player", line.number)
        round_name = _name(line, cells.get("round")) or round_name  # merged cells are saved in their first row only
        home, away, home_team, away_team = (_name(line, cells.get(name)) for name in ("home", "away", *TEAMS))
        games = rounds.setdefault(round_name, {})
        # A team's name that is merged over its four games is likewise missing from the last three.
        teams = [(game["home_team"], game["away_team"]) for game in games.values()]
        if not (home_team or away_team) and teams.count(teams_above) % TABLES:
            home_team, away_team = teams_above
        teams_above = home_team, away_team
        table = _table(cells["table"]) if "table" in cells else len(games) + 1
        if table is None:
            raise Refusal("bad_table", line.number, cells["table"][:40])
        if table in games:
            raise Refusal("line_twice", line.number, table)
        assert home and away
        games[table] = {"table": table, "home": home, "away": away, "home_team": home_team, "away_team": away_team}
    if not rounds:
        raise Refusal("no_pairings")
    return [{"name": name, "games": [*games.values()]} for name, games in rounds.items()]


def _is_a_note(line: SheetRow, cells: dict[str, str]) -> bool:
    """Return whether the row is a note or an unused table. A player with no opponent is an error, not a note."""
    if not (cells["home"] or cells["away"]):
        return True
    return sum(map(bool, line.cells)) == 1 and bool(line.cells[0]) and "table" in cells


def _name(line: SheetRow, cell: str | None) -> str | None:
    if cell and FAILED_FORMULA.fullmatch(cell):
        raise Refusal("bad_name", line.number, cell)
    try:
        return parsers.team_name(cell) if cell else None
    except ValueError:
        raise Refusal("bad_name", line.number, (cell or "")[:80]) from None
