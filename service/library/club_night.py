"""One page for all the matches of a day: the results, a table of the players, and every goal."""

from __future__ import annotations

import datetime
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import jinja2

from rules.values.position import Team
from service.failures import Unreadable
from service.library.access import PAGE
from service.library.items import MediaKind
from service.library.library import Library
from service.library.refusals import CATALOGUE, LibraryRefusal
from service.reports import statistics_table
from service.reports.page_files import PageFiles
from service.reports.reviewed_match import ReviewedMatch
from service.reports.score import to_review
from service.reports.teams import css_colour
from service.reports.words import Words
from service.sources.stretches import clock_time

POINTS = {"won": 3, "drawn": 1, "lost": 0}
COLUMNS = ("played", "won", "drawn", "lost", "scored", "conceded", "shots", "points")


class NightMatch(NamedTuple):
    id: str
    match: ReviewedMatch
    rows: dict[str, statistics_table.StatisticRow]


def club_night_page(library: Library, date: datetime.date, language: str) -> str:
    words, matches = Words(language), []
    for entry in reversed(library.listing.entries(language)):
        if (entry["date"], entry["kind"], entry["state"]) == (date.isoformat(), MediaKind.VIDEO, "ready"):
            with suppress(LibraryRefusal, Unreadable):
                match = library.reviews.match(entry["id"], language)
                rows = statistics_table.statistics(match, statistics_table.windows(match)[0])
                matches.append(NightMatch(entry["id"], match, {row.name: row for row in rows}))
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters.update(clock=clock_time, css_colour=css_colour)
    messages = CATALOGUE.messages[language]
    return pages.from_string((Path(__file__).with_name("pages") / "night.html").read_text("utf-8")).render(
        files=PageFiles({}, PAGE),
        w=words,
        say=lambda key, **values: messages[f"night.{key}"].format(**values),
        date=f"{date.day}/{date.month}/{date.year}",
        matches=matches,
        players=player_table(matches),
        columns=COLUMNS,
        to_review=lambda match: to_review(match.candidates, words),
    )


def player_table(matches: list[NightMatch]) -> dict[str, Counter[str]]:
    """Return each named player's totals, best first. Names that differ only in letter case are one player."""
    totals, spellings = defaultdict[str, Counter[str]](Counter), dict[str, str]()
    for _, match, rows in matches:
        for team in Team:
            if name := match.own_names[team]:
                scored, conceded = match.goals[team], match.goals[team.opponent]
                result = "won" if scored > conceded else "lost" if scored < conceded else "drawn"
                shots = int(getattr(rows["shots"], team))
                totals[spellings.setdefault(name.casefold(), name)].update(
                    {"played": 1, result: 1, "points": POINTS[result]}, scored=scored, conceded=conceded, shots=shots
                )
    order = sorted(totals, key=lambda n: (-totals[n]["points"], totals[n]["conceded"] - totals[n]["scored"], n))
    return {name: totals[name] for name in order}
