"""Chooses the match that a table plays: the one that it left off, a new one, or a past one."""

from __future__ import annotations

import datetime
from dataclasses import replace

from rules.values.terms import Terms
from service.capture.messages import CaptureConfig
from service.settings import Settings
from service.storage.event_log import EventLog
from service.table.declines import Declined
from service.table.logged_match import LoggedMatch
from service.table.set_up import TableSetUp
from service.table.stored_match import details_of
from service.table.views import MatchDetails

MATCH_ROWS = ("terms", "fixture", "entry", "call", "sheet")  # only the present match logs these


class MatchSelector:
    """Each match that it returns is logged as the present one."""

    def __init__(self, event_log: EventLog, set_up: TableSetUp, config: CaptureConfig) -> None:
        self._event_log, self._set_up, self._config = event_log, set_up, config

    def default_details(self) -> MatchDetails:
        """Return the details of a match for which only the settings have been given."""
        settings, unnamed = self._set_up.settings, Settings()
        home = None if settings.home_name == unnamed.home_name else settings.home_name
        away = None if settings.away_name == unnamed.away_name else settings.away_name
        today = datetime.date.today().isoformat()
        return MatchDetails(self._config.source.name, settings.table_number, today, home, away)

    def at_start(self) -> LoggedMatch:
        """Return this source's last match. A video file gets a new one, unless someone refereed the last."""
        last, defaults = self._event_log.newest_of_any(MATCH_ROWS), self.default_details()
        rows = self._event_log.rows(last.match) if last else []
        details = details_of(rows, replace(defaults, refereed=any(row.tap for row in rows)))
        if rows and self.outlasts_its_source(details) and details.source == defaults.source:
            return LoggedMatch(self._event_log, self._set_up.settings, rows, details)
        return self.begin_unrefereed()

    def outlasts_its_source(self, details: MatchDetails) -> bool:
        """Return whether a match goes on when its source is opened again. A file that is only watched starts over."""
        return details.refereed or self._config.live

    def begin(self, terms: Terms, details: MatchDetails, tap: str | None) -> LoggedMatch:
        return LoggedMatch.begin(self._event_log, self._set_up.settings, terms, details, tap)

    def begin_unrefereed(self) -> LoggedMatch:
        return self.begin(replace(self._set_up.settings.terms, recording=True), self.default_details(), None)

    def resume(self, match_id: str, tap: str) -> LoggedMatch:
        """Return a past match, with its clock where it was left."""
        rows = self._event_log.rows(match_id)
        if not any(row.kind in MATCH_ROWS for row in rows):
            raise Declined("not_found")
        match = LoggedMatch(self._event_log, self._set_up.settings, rows, self.default_details(), set_aside=True)
        match.mark_resumed(tap, self._config.source.name)
        return match
