"""Reads rounds of pairings from a spreadsheet, with its titles, notes, byes and merged cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.match.team.game import TABLES
from service.desk.protocol.messages import MOST_TABLES
from service.desk.refusals import CATALOGUE, Refusal
from service.desk.server.spreadsheets.cells import SheetRow
from service.desk.server.spreadsheets.columns import Columns, ListKind, SheetReader, letters
from service.desk.server.spreadsheets.schemas import CsvGame, CsvRound
from service.settings.parsers import LONGEST_NAME, plain
from service.storage.schemas import Translations

HOME, AWAY = "(home|casa|incasa|[1a])", "(away|ospit[ei]|trasferta|fuori|[2b])"
PLAYER, TEAM = "(player|name|giocatore|giocatrice|atleta|nome)", "(team|squadra)"
TABLE_WORD = "(table|tab|tbl|tavolo|tav|campo|pitch|board|t)"
HEADINGS = {
    "table": f"(n|no|nr|num|numero)?{TABLE_WORD}(n|no|nr|num|number|numero)?",
    "round": "(round|rd|turno|giornata)(n|no|nr|number)?",
    "home": f"home|casa|incasa|{PLAYER}{HOME}|{HOME}{PLAYER}",
    "away": f"away|ospit[ei]|trasferta|{PLAYER}{AWAY}|{AWAY}{PLAYER}",
    "home_team": f"{TEAM}(di)?{HOME}|{HOME}{TEAM}",
    "away_team": f"{TEAM}(in)?{AWAY}|{AWAY}{TEAM}",
    "group": "group|girone|gruppo",
    "referee": "referee|ref|arbitro",
}
TEAMS = ("home_team", "away_team")
TABLE = re.compile(rf"(?:{TABLE_WORD}|n|no)?[ .#°]*0*(?P<number>[1-9][0-9]{{0,2}})(?:[.,]0*)?")
ROUND_TITLE = re.compile(
    r"\b(round|turno|giornata) ?(n\W*)?(\d+|[ivx]+\b|of\b)"
    r"|(\d\S*|first|second\w?|third|prim\w|terz\w) (round|turno|giornata)"
    r"|^(the )?(semi|quarter)?.?final[eis]?$|^(ottavi|quarti|sedicesimi)( di finale)?$"
)
BYE = re.compile(r"bye|ripos[ao]|rests?|free|libero|nessuno|nobody|")  # of a cell's letters, so a dash matches too


def _complete(names: Columns) -> Columns | None:
    if not {"home", "away"} & {*names}:  # a table-football side is often called a team
        names = [name and name.removesuffix("_team") for name in names]
    return names if {"home", "away"} <= {*names} else None


def _guess(rows: Sequence[SheetRow]) -> Columns:
    """Return the columns of a list with no headings, or none if they could be read in more than one way."""
    games = [row for row in rows if len(row.filled) > 2 and _table(row.filled[0])]
    filled = [n for n, cell in enumerate(games[0].cells) if cell] if games else []
    # The last two of five are teams only if they go with four games. They might be a club and a player, or the reverse.
    teams = Counter((*row.filled[3:],) for row in games if len(row.filled) == 5)
    merged = len(games) == TABLES * sum(teams.values())
    if not (len(filled) == 3 or (len(filled) == 5 and (merged or all(n % TABLES == 0 for n in teams.values())))):
        return []
    names = dict(zip(filled, ("table", "home", "away", *TEAMS), strict=False))
    return [*map(names.get, range(filled[-1] + 1))]


PAIRINGS = ListKind(HEADINGS, _complete, _guess)


@dataclass
class Section:
    """The rows under one title, or with one value in the column of rounds."""

    title: str | None = None
    is_round: bool = False
    games: list[tuple[SheetRow, CsvGame]] = field(default_factory=list)
    byes: list[str] = field(default_factory=list)


def read_pairings(reader: SheetReader, waves: bool = False) -> tuple[list[CsvRound], list[Translations]]:
    """Return the rounds, and warnings of what the organiser should check. With `waves`, a round may reuse a table."""
    if not {"home", "away"} <= {*reader.columns}:
        raise Refusal("which_columns" if any(len(row.filled) > 1 for row in reader.grid.rows) else "no_pairings")
    warnings = [] if "table" in reader.columns else [CATALOGUE.translations("fileWarnings.no_table_column")]
    rounds = _rounds(_sections(reader, warnings), waves)
    if not rounds:
        raise Refusal("no_pairings")
    for each in rounds:
        if len({game["table"] for game in each["games"]}) < len(each["games"]):
            warnings.append(CATALOGUE.translations("fileWarnings.in_waves", round=each["name"] or "–"))
        players = [*(name for game in each["games"] for name in (game["home"], game["away"])), *each["byes"]]
        counts = Counter(map(plain, players))
        for name in {plain(name): name for name in reversed(players) if counts[plain(name)] > 1}.values():
            warnings.append(CATALOGUE.translations("fileWarnings.plays_twice", name=name, round=each["name"] or "–"))
    return rounds, warnings


def _table(cell: str) -> int | None:
    found = TABLE.fullmatch(plain(cell))
    return int(found["number"]) if found and int(found["number"]) <= MOST_TABLES else None


def _is_bye(cell: str) -> bool:
    return bool(BYE.fullmatch(letters(cell))) and not re.search(
        r"[^\W\d_a-zA-Z]", cell
    )  # a Greek name has no `letters`


def _sections(reader: SheetReader, warnings: list[Translations]) -> list[Section]:
    sections = [Section()]
    for row, cells in reader.records():
        names_a_round = bool(ROUND_TITLE.search(plain(row.filled[0])))
        if cells is None or _is_a_title(row, cells, names_a_round):
            if len(row.filled) == 1 or names_a_round:
                _add_title(sections, " ".join(row.filled[0].split())[:LONGEST_NAME], names_a_round)
            continue
        if (name := _round_name(row, cells.get("round", ""))) and name != sections[
            -1
        ].title:  # a merged cell is in its first row only
            sections.append(Section(name, is_round=True))
        players = [cells[side] for side in ("home", "away") if not _is_bye(cells[side])]
        if len(players) == 2:
            sections[-1].games.append((row, _game(row, cells, sections[-1])))
        elif players and (player := row.name(players[0])):
            sections[-1].byes.append(player)
            if not any(letters(cell) and _is_bye(cell) for cell in row.filled):
                warnings.append(CATALOGUE.translations("fileWarnings.no_opponent", line=row.number, name=player))
    return sections


def _round_name(row: SheetRow, cell: str) -> str | None:
    numbered = re.fullmatch(r"0*([0-9]+)(?:[.,]0*)?", plain(cell))
    return row.name(numbered[1] if numbered else cell)


def _is_a_title(row: SheetRow, cells: dict[str, str], names_a_round: bool) -> bool:
    """Return whether the row is a title or a note. A player alone has a bye, and a table's number alone is unused."""
    if cells["home"] and cells["away"]:
        return False
    if not (cells["home"] or cells["away"]):
        return not (cells.get("round") or _table(row.filled[0]))
    return len(row.filled) == 1 and (names_a_round or (bool(row.cells[0]) and "table" in cells))


