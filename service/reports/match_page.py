"""The page of a match. All of it is in the markup, since a chat app's preview runs no scripts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import jinja2

from rules.values.calls import OWN_GOAL, Kind
from rules.values.judgement import Verdict
from rules.values.position import Team
from service.reports import coaching, statistics_table
from service.reports.calibration_summary import grade, warning_texts
from service.reports.match_record import OVERVIEW
from service.reports.page_files import PAGES, PageFiles
from service.reports.review import GOAL_KINDS, LONGEST_NOTE, SAME_CALL_S, SAME_GOAL_S
from service.reports.reviewed_match import CallReading, ReviewedCall, ReviewedMatch
from service.reports.score import GoalStatus, to_review
from service.reports.teams import css_colour
from service.sources.stretches import RecordingSpan, clock_time

MOST_MEDIA_BYTES = 12_000_000  # 16 MB as text, which leaves room under the 20 MB that mail and chat apps carry
LEVELS = ("key", "calls", "all")  # the page's filters, narrowest first
SCRIPT_WORDS = ("script.", "numbers.", "toReview.", "changes.", "title")


@dataclass(frozen=True)
class CallCard:
    reviewed: ReviewedCall
    called: CallReading  # as the camera left it
    offered: list[CallReading]
    remarks: list[str]

    @property
    def level(self) -> str:
        """Return the narrowest of the page's filters that shows this call."""
        each, call = self.reviewed, self.reviewed.stored.call
        if each.now.goal or each.correction:
            return "key"
        if call.kind.commentary:
            return "all"
        return "key" if (call.query and call.kind is not Kind.SHOOTABLE) or call.sanction else "calls"


@cache
def templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGES), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    pages.filters.update(clock=clock_time, css_colour=css_colour)
    return pages


def match_page(match: ReviewedMatch, files: PageFiles, highlights: str = "none") -> str:
    """Return the page. `highlights` is, for the library, a key of the messages that say what state they are in."""
    # With no server to make it again, the page carries what it would show with the teams swapped.
    other_way = "" if files.api else _content(match.other_way(), replace(files, blank=True), highlights)
    page, content = templates().get_template("match.html"), _content(match, files, highlights)
    return page.render(
        match=match, record=match.record, w=match.words, files=files, content=content, other_way=other_way
    )


def _content(match: ReviewedMatch, files: PageFiles, highlights: str) -> str:
    record, words = match.record, match.words
    cards = [
        _card(match, each, reviewable=bool(files.api) or not each.stored.call.kind.commentary) for each in match.calls
    ]
    windows = statistics_table.windows(match)
    shots = [shot for shot in statistics_table.shots(match, windows[0]) if shot.id.startswith("shot")]
    left_out = 0
    if not files.api:
        by_rank = sorted(cards, key=lambda card: (not card.reviewed.now.goal, LEVELS.index(card.level)))
        ids = [card.reviewed.id for card in by_rank]
        before_touches = sum(card.level != "all" for card in cards)
        ids[before_touches:before_touches] = [shot.id for shot in shots]
        media, left_out = _within_room(files.media, ids)
        files = replace(files, media=media)
    length_s = max(record.to_s - record.from_s, 1e-3)
    script_data = {
        "words": {key: text for key, text in words.messages.items() if key.startswith(SCRIPT_WORDS)},
        "names": match.names,
        "marks": {team: match.mark(team).model_dump() for team in Team},
        "addedTexts": {team: words("goalFor", team=match.names[team]) for team in Team},
        "merged": match.review.merged,
        "replacedReports": match.review.model_dump()["replaced_reports"],
        "sameCallS": SAME_CALL_S,
        "sameGoalS": SAME_GOAL_S,
        "sameShotS": statistics_table.SAME_SHOT_S,
        "goalKinds": GOAL_KINDS,
        "swapped": match.swapped,
        "warmUpUntil": record.warm_up_until,
        "longestNote": LONGEST_NOTE,
    }
    return (
        templates()
        .get_template("match-content.html")
        .render(
            match=match,
            record=record,
            names=match.names,
            w=words,
            files=files,
            highlights=highlights,
            script_data=script_data,
            along=lambda t: f"{min(max(100 * (t - record.from_s) / length_s, 0), 100):.3f}",
            to_review=to_review(match.candidates, words),
            unjudged_s=RecordingSpan("", record.from_s, record.to_s, [], record.unjudged).unjudged_s,
            cards=cards,
            kept_out=shots,
            left_out=left_out,
            possession=statistics_table.possession(match),
            windows=windows,
            figures=statistics_table,
            coaching=coaching,
            overview=files.source(OVERVIEW),
            grade=record.needed_mm and grade(record.needed_mm),
            warnings=warning_texts(record.warnings, words, with_options=not files.api),
        )
    )


def _card(match: ReviewedMatch, each: ReviewedCall, reviewable: bool) -> CallCard:
    stored, words, call = each.stored, match.words, each.stored.call
    offered = match.readings(stored) if reviewable and each.number is not None else []
    ruled = each.now.ruling, each.now.goal and each.now.goal.team
    if offered and each.now.ruling and ruled not in [(one.ruling, one.goal and one.goal.team) for one in offered]:
        offered.append(each.now)
    remarks = [words(f"notes.{note}") for note in stored.notes]
    if stored.shot and stored.shot.verdict is Verdict.YES and call.rule != OWN_GOAL and words.measurement(stored.shot):
        remarks.append(words("shotFrom", amount=words.amount(stored.shot)))
    if (candidate := stored.candidate) and call.query and candidate.standing is GoalStatus.COUNTED:
        remarks.append(words("confirmedByKickOff"))
    return CallCard(each, match.reading(stored, None), offered, remarks)


def _within_room(media: Mapping[str, bytes], ids: list[str]) -> tuple[dict[str, bytes], int]:
    """Return the pictures of these cards, in that order, while there is room, and how many cards go without."""
    kept = {OVERVIEW: media[OVERVIEW]} if OVERVIEW in media else {}
    room, left_out = MOST_MEDIA_BYTES, 0
    for card in ids:
        own = {name: media[name] for name in (f"{card}.webp", f"{card}-close.webp", f"{card}.mp4") if name in media}
        if (size := sum(map(len, own.values()))) <= room:
            kept |= own
            room -= size
        else:
            left_out += 1
    return kept, left_out
