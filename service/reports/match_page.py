"""report.html for a video. All of it is in the markup, since a chat app's preview runs no scripts."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2

from rules.values.calls import Kind
from rules.values.position import Team
from service.reports import statistics_table as figures
from service.reports.calibration_summary import calibration_facts, grade
from service.reports.call_evidence import CallEvidence, webp
from service.reports.collector import ReportCollector
from service.reports.drawing.overview import overview
from service.reports.page_files import PAGES, embedded, part
from service.reports.score import GoalCandidate, goals, score_words, to_review
from service.reports.teams import call_words, team_colours, team_names
from service.settings import Settings
from service.sources.stretches import REASON_TEXT, RecordingSpan, clock_time
from service.storage.stamp import STAMP

MOST_MEDIA_BYTES = 12_000_000  # 16 MB as text, which leaves room under the 20 MB that mail and chat apps carry
OVERVIEW_PX = (1000, 700)


@dataclass
class CallCard:
    number: int
    evidence: CallEvidence
    text: str
    candidate: GoalCandidate | None
    scene: bytes | None = None
    close_up: bytes | None = None
    replay: bytes | None = None

    @property
    def level(self) -> str:
        """Return the narrowest of the page's filters that shows this call."""
        call = self.evidence.call
        if call.kind.commentary:
            return "all"
        return "key" if self.candidate or (call.query and call.kind is not Kind.SHOOTABLE) or call.sanction else "calls"


def match_page(
    recording: RecordingSpan, collector: ReportCollector, replays: Mapping[int, bytes], settings: Settings
) -> str:
    assert collector.clearest_frame
    names, candidates, clearest_frame = team_names(settings), collector.candidates, collector.clearest_frame
    cards = [
        CallCard(n, each, call_words(each.call, settings), candidates.get(n))
        for n, each in enumerate(collector.all_evidence)
    ]
    left_out = _attach_media(cards, replays)
    cards.sort(key=lambda card: card.evidence.call.t)
    warm_up_until = collector.warm_up_until or 0.0
    if not any(card.evidence.call.t < warm_up_until for card in cards):
        warm_up_until = 0.0
    counts = figures.since(collector.counts, warm_up_until)
    needed_mm = collector.usual_sigma_mm and collector.usual_sigma_mm * settings.readings.sure_sigmas
    picture = overview(clearest_frame.frame.rgb(), clearest_frame.table, clearest_frame.assessment, OVERVIEW_PX)
    length_s = max(recording.to_s - recording.from_s, 1e-3)

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGES), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    pages.filters.update(
        clock=clock_time,
        embedded=embedded,
        outcome=figures.outcome_of,
        along=lambda t: f"{min(max(100 * (t - recording.from_s) / length_s, 0), 100):.3f}",
    )
    identity = repr(
        [recording.name, recording.from_s, recording.to_s, *((n, *vars(c).values()) for n, c in candidates.items())]
    )
    return pages.get_template("match.html").render(
        stamp=STAMP,
        style=part("report.css") + part("match.css"),
        script=part("review.js"),
        identity=hashlib.sha256(identity.encode()).hexdigest()[:16],
        recording=recording,
        reasons=REASON_TEXT,
        names=names,
        colours={team: f"#{bytes(colour).hex()}" for team, colour in team_colours(settings, collector.colours).items()},
        goals={team: goals(candidates.values(), team) for team in Team},
        to_review=to_review(candidates.values()),
        score=score_words(candidates.values()),
        cards=cards,
        left_out=left_out,
        warm_up_until=warm_up_until,
        possession=collector.counts.possession,
        shots=counts.shots,
        statistics=figures.statistics(counts, [e for e in collector.all_evidence if e.call.t >= warm_up_until]),
        pitch=clearest_frame.table.pitch,
        clearest_frame=webp(picture),
        needed_mm=needed_mm,
        grade=needed_mm and grade(needed_mm),
        facts=calibration_facts(clearest_frame.table),
    )


def _attach_media(cards: Sequence[CallCard], replays: Mapping[int, bytes]) -> int:
    """Give the cards their pictures, most important first, while there is room. Return how many go without."""
    room, left_out = MOST_MEDIA_BYTES, 0
    for card in sorted(cards, key=lambda card: (not card.candidate, ("key", "calls", "all").index(card.level))):
        media = card.evidence.scene, card.evidence.close_up, replays.get(card.number)
        if (size := sum(len(each or b"") for each in media)) <= room:
            (card.scene, card.close_up, card.replay), room = media, room - size
        else:
            left_out += 1
    return left_out
