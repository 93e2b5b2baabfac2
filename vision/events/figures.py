"""Detects a figure's events: it is flicked, knocked, carried or stood up, and it comes to rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto
from itertools import pairwise

from rules.values.copying import replace
from rules.values.facts import Contact, Fact, Flick, PickedUp, Placed, Rest, StoodUp, Touch
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Role
from vision.events.barrier import BarrierDetector
from vision.events.handling import struck_chance
from vision.events.keeper_contacts import KeeperContactDetector
from vision.events.probability import is_sure
from vision.events.set_off import INSTANT_S, SetOff
from vision.events.slides import FreshStart, fresh_start, is_spike, latest_stop
from vision.events.trajectory import TrackSample, Trajectory, outline_at, speed
from vision.parameters import PARAMETERS

P, COLLISIONS = PARAMETERS.handling, PARAMETERS.collisions

PositionAt = Callable[[float], Position]


class FigureState(Enum):
    RESTING = auto()
    STARTING = auto()  # it has moved, and the cause is not yet known
    SLIDING = auto()
    CARRIED = auto()
    ARRIVING = auto()  # it has no past


class FigureMotion:
    def __init__(
        self, figure: Figure, at_rest: bool, pitch: Pitch, others: Mapping[int, FigureMotion], ball: Trajectory
    ) -> None:
        self.figure, self._others, self._ball = figure, others, ball
        self.path = Trajectory()
        self.state = FigureState.RESTING if at_rest else FigureState.ARRIVING
        self._rest: TrackSample | None = None
        self._moves: list[TrackSample] = []
        self._had_rested = True  # before these moves. If not, they may be the end of its last slide
        self._lay = figure.lying
        self._barrier, self._keeper_contacts = BarrierDetector(figure.id, pitch), KeeperContactDetector(figure.id)
        self.pushed_at = -math.inf  # by the ball
        self.knocked_by_ball_at: float | None = None  # until it has been reported

    @property
    def undecided_from(self) -> float:
        """The time after which a flick may yet be found."""
        if self.state is not FigureState.STARTING or self._rest is None or not self._moves:
            return math.inf
        return self._set_off.t - INSTANT_S

    @property
    def slide_start(self) -> TrackSample | None:
        """Where it set off, or was first seen sliding, while it slides."""
        return (self._rest or next(iter(self._moves), None)) if self.state is FigureState.SLIDING else None

    @property
    def gathers_speed(self) -> bool:
        """Whether it has set off as a carried figure does, though that is not yet reported."""
        if self.state is not FigureState.STARTING or self._rest is None:
            return False
        paces = [speed(*leg) for leg in zip(self._moves, self._moves[2:], strict=False)][: PARAMETERS.slides.samples]
        return len(paces) > 2 and all(before < after for before, after in pairwise(paces))

    def unaccounted(self, t: float, gone: bool) -> bool:
        """Return whether it was moving then in a way that is not yet known. `gone`: its place is seen to be empty."""
        if self.figure.role is Role.KEEPER or not self.path.samples or self.state is FigureState.CARRIED:
            return False
        last = self.path.samples[-1]
        if self.state is FigureState.SLIDING:
            knocked = self.knocked_by_ball_at is not None and self.knocked_by_ball_at < t - INSTANT_S
            return knocked or PARAMETERS.slides.lost_s < t - last.t < P.fetch_s
        if self.state is FigureState.RESTING:
            return gone and last.t < t
        if not self._moves or t - last.t > P.carry_s:
            return False
        if self.state is FigureState.STARTING and self._rest:
            return self._rest.t < t
        return self._moves[0].t < t and last.moved_from(self._moves[0])

    def observe(self, figure: Figure, sample: TrackSample, position_at: PositionAt) -> list[Fact]:
        self.figure, samples = figure, self.path.samples
        if self.state is FigureState.RESTING and self._rest and samples[-1].resting:
            self._rest = samples[-1]  # whose time has been kept up
        self.path.add(sample)
        if figure.role is Role.KEEPER:  # it is always in a hand, and always in play
            return []
        if is_spike(samples):
            spike = samples.pop(-2)
            self._moves = [each for each in self._moves if each is not spike]
        facts = self._end_stale_movement(sample, position_at)
        if (
            self._rest
            and self.state in (FigureState.RESTING, FigureState.STARTING)
            and not sample.moved_from(self._rest)
        ):
            self.state = FigureState.RESTING  # whatever was seen meanwhile was an outlier, or it only wobbled
        elif self._rest and self.state is FigureState.RESTING:
            self.state, self._moves, self._had_rested = FigureState.STARTING, [], True
        if self.state is FigureState.RESTING:
            self._rest = sample if sample.resting or self._rest is None else self._rest
            return facts + self._raised(sample)
        if self.state in (FigureState.STARTING, FigureState.ARRIVING):
            self._moves.append(sample)
            facts += (
                self._classify_start(position_at)
                if self.state is FigureState.STARTING
                else self._classify_arrival(position_at)
            )
        if self.state in (FigureState.STARTING, FigureState.CARRIED) and not sample.resting:
            facts += self._flicked_from_a_stop(position_at)
        if self.state is FigureState.SLIDING:
            keepers = (
                (k.figure, k.path) for k in self._others.values() if k.figure.role is Role.KEEPER and k.path.samples
            )
            facts += self._barrier.observe(self.path, len(self._moves) + 1)
            facts += self._keeper_contacts.observe(self.path, keepers)
        if sample.resting:
            self._barrier.reset()
            ended, seen = Rest if self.state is FigureState.SLIDING else Placed, self.state is not FigureState.ARRIVING
            facts.append(
                ended(t=sample.t, place=sample.outline, seen=seen, figure=figure.id, position=position_at(sample.t))
            )
            self.state, self._rest = FigureState.RESTING, sample
            facts += self._raised(sample)
        return facts

    def _end_stale_movement(self, sample: TrackSample, position_at: PositionAt) -> list[Fact]:
        """End a movement that was over before this sample, though the figure was not reported to be at rest."""
        samples = self.path.samples
        long_lost = len(samples) > 1 and sample.t - samples[-2].t > P.carry_s
        if self.state is not FigureState.SLIDING or len(samples) < 4:
            if long_lost:
                self.state, self._moves = FigureState.ARRIVING if self.state is FigureState.CARRIED else self.state, []
            return []
        if long_lost and sample.apart(samples[-2]) > P.far_mm:
            start, t = FreshStart(samples[-2], [sample], False), samples[-2].t + P.window_s
        elif (found := self._fresh_start()) is not None:
            start, t = found, found.rest.t
        else:
            return []
        self.state, self._rest, self._moves = FigureState.STARTING, start.rest, [*start.moves[:-1]]
        self._barrier.reset()
        self._had_rested = False
        place, seen = start.rest.outline, start.stopped and not long_lost
        return [Rest(t=t, place=place, seen=seen, figure=self.figure.id, position=position_at(t))]

    def _fresh_start(self) -> FreshStart | None:
        """Return where it set off again. One that may still have been sliding needs a finger, and no piece, at it."""
        began = self._moves[0].t if self._moves else -math.inf
        start = fresh_start([each for each in self.path.samples[-PARAMETERS.slides.samples - 2 :] if each.t >= began])
        if start is None or start.stopped:
            return start
        rest, first = start.rest, start.moves[0]
        fingered = rest.handled or first.handled or not first.follows(rest)
        others, earlier = (self._ball, *self._other_paths), self.path.samples[max(self.path.samples.index(rest) - 1, 0)]
        return start if fingered and not (start.approached_by(others) or start.ran_into(earlier, others)) else None

    def _flicked_from_a_stop(self, position_at: PositionAt) -> list[Fact]:
        """Report a flick that follows a carry, or a hidden movement, too soon for the figure to be seen at rest."""
        stop = latest_stop(self.path.samples)
        if stop is None or self._rest is None or len(stop.moves) < 3 or not stop.rest.moved_from(self._rest):
            return []
        reported = stop.rest.t < self._rest.t  # it has stopped again since
        if reported or (chance := struck_chance(stop.rest, stop.moves, P.sliding)) < P.decided_chance:
            return []
        number, t, was = self.figure.id, stop.rest.t, self._rest.outline
        facts: list[Fact] = (
            [] if self.state is FigureState.CARRIED else [PickedUp(t=t, place=was, seen=False, figure=number)]
        )
        facts.append(Placed(t=t, place=stop.rest.outline, figure=number, position=position_at(t)))
        self.state, self._rest, self._moves, self._had_rested = FigureState.STARTING, stop.rest, [*stop.moves], False
        knock = self._knock(position_at)
        return facts + ([self._flick(position_at, chance)] if knock is None else knock)

    def _classify_arrival(self, position_at: PositionAt) -> list[Fact]:
        """Report a flick from an unknown place, if a figure that has just appeared is sliding."""
        moves = self._moves = self._moves[-PARAMETERS.smoothing.most_samples :]
        while len(moves) > 1 and not moves[1].moved_from(moves[0]):
            del moves[0]
        if len(moves) > 3 and (chance := struck_chance(moves[0], moves[1:], P.sliding)) > P.decided_chance:
            return [self._flick_of_unknown_origin(position_at, chance, moves[0].t)]
        return []

    def _flick_of_unknown_origin(self, position_at: PositionAt, chance: float, no_later_than: float) -> Flick:
        first, self.state, self._rest = self._moves[0], FigureState.SLIDING, None
        t, place = min(first.t, no_later_than), outline_at(first.place, first.outline, P.far_mm)
        return Flick(
            t=t,
            place=place,
            seen=False,
            probability=chance,
            figure=self.figure.id,
            before=position_at(self._moves[-1].t),
        )

    def lost(self, position_at: PositionAt) -> list[Fact]:
        """Decide from the samples so far whether a figure that went from sight as it set off was flicked."""
        assert self._rest
        if len(self._moves) > 1 and (chance := struck_chance(self._rest, self._moves, P.sliding)) > 0.5:
            return [self._flick(position_at, chance)]
        return []

    def vanished(self, t: float) -> list[Fact]:
        """Report a figure as picked up, when it has long been gone from its place and no flick was seen."""
        if (
            self.state not in (FigureState.RESTING, FigureState.STARTING)
            or self._rest is None
            or self.figure.role is Role.KEEPER
        ):
            return []
        self.state = FigureState.CARRIED
        return [PickedUp(t=t, place=self._rest.outline, seen=False, figure=self.figure.id)]

    def struck(self, t: float, position_at: PositionAt) -> list[Fact]:
        """Report a flick for a figure that has hit the ball or another figure, since that settles it."""
        if self.state is FigureState.ARRIVING and self._moves:
            return [self._flick_of_unknown_origin(position_at, 1.0, t - 1e-3)]
        if self.state is not FigureState.STARTING or self._rested_only_after(t):
            return []
        chance = 0.5 if self._maybe_met_by(*self._other_paths) or self._set_off.moved_away_from(self._ball) else 1.0
        return self._run_into(position_at) or [self._flick(position_at, chance, no_later_than=t - 1e-3)]

    def collided(self, t: float, position_at: PositionAt) -> list[Fact]:
        """Report a flick for a figure that was already under way when another met it, as no carried one is."""
        under_way = self.state is FigureState.STARTING and self._moves and self._set_off.t < t - INSTANT_S / 4
        return [self._flick(position_at, 0.5, no_later_than=t - 1e-3)] if under_way else []

    @property
    def set_off_at_a_hand(self) -> bool:
        """Whether a hand was at it as it last set off, so that a finger may have sent it, whatever else was near."""
        return bool(self._rest and self._moves) and any(each.handled for each in (self._set_off.rest, self._moves[0]))

    def flicked_after_all(self, position_at: PositionAt) -> Flick:
        """Report a flick for a figure that had seemed to be knocked by the ball."""
        self.pushed_at = -math.inf
        return self._flick(position_at, 0.5)

    def knocked_after_all(self, flick: Flick, position_at: PositionAt) -> list[Fact]:
        """Return the facts of a knock in place of a flick, if the figure that ran into it has since been found."""
        same = self.state is FigureState.SLIDING and self._rest and self._moves and self._rest.outline == flick.place
        return self._run_into(position_at) if same else []

    def knocked(self) -> None:
        if self.state is FigureState.STARTING:
            self.state = FigureState.SLIDING

    def _raised(self, sample: TrackSample) -> list[Fact]:
        if not sample.resting:
            return []
        was_lying, self._lay = self._lay, self.figure.lying
        raised = was_lying and not self._lay
        return [StoodUp(t=sample.t, place=sample.outline, seen=False, figure=self.figure.id)] if raised else []

    @property
    def _set_off(self) -> SetOff:
        assert self._rest
        return SetOff(self._rest, self._moves)

    @property
    def _other_paths(self) -> list[Trajectory]:
        return [other.path for other in self._others.values() if other is not self]

    def _flick(self, position_at: PositionAt, chance: float, no_later_than: float = math.inf) -> Flick:
        set_off, self.state = self._set_off, FigureState.SLIDING
        rest, t = set_off.rest, set_off.t
        before = position_at(rest.t if set_off.watched else min(t, self._moves[0].t - 1e-3))
        seen = set_off.watched and chance >= P.decided_chance and (self._had_rested or self._fingered(position_at))
        t = max(min(t, no_later_than), -math.inf if self._had_rested else rest.t)
        return Flick(t=t, place=rest.outline, seen=seen, probability=chance, figure=self.figure.id, before=before)

    def _classify_start(self, position_at: PositionAt) -> list[Fact]:
        (rest, moves), sample = (set_off := self._set_off), self._moves[-1]
        if len(moves) < 3 and not sample.resting:
            return []
        if (knock := self._knock(position_at)) is not None:
            return knock
        chance = 0.0 if self._lay else struck_chance(rest, moves, P.sliding)
        final = sample.resting or sample.t - moves[0].t > P.window_s
        if chance > P.decided_chance or (final and chance > 0.5):
            return [self._flick(position_at, chance / 2 if self._maybe_knocked(position_at) else chance)]
        near = sample.apart(rest) < P.far_mm and set_off.watched and not self._lay and chance > 1 - P.decided_chance
        if sample.resting and near and not moves[0].handled:  # with no hand there, the ball or the table moved it
            self.state = FigureState.SLIDING
        elif sample.resting or sample.t - moves[0].t > P.carry_s:
            self.state, seen = FigureState.CARRIED, set_off.watched and is_sure(1 - chance)
            return [PickedUp(t=set_off.t, place=rest.outline, seen=seen, probability=1 - chance, figure=self.figure.id)]
        return []

    def _maybe_knocked(self, position_at: PositionAt) -> bool:
        """Return whether the ball or another figure may have set it off, with no contact seen."""
        if self._maybe_met_by(self._ball, *self._other_paths) or self._set_off.moved_away_from(self._ball):
            return True
        return not self._fingered(position_at) and self._set_off.near_a_lost_piece(self._other_paths)

    def _maybe_met_by(self, *paths: Trajectory) -> bool:
        """Return whether one of these pieces passed close as it set off, or had gone from sight heading for it."""
        set_off = self._set_off
        return any(
            set_off.pushed_by(path, COLLISIONS.near_miss_mm) is not None or set_off.in_the_way_of(path)
            for path in paths
            if path.samples
        )

    def _fingered(self, position_at: PositionAt) -> bool:
        return self._set_off.fingered(position_at(self._moves[0].t))

    def _knock(self, position_at: PositionAt) -> list[Fact] | None:
        """Return the facts of what set this figure off, if that was another figure or the ball."""
        if facts := self._run_into(position_at) or self._struck_through_the_ball(position_at):
            return facts
        rest, moves = set_off = self._set_off
        # A ball that meets a base may hide it for a moment. With no hand near, nothing else can have moved it.
        unhandled = not any(each.handled for each in moves) and moves[0].t - rest.t < COLLISIONS.behind_ball_s
        room_mm = COLLISIONS.near_miss_mm if unhandled and not self._fingered(position_at) else COLLISIONS.gap_mm
        if not (set_off.watched or unhandled) or (met_at := set_off.pushed_by(self._ball, room_mm)) is None:
            return None
        self._knocked_by_ball(met_at)
        return []

    def _knocked_by_ball(self, t: float) -> None:
        self.state, self.pushed_at = FigureState.SLIDING, t
        self.knocked_by_ball_at = t if self._set_off.slides else None

    def _struck_through_the_ball(self, position_at: PositionAt) -> list[Fact]:
        """Report a stroke on a ball that lay against this figure. It passes the blow on, and hardly moves itself."""
        set_off = self._set_off
        if (place := set_off.trapped_ball(self._ball)) is None:
            return []
        t, ball = set_off.t, outline_at(place, self._ball.samples[-1].outline)
        for number, other in self._others.items():
            moving = other is not self and other.state in (FigureState.STARTING, FigureState.SLIDING)
            if moving and set_off.came_up_to(other.path, place, set_off.rest.outline.radius + ball.radius):
                self._knocked_by_ball(t + 1e-3)
                touch = Touch(t=t, place=ball, seen=False, figure=number, struck=True, position=position_at(t))
                return [*other.struck(t, position_at), replace(touch, probability=P.decided_chance)]
        return []

    def _run_into(self, position_at: PositionAt) -> list[Fact]:
        rest, _ = set_off = self._set_off
        for number, other in self._others.items():
            free = other is not self and other.state is not FigureState.CARRIED and not other.gathers_speed
            if not free or (t := set_off.run_into_by(other.path)) is None:
                continue
            around = other.path.between(t, t)
            if other.path.nearest_approach(rest.place, t, t) < rest.outline.radius:
                continue  # no base passes through another, so the two have been taken for each other
            plain = around[-1].follows(around[0]) and set_off.pushed_by(other.path, 0.0) is not None and set_off.slides
            plain = plain and set_off.took_momentum_from(other.path)
            chance, self.state = PARAMETERS.events.sure_chance if plain else P.decided_chance, FigureState.SLIDING
            seen, figure = set_off.watched and plain and not self.set_off_at_a_hand, self.figure.id
            contact = Contact(t=t, place=rest.outline, seen=seen, probability=chance, figure=number, other=figure)
            cause = other._knock(position_at) if other.state is FigureState.STARTING and other._moves else None
            return [*(other.struck(t, position_at) if cause is None else cause), contact]
        return []

    def had_stopped(self, t: float) -> bool:
        """Return whether it was at rest then, or its last two samples before then were in one place."""
        if all(sample.resting for sample in self.path.between(t, t)):
            return True
        before = [
            sample for sample in self.path.samples[-PARAMETERS.smoothing.most_samples :] if sample.t < t - INSTANT_S / 8
        ]
        return len(before) > 1 and before[-1].apart(before[-2]) < P.least_move_mm and speed(*before[-2:]) < P.free_mm_s

    def nearly_stopped(self, t: float) -> bool:
        """Return whether it was at the very end of a slide then."""
        before = [sample for sample in self.path.between(t - 2 * INSTANT_S, t) if sample.t < t][-2:]
        return self.state is FigureState.SLIDING and len(before) > 1 and speed(*before) < 2 * P.free_mm_s

    def stood_at(self, t: float) -> TrackSample | None:
        """Return its resting sample, if it was still there just before this time."""
        rest = self._rest
        if rest is None or self.state in (FigureState.CARRIED, FigureState.ARRIVING) or self.figure.role is Role.KEEPER:
            return None
        left = self.state is not FigureState.RESTING and self._moves and self._moves[0].t < t - INSTANT_S / 4
        return None if left or self._rested_only_after(t) else rest

    def _rested_only_after(self, t: float) -> bool:
        """Return whether it was still on its way to its last stop. A turn of the ball is decided some frames late."""
        rest = self._rest
        return rest is not None and rest.t > t and self.path.between(t - INSTANT_S / 2, t)[0].moved_from(rest)
