"""Tells the referee, or the desk's organiser, what the log has lost, until they acknowledge it."""

from __future__ import annotations

from collections.abc import Callable

from service.storage.event_log import LogRow
from service.storage.recovering_log import RecoveringLog
from service.storage.schemas import LossRecord, SheetRecord, Translations
from service.table.declines import CATALOGUE
from service.table.schemas import LossView
from service.wording.calls import RULES_CATALOGUE

MATCHES_NAMED = 5


class LossReports:
    """`words` says what a loss was. By default it speaks of a table's matches."""

    def __init__(self, event_log: RecoveringLog, words: Callable[[LossRecord], Translations] | None = None) -> None:
        self._event_log, self._words = event_log, words or self._table_words
        row = event_log.newest("losses_seen", "")
        self._seen: int = row.body["id"] if row else 0  # the last loss that was acknowledged

    @property
    def unacknowledged(self) -> bool:
        return max(self._event_log.losses, default=0) > self._seen

    def acknowledge(self) -> None:
        if self.unacknowledged:
            self._seen = max(self._event_log.losses)
            self._event_log.append([LogRow("", "losses_seen", {"id": self._seen})], durable=True)

    def views(self) -> list[LossView]:
        """Return every loss, newest first."""
        return [
            {
                "id": seq,
                "cause": loss["cause"],
                "words": self._words(loss),
                "rows": loss["rows"],
                "decisions": loss["decisions"],
                "matches": loss["matches"],
                "kept_as": loss["kept_as"],
                "acknowledged": seq <= self._seen,
            }
            for seq, loss in reversed(self._event_log.losses.items())
        ]

    def unacknowledged_words(self) -> list[Translations]:
        return [self._words(loss) for seq, loss in [*self._event_log.losses.items()] if seq > self._seen]

    def _table_words(self, loss: LossRecord) -> Translations:
        extent = "decisions" if loss["decisions"] else "observations" if loss["rows"] else "nothing"
        rows = (self._event_log.newest("sheet", match) for match in loss["matches"][-MATCHES_NAMED:])
        sheets = [row.body for row in rows if row]
        keys = [loss["cause"], "unknown" if loss["decisions"] is None else extent, *["check"] * bool(sheets)]
        return {
            language: " ".join(messages[f"losses.{key}"] for key in keys).format(
                file=loss["kept_as"],
                count=loss["decisions"],
                matches=", ".join(_title(sheet, language) for sheet in sheets),
            )
            for language, messages in CATALOGUE.messages.items()
        }


def _title(sheet: SheetRecord, language: str) -> str:
    teams = RULES_CATALOGUE.messages[language]
    return f"{sheet['home'] or teams['teams.home']} \u2013 {sheet['away'] or teams['teams.away']} ({sheet['date']})"
