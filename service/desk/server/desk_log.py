"""The desk's log, which outlasts a full disk and damage as a table's does, and its words for what was lost."""

from __future__ import annotations

from pydantic import BaseModel

from service.desk.protocol.messages import Count, Summary, WireCall
from service.desk.refusals import CATALOGUE
from service.desk.server.log_entries import ENTRY_TYPES
from service.storage.log_rows import DamagedRow, LogRow, StoredRow
from service.storage.records import compact
from service.storage.recovering_log import RecoveringLog
from service.storage.schemas import LossRecord, Translations


class SummaryEntry(BaseModel):
    table: int
    summary: Summary


class CallsEntry(BaseModel):
    after: Count
    calls: list[WireCall]


ROW_TYPES: dict[str, type[BaseModel]] = {**ENTRY_TYPES, "summary": SummaryEntry, "calls": CallsEntry}


class DeskLog(RecoveringLog):
    def _decode(self, row: StoredRow) -> LogRow:
        """Decode a row. One of the first release has no checksum, so it is checked by its shape."""
        decoded = row.decoded()
        if row.crc is None:
            try:
                ROW_TYPES[row.kind].model_validate_json(compact(decoded.body))
            except (ValueError, KeyError) as error:
                raise DamagedRow(f"row {row.seq} is no {row.kind}") from error
        return decoded

    def _unsaved_words(self, decisions: int) -> str:
        return "the latest pairings or results"


def loss_words(loss: LossRecord) -> Translations:
    cause = CATALOGUE.translations(f"losses.{loss['cause']}", file=loss["kept_as"])
    extent = CATALOGUE.translations("losses.some" if loss["rows"] else "losses.nothing")
    return {language: f"{cause[language]} {extent[language]}" for language in cause}