def _add_title(sections: list[Section], title: str, is_round: bool) -> None:
    """Begin a section. Of several titles in a row, the last that names a round counts, or else the last."""
    last = sections[-1]
    if is_round or last.games or last.byes or not last.is_round:
        sections.append(Section(title, is_round))


def _game(row: SheetRow, cells: dict[str, str], section: Section) -> CsvGame:
    """Return a row's game. Its table is 0 if the file has no tables."""
    home, away, home_team, away_team, group, referee = (
        row.name(cells.get(name)) for name in ("home", "away", *TEAMS, "group", "referee")
    )
    assert home and away
    # A team's name that is merged over its four games is missing from the last three, and likewise a group's.
    teams = [(game["home_team"], game["away_team"]) for _, game in section.games]
    if teams and not (home_team or away_team) and teams.count(teams[-1]) % TABLES:
        home_team, away_team = teams[-1]
    group = group or (section.games[-1][1]["group"] if section.games else None)
    if (table := _table(cells["table"]) if "table" in cells else 0) is None:
        raise Refusal("bad_table", row.number, cells["table"][:40])
    return CsvGame(
        table=table, home=home, away=away, home_team=home_team, away_team=away_team, group=group, referee=referee
    )


def _players(game: CsvGame) -> set[str]:
    return {plain(game["home"]), plain(game["away"])}


def _rounds(sections: Sequence[Section], waves: bool) -> list[CsvRound]:
    """Join sections into rounds. One begins under a title that names a round, or under any whose tables are taken."""
    rounds: dict[str | None, CsvRound] = {}
    name: str | None = None
    for section in (each for each in sections if each.games or each.byes):
        taken = {game["table"] for game in rounds[name]["games"]} if name in rounds else set()
        if section.is_round or any(game["table"] in taken for _, game in section.games):
            name = section.title
        current = rounds.setdefault(name, {"name": name, "games": [], "byes": []})
        current["byes"] += section.byes
        for row, game in section.games:
            game["table"] = game["table"] or len(current["games"]) + 1
            # A table that comes again is a later wave. With a player who comes again too, it is an untitled round.
            reused = any(each["table"] == game["table"] for each in current["games"])
            if reused and (not waves or any(_players(each) & _players(game) for each in current["games"])):
                raise Refusal("line_twice", row.number, game["table"])
            if len(current["games"]) >= MOST_TABLES:
                raise Refusal("hall_full", MOST_TABLES)
            current["games"].append(game)
    return [each for each in rounds.values() if each["games"]]
