"""calls.csv and positions.csv."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from rules.conditions.assessment import Assessment
from rules.values.position import Outline, Team
from service.settings import Settings

if TYPE_CHECKING:
    from service.reports.reviewed_match import ReviewedMatch

# Also after a separator, where a spreadsheet that expects the other kind would start a new cell.
FORMULA_START = re.compile(r'(^|[;,])(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])')
ENCODING = "utf-8-sig"  # without the byte-order mark, Excel garbles accents
MOVED_MM = 0.5  # less is noise, and would take a match past a spreadsheet's million rows
CALL_COLUMNS = "t_s kind verdict team team_name text rule margin_mm sigma_mm restart figure x_mm y_mm possible_warm_up"
CALL_COLUMNS += " in_score review note"
POSITION_COLUMNS = "t_s piece id team x_mm y_mm sigma_mm seen lying shootable in_goal out offside distance camera_team"

Cell = str | float | None


class CsvWriter:
    """Writes rows so that a spreadsheet reads numbers as numbers, and never takes a name for a formula."""

    def __init__(self, file: TextIO, columns: str, settings: Settings) -> None:
        self._file, self._comma = file, settings.decimal_comma
        self._writer = csv.writer(self._file, delimiter=";" if self._comma else ",")
        self.add(columns.split())

    def add(self, row: Sequence[Cell]) -> None:
        self._writer.writerow(map(self._cell, row))

    def close(self) -> None:
        self._file.close()

    def _cell(self, value: Cell) -> str:
        if isinstance(value, str):
            return FORMULA_START.sub(r"\1'", value)
        if value is None or isinstance(value, bool):
            return "" if value is None else "yes" if value else "no"
        number = f"{value:z.3f}".rstrip("0").rstrip(".")
        return number.replace(".", ",") if self._comma else number


def csv_bytes(columns: str, rows: Iterable[Sequence[Cell]], settings: Settings) -> bytes:
    writer = CsvWriter(text := io.StringIO(), columns, settings)
    for row in rows:
        writer.add(row)
    return text.getvalue().encode(ENCODING)


class PositionCsvWriter(CsvWriter):
    """Writes a row for a piece when it appears, moves, changes a verdict or goes."""

    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path.open("w", encoding=ENCODING, newline=""), POSITION_COLUMNS, settings)
        self._last: dict[int | None, tuple[float, float, tuple[Cell, ...]]] = {}

    def take(self, t: float, judged: Assessment) -> None:
        ball, offside, distance = judged.position.ball, judged.offside, judged.distance
        pieces: list[tuple[int | None, Outline, tuple[Cell, ...]]] = [
            (
                f.id,
                f.outline,
                (f.role, f.team, f.seen, f.lying, "", "", "", offside[f.id].verdict, distance[f.id].verdict),
            )
            for f in judged.position.figures
        ]
        if ball:
            verdicts = judged.shootable.verdict, judged.in_goal.verdict, judged.out.verdict
            pieces.append((None, ball.outline, ("ball", "", ball.seen, "", *verdicts, "", "")))
        before, self._last = self._last, {}
        for number, place, facts in pieces:
            last = before.pop(number, None)
            if not last or last[2] != facts or abs(last[0] - place.x) + abs(last[1] - place.y) > MOVED_MM:
                last, measured = (place.x, place.y, facts), map(_mm, (place.x, place.y, place.sigma))
                self.add((t, facts[0], number, facts[1], *measured, *facts[2:], facts[1]))
            self._last[number] = last
        for number, (_, _, facts) in before.items():
            self.add((t, facts[0], number, facts[1], None, None, None, False, *[None] * 6, facts[1]))


def relabel_positions(path: Path, draft: Path, swapped: bool) -> bool:
    """Draft positions.csv with its teams as reviewed. Return False if it has them so already."""
    columns = POSITION_COLUMNS.split()
    team, as_seen = columns.index("team"), columns.index("camera_team")
    reviewed = {str(each): str(each.opponent if swapped else each) for each in Team}
    with path.open(encoding=ENCODING, newline="") as file:
        header = file.readline()
        delimiter = ";" if ";" in header else ","
        if header.strip().split(delimiter) != columns:
            return False
        first = next((row for row in csv.reader(file, delimiter=delimiter) if row[team]), None)
        if not first or first[team] == reviewed[first[as_seen]]:
            return False
        file.seek(0)
        with draft.open("w", encoding=ENCODING, newline="") as new:
            writer = csv.writer(new, delimiter=delimiter)
            for row in csv.reader(file, delimiter=delimiter):
                row[team] = reviewed.get(row[as_seen], row[team])
                writer.writerow(row)
    return True


def write_calls(path: Path, match: ReviewedMatch | None, settings: Settings) -> None:
    """Write a row for each call as it stands after the review. A photo has no match, and so no rows."""
    with closing(CsvWriter(path.open("w", encoding=ENCODING, newline=""), CALL_COLUMNS, settings)) as sheet:
        for each in match.calls if match else ():
            assert match
            now, call, measured, added = each.now, each.now.call, each.stored.judgement, each.number is None
            who = now.verdict, call.team, call.team and match.names[call.team]
            what = now.text, f"Rule {call.rule}"  # a bare 7.1.1 would be taken for a date
            margin = map(_mm, (measured.margin_mm, measured.sigma_mm) if measured else (None, None))
            where = call.restart, call.figure, *map(_mm, (None, None) if added else (call.place.x, call.place.y))
            review = now.goal.standing if now.goal else None, "added" if added else now.ruling, each.note
            sheet.add((call.t, call.kind, *who, *what, *margin, *where, call.t < match.record.warm_up_until, *review))


def _mm(length: float | None) -> float | None:
    return None if length is None else round(length, 2)
