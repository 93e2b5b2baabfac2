"""What the desk makes of a spreadsheet, as the organiser's preview is sent it."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from service.storage.schemas import Translations

Encoding = Literal["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "mac_roman", "cp850", "utf_8"]


class CsvGame(TypedDict):
    table: int
    home: str
    away: str
    home_team: str | None
    away_team: str | None
    group: str | None
    referee: str | None


class CsvRound(TypedDict):
    name: str | None
    games: list[CsvGame]
    byes: list[str]


class ReadRound(CsvRound):
    """`assumed_encoding` is null if the file or the caller named the encoding, or none is needed."""

    assumed_encoding: Encoding | None


class CsvEntry(TypedDict):
    """A player. `group` counts from 0."""

    name: str
    club: str | None
    group: int | None


class SpreadsheetPreview(TypedDict):
    """A file's first rows, what each column was taken for, and what was read or the `problem` that prevented it.

    `encoding` is null if the file states its own, and `sheets` is empty unless it is a workbook. `spellings` are the
    words that another encoding would change.
    """

    encoding: Encoding | None
    spellings: list[str]
    sheets: list[str]
    sheet: int
    rows: list[list[str]]
    columns: list[str | None]
    problem: Translations | None
    warnings: list[Translations]
    rounds: list[CsvRound]
    entries: list[CsvEntry]
