"""Reads a match's report.html, or a copy that a reader saved, for what it is of and the review inside it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from service.storage.result_folder import SourceRecord
from service.storage.stamp import STAMP

SAME_LENGTH_S = 0.1
TEAM_COLOURS = re.compile(r":root \{ --home: #(?P<home>[0-9a-f]{6}); --away: #(?P<away>[0-9a-f]{6}); \}")
NO_COLOURS = {"home": "ff69aa", "away": "82afff"}  # drawn when the bases' own were not known


@dataclass
class SavedReport:
    name: str = ""  # of the video
    page: dict[str, str] = field(default_factory=dict)  # the body's data attributes
    cards: dict[str, dict[str, str]] = field(default_factory=dict)  # those of each goal's card, by its id
    colours: dict[str, str] = field(default_factory=dict)

    def colour(self, team: str) -> tuple[int, int, int] | None:
        """Return the colour of a team's bases, if the report shows it."""
        if team not in self.colours or self.colours == NO_COLOURS:
            return None
        red, green, blue = bytes.fromhex(self.colours[team])
        return red, green, blue

    def is_of(self, source: SourceRecord, end_s: float) -> bool:
        """Return whether it is of this video. A report of format 1 has no fingerprint, but a name and a length."""
        if "source" in self.page:
            return self.page["source"] == source["fingerprint"]
        try:
            return self.name == source["name"] and abs(float(self.page["to"]) - end_s) < SAME_LENGTH_S
        except (KeyError, ValueError):
            return False


def read_saved_report(path: Path) -> SavedReport | None:
    """Return what a match's report says of itself, or None if the file is not one."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            if STAMP not in (head := file.read(512)):
                return None
            parser = _ReportParser()
            parser.feed(head + file.read())
    except OSError:
        return None
    return parser.report if "to" in parser.report.page else None


class _ReportParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.report, self._spans = SavedReport(), 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        data = {name.removeprefix("data-"): value or "" for name, value in attrs}
        self._spans += tag == "span"
        if tag == "body":
            self.report.page = data
        elif tag == "article" and {"id", "called", "kind", "t", "team"} <= data.keys():
            self.report.cards[data["id"]] = data

    def handle_data(self, data: str) -> None:
        if self._spans == 1:  # the page's first span is the video's name
            self.report.name += data
        elif self.lasttag == "style" and (found := TEAM_COLOURS.search(data)):
            self.report.colours = found.groupdict()
