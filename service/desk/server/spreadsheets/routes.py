"""The routes that read a spreadsheet. They store nothing, and send nothing to the tables."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from service.desk.refusals import Refusal
from service.desk.server.spreadsheets.cells import MOST_COLUMNS, assumed_encoding, read_grids, unstated_words
from service.desk.server.spreadsheets.columns import SheetReader
from service.desk.server.spreadsheets.entries import ENTRIES, TEAM_ENTRIES, read_entries
from service.desk.server.spreadsheets.pairings import PAIRINGS, read_pairings
from service.desk.server.spreadsheets.schemas import Encoding, ReadRound, SpreadsheetPreview

Content = Literal["pairings", "entries", "teams"]

LIST_KINDS = {"pairings": PAIRINGS, "entries": ENTRIES, "teams": TEAM_ENTRIES}
PREVIEW_ROWS = 8
MOST_WARNINGS = 20
MOST_SPELLINGS = 40


def read_rounds(data: bytes, encoding: Encoding | None = None) -> list[ReadRound]:
    rounds, _ = read_pairings(SheetReader.best(PAIRINGS, read_grids(data, encoding)))
    return [{**each, "assumed_encoding": None if encoding else assumed_encoding(data)} for each in rounds]


def preview(
    data: bytes,
    content: Content,
    encoding: Encoding | None = None,
    sheet: int | None = None,
    columns: str | None = None,
) -> SpreadsheetPreview:
    """Read a file. If it cannot be, return as much as helps the organiser to say what its columns or encoding are."""
    kind = LIST_KINDS[content]
    chosen = None if columns is None else [name if name in kind.headings else None for name in columns.split(",")]
    found: SpreadsheetPreview = {
        "encoding": encoding or assumed_encoding(data),
        "spellings": [word[:40] for word in unstated_words(data, encoding)[:MOST_SPELLINGS]],
        "sheets": [],
        "sheet": 0,
        "rows": [],
        "columns": [],
        "problem": None,
        "warnings": [],
        "rounds": [],
        "entries": [],
    }
    try:
        grids = read_grids(data, encoding)
        found["sheets"] = [grid.sheet for grid in grids if grid.sheet is not None]
        reader = SheetReader.best(kind, grids if sheet is None else grids[sheet : sheet + 1], chosen)
        first = reader.grid.rows.index(reader.heading) if reader.heading else 0
        rows = [row.cells for row in reader.grid.rows[first : first + PREVIEW_ROWS]]
        width = min(max((n + 1 for cells in rows for n, cell in enumerate(cells) if cell), default=0), MOST_COLUMNS)
        found["sheet"] = found["sheets"].index(reader.grid.sheet) if reader.grid.sheet else 0
        found["rows"] = [[cell[:80] for cell in [*cells, *[""] * width][:width]] for cells in rows]
        found["columns"] = [*reader.columns, *[None] * width][:width]
        if content == "pairings":
            found["rounds"], warnings = read_pairings(reader, waves=True)
        else:
            found["entries"], warnings = read_entries(reader)
        found["warnings"] = warnings[:MOST_WARNINGS]
    except Refusal as refusal:
        found["problem"] = refusal.words
    return found


def spreadsheet_routes() -> APIRouter:
    routes = APIRouter()

    @routes.post("/pairings")
    async def rounds(request: Request, encoding: Encoding | None = None) -> list[ReadRound]:
        """Read the rounds from the CSV or .xlsx file in the body."""
        return await run_in_threadpool(read_rounds, await request.body(), encoding)

    @routes.post("/previews/{content}")
    async def previewed(
        request: Request,
        content: Content,
        encoding: Encoding | None = None,
        sheet: int | None = None,
        columns: str | None = None,
    ) -> SpreadsheetPreview:
        """Preview the file in the body. `columns` says what each is, with commas between, as in `table,home,,away`."""
        return await run_in_threadpool(preview, await request.body(), content, encoding, sheet, columns)

    return routes
