"""Which of the desk's pairings each of the table's matches is for."""

from __future__ import annotations

from service.storage.event_log import EventLog, LogRow


class PairingAttempts:
    """A pairing's first match is begun by a tap that is the pairing's id. If it is begun again, that tap is logged."""

    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self._again: dict[str | None, str] = {
            row.body["tap"]: row.body["pairing"] for row in event_log.newest_of_each_match("pairing")
        }

    def pairing_of(self, tap: str | None) -> str | None:
        """Return the id of the pairing of the match that this tap began. For any other match, it is no pairing's."""
        return self._again.get(tap, tap)

    def add(self, tap: str, pairing: str) -> None:
        self._event_log.append([LogRow(f"desk-{tap}", "pairing", {"tap": tap, "pairing": pairing})], durable=True)
        self._again[tap] = pairing

    def finished(self, pairing: str) -> bool:
        """Return whether any of the pairing's matches was played to its end."""
        begun = (row for row in self._event_log.newest_of_each_match("terms") if self.pairing_of(row.tap) == pairing)
        return any((sheet := self._event_log.newest("sheet", row.match)) and sheet.body["final"] for row in begun)
