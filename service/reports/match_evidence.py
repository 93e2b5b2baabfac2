"""Turns what was collected from a recording into the record and the pictures of evidence.zip."""

from __future__ import annotations

from service.reports.calibration_summary import CalibrationFacts
from service.reports.call_evidence import ASPECT, SCENE_MARGIN_MM, webp
from service.reports.collector import ReportCollector
from service.reports.drawing.canvas import box_near, table_box
from service.reports.drawing.overview import overview
from service.reports.match_record import OVERVIEW, MatchRecord, SourceVideo, StoredCall, StoredShot
from service.reports.replays import ReplayMoment, importance
from service.reports.statistics import CountedShot, Outcome
from service.reports.teams import PLAIN, given_names, team_colours
from service.settings import Settings
from service.sources.stretches import RecordingSpan

OVERVIEW_PX = (1000, 700)
MOST_CALL_REPLAYS, MOST_SHOT_REPLAYS = 60, 30  # more than a match has; each costs a second or so
SHOT_S = 0.15  # from the strike to the goalkeeper, about


def match_record(
    recording: RecordingSpan, collector: ReportCollector, video: SourceVideo, settings: Settings, by_colour: bool
) -> MatchRecord:
    table, candidates, counts = collector.clearest_frame.assessed.table, collector.candidates, collector.counts
    left, top, right, bottom = view = table_box(table)
    calls = [
        StoredCall(
            each.call,
            each.since_s,
            each.finding.judgement if each.finding else None,
            each.notes,
            each.shot,
            collector.struck_at[number] if number in candidates else None,
            None if each.call.kind.commentary else table_box(each.table, (right - left) / (bottom - top)),
            candidates.get(number),
        )
        for number, each in enumerate(collector.all_evidence)
    ]
    warm_up_until, colours = collector.warm_up_until or 0.0, team_colours(settings, collector.colours)
    return MatchRecord(
        video=video,
        from_s=recording.from_s,
        to_s=recording.to_s,
        names=given_names(settings),
        by_colour=by_colour,
        colours=colours,
        seen_colours={} if colours is PLAIN else colours,
        language=settings.language,
        decimal_comma=settings.decimal_comma,
        warm_up_until=warm_up_until if any(each.call.t < warm_up_until for each in calls) else 0.0,
        halves=collector.halves,
        calls=calls,
        shots=[
            StoredShot(shot.t, shot.team, shot.place, shot.end, shot.outcome or Outcome.MISSED)
            for _, shot in _shots_kept_out(collector)
        ],
        flicks=counts.flicks,
        possession=counts.possession,
        ball=counts.ball,
        pitch_mm=(table.pitch.length_mm, table.pitch.width_mm),
        markings=table.pitch.markings,
        view=view,
        calibration=CalibrationFacts.of(table),
        needed_mm=collector.usual_sigma_mm and collector.usual_sigma_mm * settings.readings.sure_sigmas,
        warnings=[*recording.warnings],
        unjudged=[*recording.unjudged],
    )


def pictures(collector: ReportCollector) -> dict[str, bytes]:
    clearest, rings, _ = collector.clearest_frame
    media = {OVERVIEW: webp(overview(clearest.frame.rgb(), clearest.table, clearest.assessment, rings, OVERVIEW_PX))}
    for number, each in enumerate(collector.all_evidence):
        named = {f"call-{number}.webp": each.scene, f"call-{number}-close.webp": each.close_up}
        media |= {name: picture for name, picture in named.items() if picture}
    return media


def moments_to_replay(collector: ReportCollector) -> dict[str, ReplayMoment]:
    """Return the goals, close calls, saves and misses, by the ids of their cards, in order of time."""
    candidates = collector.candidates
    ranked = [
        (rank, number, ReplayMoment(each.call.t, each.since_s, each.box))
        for number, each in enumerate(collector.all_evidence)
        if each.box and (rank := importance(each.call, candidates.get(number))) is not None
    ]
    moments = {f"call-{number}": moment for _, number, moment in sorted(ranked)[:MOST_CALL_REPLAYS]}
    shots = sorted(enumerate(_shots_kept_out(collector)), key=lambda each: each[1][1].outcome is Outcome.BLOCKED)
    for number, (index, shot) in shots[:MOST_SHOT_REPLAYS]:
        table = collector.shot_tables[index]
        places = [(shot.place.x, shot.place.y), (shot.end * table.pitch.length_mm / 2, 0)]
        moments[f"shot-{number}"] = ReplayMoment(
            shot.t + SHOT_S, shot.t, box_near(table, places, SCENE_MARGIN_MM, ASPECT)
        )
    return dict(sorted(moments.items(), key=lambda item: item[1].t))


def _shots_kept_out(collector: ReportCollector) -> list[tuple[int, CountedShot]]:
    """Return the shots that led to no call of a possible goal, each with its index among all shots."""
    struck_at = [collector.struck_at[number] for number in collector.candidates]
    return [
        (index, shot)
        for index, shot in enumerate(collector.counts.shots)
        if not shot.call and not any(place is shot.place for place in struck_at)
    ]
