"""Compares the match engine's calls on a simulated game with the rulings of the simulated referee."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.match import Match
from rules.values.calls import Call, Kind, Period
from rules.values.events import Event, StartPeriod, Surveyed, Tick
from rules.values.facts import Fact
from rules.values.terms import Mode, Terms
from simulation import zones
from simulation.detector import SimulatedDetector
from simulation.game import SimulatedGame
from simulation.perfect_camera import PITCH
from simulation.physics import BALL_MM, WAYS
from simulation.referee import TrueRuling
from vision import Estimator, Kits

WAYS_OUT = ("goal", "no_goal", "out")
OFFENCES = ("back", "foul", "flick_limit", "offside", "offence")
INSTANT_S = 0.1
HIDDEN_S = 3.0  # a way out that was hidden may be timed this far off
FLICK_S = 0.8  # an offence depends on about this much of the play before it
KITS = Kits((255, 0, 0), (0, 0, 255))
SLIDE_S = 1.8  # a miss, or an offence that rests on one, may be timed anywhere in the figure's run


@dataclass
class Agreement:
    sure: list[Call] = field(default_factory=list)
    referred: list[Call] = field(default_factory=list)
    wrong: list[Call] = field(default_factory=list)  # sure, and not the referee's ruling
    due: list[TrueRuling] = field(default_factory=list)  # balls out, and each move's first visible offence
    untold: list[TrueRuling] = field(default_factory=list)  # those of `due` that were neither called nor referred
    needless: list[Call] = field(default_factory=list)  # referrals of something that did not happen


def calls_on(game: SimulatedGame, mode: Mode) -> list[Call]:
    """Return the engine's calls on exact facts. It gets no taps, and learns of decisions only from the table."""
    return _calls(game, game.table.camera.facts, mode)


def calls_through(detector: SimulatedDetector, game: SimulatedGame, mode: Mode) -> list[Call]:
    """Return the engine's calls on simulated detections, after tracking and event detection."""
    facts: list[Event] = [*estimated_facts(detector, game.table.world.t)]
    return _calls(game, _with_start(game, facts), mode, in_order=True)


def _with_start(game: SimulatedGame, events: list[Event]) -> list[Event]:
    """Insert the referee's tap that starts the half, since the players may hide the first line-up."""
    t = next(ruling.t for ruling in game.table.referee.rulings if ruling.kind == "touch") - FLICK_S
    n = next((n for n, event in enumerate(events) if event.t > t), 0)
    return [*events[:n], StartPeriod(t, Period.FIRST_HALF), *events[n:]]


def estimated_facts(detector: SimulatedDetector, seconds: float) -> list[Fact | Tick]:
    """Return the facts estimated from the detections, in the order reported, with a tick every half second."""
    frames = detector.frames(seconds)
    estimator, facts, ticked = Estimator(KITS, next(frames)), list[Fact | Tick](), 0.0
    for detections in frames:
        estimator.update(detections)
        detector.tracks = estimator.tracks
        facts += estimator.take_facts()
        if detections.t - ticked >= 0.5:
            facts.append(Tick(ticked := detections.t))
    return [*facts, *estimator.take_facts(ended=True)]


def _calls(game: SimulatedGame, facts: Sequence[Event], mode: Mode, in_order: bool = False) -> list[Call]:
    ticks = () if in_order else (Tick(half_seconds / 2) for half_seconds in range(int(2 * game.table.world.t) + 4))
    events = facts if in_order else sorted([*facts, *ticks], key=lambda each: each.t)
    return [call for _, call in Match(Terms(mode=mode, half_s=None), [Surveyed(0.0, PITCH), *events]).calls]


def compare(game: SimulatedGame, calls: Sequence[Call], hidden_play: Sequence[float] = ()) -> Agreement:
    """Compare calls with rulings. No offence is due near the times in `hidden_play`, when something moved unseen."""
    agreement, rulings = Agreement(), sorted(game.table.referee.rulings, key=lambda ruling: ruling.t)
    calls = [call for call in calls if call.kind is not Kind.START]
    for call in calls:
        (agreement.referred if call.query else agreement.sure).append(call)
        window_s = HIDDEN_S if call.kind in WAYS_OUT and call.query else SLIDE_S
        near = rulings[bisect_left(rulings, (call.t - window_s,)) : bisect_left(rulings, (call.t + window_s,))]
        if call.query is None and not _agreed(call, near, game):
            agreement.wrong.append(call)
        elif call.query and not _borne_out(call, near, game):
            agreement.needless.append(call)
    last_offence_t = -SLIDE_S
    for ruling in rulings:
        kinds, window_s = (WAYS_OUT, HIDDEN_S) if ruling.kind in WAYS_OUT else (OFFENCES, SLIDE_S)
        in_view = bisect_left(hidden_play, ruling.t - FLICK_S) == bisect_left(hidden_play, ruling.t + INSTANT_S)
        if ruling.kind in kinds and (kinds is WAYS_OUT or (in_view and ruling.t > last_offence_t + 2 * SLIDE_S)):
            agreement.due.append(ruling)
            if not any(call.kind in kinds and abs(call.t - ruling.t) < window_s for call in calls):
                agreement.untold.append(ruling)
        last_offence_t = ruling.t if ruling.kind in OFFENCES else last_offence_t
    return agreement


def _borne_out(referral: Call, near: Sequence[TrueRuling], game: SimulatedGame) -> bool:
    """Whether the referee had something to decide. A doubtful touch asks nothing of anyone."""
    if referral.kind is Kind.SHOOTABLE:
        return _shootable(referral, game)
    kinds = WAYS_OUT if referral.kind in WAYS_OUT else OFFENCES
    return referral.kind is Kind.TOUCH or any(ruling.kind in kinds for ruling in near)


def _agreed(call: Call, near: Sequence[TrueRuling], game: SimulatedGame) -> bool:
    if call.kind is Kind.SHOOTABLE:
        return _shootable(call, game)
    if call.kind is Kind.POSSESSION:
        gained = _attackers(game, call.t - SLIDE_S / 2, call.t + INSTANT_S)
        return call.team in (gained[1:] or gained)
    same = [ruling for ruling in near if (ruling.kind, ruling.team) == (call.kind, call.team)]
    if call.kind is Kind.TOUCH:
        return any(abs(ruling.t - call.t) < INSTANT_S for ruling in same)
    return any(ruling.restart == call.restart for ruling in same)


def _shootable(call: Call, game: SimulatedGame) -> bool:
    """Whether the call is right: the ball was wholly in the area, its team had it, and it was no long shot going in."""
    path, rulings = game.table.ball_path, game.table.referee.rulings
    places = path[max(bisect_left(path, (call.t,)) - 2, 0) :][:4]
    after = next((each for each in rulings if each.t > call.t and each.kind in ("touch", *WAYS_OUT)), None)
    passing_through = after is not None and after.kind == "no_goal" and after.rule == "7.1.2"
    inside = call.team is not None and any(zones.in_area(place, BALL_MM, WAYS[call.team]) for _, place in places)
    return inside and call.team in _attackers(game, call.t - 3 * INSTANT_S, call.t + INSTANT_S) and not passing_through


def _attackers(game: SimulatedGame, since: float, until: float) -> list[str]:
    changes = sorted((each for each in game.table.referee.rulings if each.kind == "attacker"), key=lambda each: each.t)
    first, last = (bisect_left(changes, t, key=lambda each: each.t) for t in (since, until))
    return [each.team for each in changes[max(first - 1, 0) : last]]
