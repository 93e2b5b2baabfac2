"""Finds what each column of a spreadsheet is: from its heading, or from what the organiser says."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from service.desk.refusals import Refusal
from service.desk.server.spreadsheets.cells import CellTable, SheetRow

Columns = list[str | None]  # what each column is, or None for one that is passed over


def letters(text: str) -> str:
    """Return only the letters and digits, in lower case and with no accents."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text.replace("º", "")).lower())


@dataclass(frozen=True)
class ListKind:
    """A kind of list. `complete` turns recognised headings into columns, or gives None if they are not enough."""

    headings: Mapping[str, str]  # a regular expression for the `letters` of each column's heading
    complete: Callable[[Columns], Columns | None]
    guess: Callable[[Sequence[SheetRow]], Columns]  # for a list with no headings

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?P<{name}>{spellings})" for name, spellings in self.headings.items()))

    def recognise(self, row: SheetRow) -> Columns:
        return [
            found.lastgroup if cell and (found := self._pattern.fullmatch(letters(cell))) else None
            for cell in row.cells
        ]

    def headed_by(self, row: SheetRow) -> Columns | None:
        return self.complete(self.recognise(row))


@dataclass
class SheetReader:
    """Gives a grid's rows with their cells by column. `chosen` is the organiser's word on the columns."""

    kind: ListKind
    grid: CellTable
    chosen: Columns | None = None

    @classmethod
    def best(cls, kind: ListKind, grids: Sequence[CellTable], chosen: Columns | None = None) -> SheetReader:
        """Take the first sheet with headings. For text, take the separator that gives most headings, or most rows."""

        def merit(reader: SheetReader) -> tuple[int, int]:
            headings = sum(map(bool, kind.recognise(reader.heading))) if reader.heading else 0
            if reader.grid.sheet is not None:
                return bool(headings), bool(reader.grid.rows)
            split = sum(len(row.cells) > 1 for row in reader.grid.rows)
            return headings, split if 2 * split > len(reader.grid.rows) else 0

        return max((cls(kind, grid, chosen) for grid in grids or [CellTable([])]), key=merit)

    @cached_property
    def heading(self) -> SheetRow | None:
        """Return the first row of headings. A lone word is a title if a wider row of headings follows it."""
        found = [row for row in self.grid.rows if self.kind.headed_by(row)]
        return next((row for row in found if len(row.filled) > 1), found[0] if found else None)

    @cached_property
    def columns(self) -> Columns:
        if self.chosen is not None:
            return self.chosen
        return (self.heading and self.kind.headed_by(self.heading)) or self.kind.guess(self.grid.rows)

    def records(self) -> Iterator[tuple[SheetRow, dict[str, str] | None]]:
        """Yield each row with its cells, which are None above the first headings. Headings are not yielded.

        Later headings may give the columns another order.
        """
        columns, heading = self.columns, self.heading
        width = len(heading.cells) if heading else usual_width(self.grid.rows)
        for row in self.grid.rows:
            if heading and row.number < heading.number:
                yield row, None
            elif (
                heading and (again := self.kind.headed_by(row)) and (len(row.filled) > 1 or row.cells == heading.cells)
            ):
                same = row.cells == heading.cells
                columns, width = self.columns if same else self._reordered(row, again), len(row.cells)
                if twice := next((name for name in filter(None, columns) if columns.count(name) > 1), None):
                    raise Refusal("column_twice", row.number, _cell(row, columns.index(twice)))
            elif not (not heading and self._is_unknown_heading(row)):
                cells = {name: _cell(row, n) for n, name in enumerate(columns) if name}
                if self.grid.separator and len(row.filled) > 1 and any(row.cells[width:]):
                    raise Refusal("too_wide", row.number, self.grid.separator)
                if self.grid.separator and any(_runs_on(cell, self.grid.separator) for cell in cells.values()):
                    raise Refusal("open_quote", row.number)
                yield row, cells

    def _reordered(self, row: SheetRow, recognised: Columns) -> Columns:
        """Return the columns under later headings. One that was seen above means what it meant there."""
        assert self.heading
        known = dict(zip(self.heading.cells, self.columns, strict=False))
        return [known.get(cell, name) if cell else None for cell, name in zip(row.cells, recognised, strict=True)]

    def _is_unknown_heading(self, row: SheetRow) -> bool:
        """Return whether a row is headings in words that the desk does not know: a word above a column of numbers."""
        full = [each for each in self.grid.rows if len(each.filled) > 1][:3]
        if len(full) < 2 or row.cells != full[0].cells:
            return False
        return any(
            cell and not any(map(str.isdigit, cell)) and all(_cell(each, n).isdecimal() for each in full[1:])
            for n, cell in enumerate(row.cells)
        )


def usual_width(rows: Sequence[SheetRow]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.filled) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _cell(row: SheetRow, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _runs_on(cell: str, separator: str) -> bool:
    """Return whether a cell has swallowed the next line, as it does after a quotation mark that is never closed."""
    return bool(re.search(rf"[\r\n].*{re.escape(separator)}", cell))
