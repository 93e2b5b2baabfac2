"""Turns a CSV file or an .xlsx workbook into rows of text."""

from __future__ import annotations

import csv
import datetime
import io
import re
import warnings
import zipfile
from contextlib import closing, suppress
from typing import NamedTuple

import openpyxl

from service.desk.refusals import Refusal
from service.desk.server.spreadsheets.schemas import Encoding
from service.desk.server.spreadsheets.spelling import accented_words, is_western
from service.settings import parsers
from service.settings.text_files import PADDING, decode_text

SEPARATORS = ";,\t|"
MOST_ROWS, MOST_COLUMNS = 5000, 60
LARGEST_UNPACKED = 20_000_000  # bytes
WORKBOOK, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FAILED_FORMULA = re.compile(r"#(N/[AD]|[A-Z/0]+[!?])|Err:\d+")


class SheetRow(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def name(self, cell: str | None) -> str | None:
        """Return one of this row's cells as a name, or None if it is empty."""
        if cell and FAILED_FORMULA.fullmatch(cell):
            raise Refusal("bad_name", self.number, cell)
        try:
            return parsers.team_name(cell) if cell else None
        except ValueError:
            raise Refusal("bad_name", self.number, (cell or "")[:80]) from None


class CellTable(NamedTuple):
    """One way to read a file: a workbook's sheet, or a CSV file split at one separator. It has no empty rows."""

    rows: list[SheetRow]
    separator: str = ""
    sheet: str | None = None


def read_grids(data: bytes, encoding: Encoding | None = None) -> list[CellTable]:
    """Return each of a workbook's sheets, or a text file's rows for each separator."""
    if data.startswith(WORKBOOK):
        return _workbook(data)
    if data.startswith(OLD_WORKBOOK):
        raise Refusal("not_text")
    if not encoding and (word := next((word for word in unstated_words(data) if not is_western(word)), None)):
        raise Refusal("which_encoding", word[:40])
    try:
        text = data.decode(encoding).removeprefix("\ufeff") if encoding else decode_text(data)
    except ValueError:
        raise Refusal("bad_encoding" if assumed_encoding(data) else "not_text") from None
    return [CellTable(_text_rows(text, separator), separator) for separator in SEPARATORS]


def assumed_encoding(data: bytes) -> Encoding | None:
    """Return the encoding that is assumed for text in an old code page, which nothing in the file names."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return None
    return None if b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff", b"%PDF", WORKBOOK)) else "cp1252"


def unstated_words(data: bytes, encoding: Encoding | None = None) -> list[str]:
    """Return the words whose spelling rests on an encoding that the file does not name."""
    assumed = assumed_encoding(data)
    return accented_words(data.decode(encoding or assumed, "replace")) if assumed else []


def _text_rows(text: str, separator: str) -> list[SheetRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, number = [], 1
    with suppress(csv.Error):  # one cell of over 128 kB: this is not the separator, or the file is no list
        for cells in reader:
            if (row := SheetRow(number, [cell.strip(PADDING) for cell in cells])).filled:
                rows.append(row)
            if len(rows) > MOST_ROWS:
                raise Refusal("too_long", MOST_ROWS)
            number = reader.line_num + 1
        return [row for row in rows if not re.fullmatch("sep=.?", "".join(row.cells))]  # Excel's hint
    return []


def _workbook(data: bytes) -> list[CellTable]:
    """Return the visible sheets, with the one that was in front when the file was saved first."""
    grids = []
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise Refusal("too_long", MOST_ROWS)
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            for sheet in sorted(book.worksheets, key=lambda each: each is not book.active):
                if sheet.sheet_state == "visible":
                    cells = sheet.iter_rows(max_row=MOST_ROWS + 1, max_col=MOST_COLUMNS, values_only=True)
                    rows = [SheetRow(n, [*map(_text, row)]) for n, row in enumerate(cells, 1) if set(row) != {None}]
                    grids.append(CellTable([row for row in rows if row.filled], sheet=sheet.title))
    except Refusal:
        raise
    except Exception:  # openpyxl raises whatever its parsers do, for a file that is damaged or of another kind
        raise Refusal("not_text") from None
    if any(grid.rows and grid.rows[-1].number > MOST_ROWS for grid in grids):
        raise Refusal("too_long", MOST_ROWS)
    return grids


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value).strip(PADDING)
