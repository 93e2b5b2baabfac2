"""Puts the facts about every piece into one stream, in the order in which they happened."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from calibration import Table
from rules.values.copying import replace
from rules.values.facts import Contact, Crossing, Cut, Fact, Flick, Incident, NearMiss, Touch
from rules.values.position import BALL_RADIUS_MM, Figure, Outline, Position, Role
from vision.events.ball import BallContext, BallMotion
from vision.events.close_passes import ClosePass, ClosePassDetector, Piece, came_together
from vision.events.collisions import unsure_if_apart
from vision.events.cuts import CutDetector
from vision.events.figures import FigureMotion, FigureState
from vision.events.glances import glance_facts
from vision.events.occluded_motion import OccludedMotionDetector, near_misses
from vision.events.occluded_touches import OccludedTouchResolver
from vision.events.ordering import in_causal_order, unsure_if_rattled
from vision.events.swerves import SwerveDetector
from vision.events.trajectory import ApparentSize, TrackSample, Trajectory, outline_at
from vision.parameters import PARAMETERS
from vision.tracking.track import TimedDetection

P, SMOOTHING, COLLISIONS = PARAMETERS.events, PARAMETERS.smoothing, PARAMETERS.collisions
PASSES = PARAMETERS.close_passes


class TrackStatus(NamedTuple):
    """What the tracker knows of a piece in one frame, beyond its outline."""

    t: float
    handled: bool
    resting: bool
    gone: bool  # its place is in plain view, and empty
    backlog: Sequence[TimedDetection] = ()
    size: ApparentSize | None = None


class EventDetector:
    def __init__(self, table: Table) -> None:
        self._positions: deque[Position] = deque()
        self._pending: list[Fact] = []
        self._touched_at: dict[int | None, float] = {}  # by figure
        self._resolver: OccludedTouchResolver | None = None
        self._touches = deque[Touch](maxlen=4)  # the last that were reported
        self._repeated_at, self._interval_s = -math.inf, math.inf
        self.use(table)

    def use(self, table: Table) -> None:
        """Start afresh on a table, forgetting every earlier place."""
        self._table, self.ball, self._cuts = table, BallMotion(table), CutDetector(table.pitch)
        self._figures: dict[int, FigureMotion] = {}
        self._unsettled: set[FigureMotion] = set()  # those that are starting, or that the ball has knocked
        self._occluded, self._swerves = OccludedMotionDetector(), SwerveDetector()
        self._ball_path, self._passes = Trajectory(), ClosePassDetector()

    def set_pose(self, table: Table) -> None:
        self._table = table
        self.ball.lines.set_pose(table)

    def repeated(self, t: float) -> None:
        """Note a repeated frame, which means that the times of the frames round it are only roughly right."""
        self._repeated_at = t

    def cut(self, t: float) -> None:
        """Report a cut at this time, and start afresh, since later frames do not follow from earlier ones."""
        self._pending = [fact for fact in self._pending if fact.t <= t]
        ball = self._position_at(t).ball
        self._pending.append(Cut(t=t, place=ball.outline if ball else Outline(0.0, 0.0, BALL_RADIUS_MM), seen=False))
        self._resolver = None
        self.use(self._table)

    def update(
        self, position: Position, ball: TrackStatus | None, status_of: Callable[[int], TrackStatus]
    ) -> list[Fact]:
        """Take one frame's position, and return the facts that are now settled, in order of time."""
        t, already_pending = position.t, len(self._pending)
        self._remember(position)
        ball_samples = (
            self._samples(position.ball.outline, ball, self._ball_path)
            if position.ball and position.ball.seen and ball
            else None
        )
        for sample in ball_samples or ():
            self._ball_path.add(sample)
            self._cuts.observe(None, self._ball_path)
            self._note_movement(None, self._ball_path)
            self._occluded.observe(None, self._ball_path, free=not self.ball.carried)
        for figure in position.figures:
            motion = self._figures.get(figure.id)
            if figure.seen and not (motion and motion.figure is figure and motion.path.prolong_rest(t)):
                self._follow(figure, status_of(figure.id))
        if (cut_at := self._cuts.cut_at(t)) is not None:
            self.cut(cut_at)
            return []
        if len(self._figures) > len(position.figures):
            self._note_absences(position)
        for lost in self._occluded.facts(position, self._interval_s):
            self._pending += [*near_misses(lost, self._figures), lost]
        around = BallContext(self._table, self._figures, self._position_at)
        if any(position.ball is None or rival != position.ball.outline for rival in position.rival_balls):
            self.ball = BallMotion(self._table)
        elif ball_samples is None:
            self._queue(self.ball.unseen(t, bool(ball and ball.handled), not ball or ball.gone, around), position)
        for sample in ball_samples or ():
            self._queue(self.ball.observe(sample, around), position)
        undecided = min(t - P.lag_s, self.ball.undecided_from, self._cuts.undecided_from, self._settle_figures(t))
        undecided = min(undecided, self._settle_passes(t, already_pending))
        if self._resolver:
            resolve = self._resolver.resolve(position, self._figures, self._position_at)
            if resolve is None:
                return self._with_unaccounted(self._release(self._resolver.touch.t - P.longest_hold_s), status_of)
            self._pending, self._resolver = self._pending + resolve, None
        return self._with_unaccounted(self._release(max(undecided, t - P.longest_hold_s)), status_of)

    def exchange_ball(self) -> None:
        self._pending += self.ball.exchanged()
        self._ball_path.samples.clear()

    def finish(self) -> list[Fact]:
        """Return the facts that were still waiting when the source ended."""
        if self._resolver:
            self._pending, self._resolver = [*self._pending, self._resolver.touch], None
        return self._release(math.inf)

    def _remember(self, position: Position) -> None:
        positions = self._positions
        if positions:
            interval_s = position.t - positions[-1].t
            if interval_s > max(PARAMETERS.lines.frame_gap_s, 1.5 * self._interval_s):
                self.ball.lines.gap_ended = position.t - P.row_slack_s
            self._interval_s = min(interval_s, 1.1 * self._interval_s) or self._interval_s
        positions.append(position)
        while positions[0].t < position.t - P.kept_s:
            positions.popleft()

    def _position_at(self, t: float) -> Position:
        return next((each for each in reversed(self._positions) if each.t <= t + P.row_slack_s), self._positions[0])

    def _samples(self, outline: Outline, status: TrackStatus, path: Trajectory) -> list[TrackSample]:
        """Return the samples that a trajectory does not have yet. A slow piece is not measured in every frame."""
        padded = status.t - self._repeated_at < SMOOTHING.padded_s
        timing_s = SMOOTHING.padded_timing_sigma_s if padded else SMOOTHING.timing_sigma_s
        samples = [
            TrackSample(
                t + each.delay_s,
                outline_at(complex(*each.place), outline, max(each.sigma, outline.sigma)),
                hand,
                False,
                timing_s,
            )
            for t, each, hand in status.backlog
        ]
        samples.append(TrackSample(status.t, outline, status.handled, status.resting, timing_s, status.size))
        return [sample for sample in samples if not path.samples or sample.t > path.samples[-1].t]

    def _follow(self, figure: Figure, status: TrackStatus) -> None:
        motion = self._figures.get(figure.id)
        if motion is None:
            motion = self._figures[figure.id] = FigureMotion(
                figure, status.resting, self._table.pitch, self._figures, self._ball_path
            )
        for sample in self._samples(figure.outline, status, motion.path):
            self._pending += motion.observe(figure, sample, self._position_at)
            self._cuts.observe(figure.id, motion.path)
            self._note_movement(figure.id, motion.path)
            self._occluded.observe(figure.id, motion.path, free=motion.state is FigureState.SLIDING)
            if start := motion.slide_start:
                for sample in self._swerves.swerves(figure.id, start, motion.path):
                    self._note_swerve(figure.id, sample)
        if motion.state is FigureState.STARTING or motion.knocked_by_ball_at is not None:
            self._unsettled.add(motion)

    def _queue(self, facts: list[Fact], position: Position) -> None:
        for fact in facts:
            if isinstance(fact, Touch) and fact.figure is None and fact.struck and self._resolver is None:
                self._resolver = OccludedTouchResolver(fact, position, self._ball_path.samples[-1].outline)
            else:
                self._pending.append(fact)
            if isinstance(fact, Touch) and not (fact.figure is None and fact.struck and fact.seen):
                self._touched_at[fact.figure] = fact.t

    def _settle_figures(self, t: float) -> float:
        """Settle what has waited long enough, and give the time after which a figure may yet have a fact."""
        undecided = math.inf
        for motion in sorted(self._unsettled, key=lambda each: each.figure.id):
            if motion.state is FigureState.STARTING and t - motion.path.samples[-1].t > SMOOTHING.watched_s:
                self._pending += motion.lost(self._position_at)
            elif motion.state is FigureState.STARTING:
                undecided = min(undecided, motion.undecided_from)
                continue
            elif (knocked_at := motion.knocked_by_ball_at) is not None and not self._note_glance(motion, knocked_at, t):
                undecided = min(undecided, knocked_at - P.row_slack_s)
                continue
            self._unsettled.remove(motion)
        return undecided

    def _note_glance(self, motion: FigureMotion, at: float, now: float) -> bool:
        """Report a touch for a base that the ball moved without visibly turning. Return False while the ball's own path
        may yet show it.
        """
        number, same_s = motion.figure.id, COLLISIONS.same_glance_s
        if min(self.ball.undecided_from, now) < at + same_s / 2 and now - at < P.longest_hold_s:
            return False
        motion.knocked_by_ball_at = None
        if all(abs(at - self._touched_at.get(who, -math.inf)) > same_s for who in (number, None)):
            self._pending += glance_facts(motion, at, self._ball_path, self._figures.values(), self._position_at)
        return True

    def _free_paths(self) -> dict[Piece, Trajectory]:
        """Return the trajectories of the pieces that have round outlines and are in no hand."""
        paths: dict[Piece, Trajectory] = {
            number: motion.path
            for number, motion in self._figures.items()
            if motion.state is not FigureState.CARRIED
            and motion.figure.role is not Role.KEEPER
            and not (motion.figure.lying or motion.figure.parked)
        }
        return paths if self.ball.carried or not self._ball_path.samples else paths | {None: self._ball_path}

    def _note_movement(self, piece: Piece, path: Trajectory) -> None:
        *_, before, last = path.samples[0], *path.samples[-2:]
        if not last.resting and last.follows(before) and last.apart(before) > last.outline.sigma:
            paths = self._free_paths()
            if piece in paths:
                self._passes.moved(piece, paths)

    def _note_swerve(self, number: int, sample: TrackSample) -> None:
        """Report a near miss with the nearest figure, if a slide changed course and no known contact explains that."""
        paths: dict[Piece, Trajectory] = {n: each.path for n, each in self._figures.items() if n != number}
        paths |= {None: self._ball_path}
        gaps = {n: abs(path.place_at(sample.t) - sample.place) for n, path in paths.items() if path.samples}
        other = min(gaps, key=gaps.__getitem__, default=None)
        explained = self._passes.touched_lately(frozenset((number, other)), sample.t)
        if other is not None and not explained and gaps[other] < PARAMETERS.handling.far_mm:
            place, chance = paths[other].samples[-1].outline, PASSES.suggested_chance
            self._pending.append(
                NearMiss(t=sample.t, place=place, seen=False, probability=chance, figure=number, other=other)
            )

    def _settle_passes(self, t: float, already_pending: int) -> float:
        """Report the close passes that are decided, and return the time after which one may yet have a fact."""
        for fact in self._pending[already_pending:]:
            if isinstance(fact, Touch | Contact):
                self._passes.mark_touched(fact.figure, fact.other if isinstance(fact, Contact) else None, fact.t)
            elif isinstance(fact, Flick):
                self._passes.mark_flicked(fact.figure, fact.t, self._free_paths())
        if self._passes.undecided_from < t:
            fallen = {number for number, motion in self._figures.items() if motion.figure.lying}
            paths = self._free_paths() | {number: self._figures[number].path for number in fallen}
            settled = self._passes.settled(t, paths, fallen)
            passes = (each for each in settled if not self._in_a_hand(each.mover, each.t))
            for fact in [self._as_fact(each, paths) for each in passes]:
                met = (fact.figure, fact.other) if isinstance(fact, Contact) else ()
                flicks = [each for n in met for each in self._figures[n].collided(fact.t, self._position_at)]
                self._pending += [*flicks, fact]
        return self._passes.undecided_from

    def _in_a_hand(self, piece: Piece, t: float) -> bool:
        """Return whether a figure may have been carried over the other piece, with no flick found."""
        if piece is None or (motion := self._figures[piece]).state is FigureState.SLIDING:
            return False
        around = motion.path.between(t - SMOOTHING.watched_s, t + SMOOTHING.watched_s)
        return motion.gathers_speed or all(sample.handled for sample in around)

    def _as_fact(self, found: ClosePass, paths: Mapping[Piece, Trajectory]) -> Fact:
        t, mover, other, chance, _ = found
        figure, other = (other, None) if mover is None else (mover, other)
        assert figure is not None
        place = outline_at(paths[other].place_at(t), paths[other].samples[-1].outline)
        if chance < (PASSES.likely_touch_chance if other is None else PASSES.likely_contact_chance):
            return NearMiss(t=t, place=place, seen=False, probability=chance, figure=figure, other=other)
        chance = min(chance, PARAMETERS.handling.decided_chance)
        if other is not None:
            return Contact(t=t, place=place, seen=False, probability=chance, figure=figure, other=other)
        nudged = mover is None and self._figures[figure].stood_at(t) is not None
        struck, position = paths[figure].travel(t - COLLISIONS.same_touch_s, t) > 0 and not nudged, self._position_at(t)
        return Touch(t=t, place=place, seen=False, probability=chance, figure=figure, struck=struck, position=position)

    def _note_absences(self, position: Position) -> None:
        for number in sorted(self._figures.keys() - {figure.id for figure in position.figures}):
            absent_s = position.t - self._figures[number].path.samples[-1].t
            if absent_s > P.vanished_s:
                self._pending += self._figures[number].vanished(position.t - P.lag_s)
            if absent_s > PARAMETERS.tracking.forget_s:
                del self._figures[number]

    def _with_unaccounted(self, facts: list[Fact], status_of: Callable[[int], TrackStatus]) -> list[Fact]:
        """Add to each incident the figures whose part in it may yet be reported, since a call cannot wait for them."""
        for n, fact in enumerate(facts):
            if isinstance(fact, Incident):
                known = {each.id: each for each in self._positions[-1].figures}
                gone = {k for k in self._figures if k not in known or (not known[k].seen and status_of(k).gone)}
                figures = {k for k, motion in self._figures.items() if motion.unaccounted(fact.t, k in gone)}
                if isinstance(fact, Crossing):  # a lifted ball seems to cross early
                    later = [each for each in (*facts[n:], *self._pending) if each.t < fact.t + P.lag_s]
                    figures |= {each.figure for each in later if isinstance(each, Contact | Touch) and each.figure}
                    figures |= {each.other for each in later if isinstance(each, Contact)}
                    figures |= self._sliding_at_the_ball(fact.t)
                facts[n] = replace(fact, unaccounted=tuple(sorted(figures)))
        return facts

    def _sliding_at_the_ball(self, t: float) -> set[int]:
        """Return the sliding figures that the ball had just come against, with no touch reported."""
        start, ball = t - SMOOTHING.watched_s, self._ball_path
        reported = {touch.figure for touch in self._touches if start - PASSES.longest_s < touch.t < t}
        sliding = ((n, each.path) for n, each in self._figures.items() if each.path.travel(start, t))
        return {n for n, path in sliding if n not in reported and came_together(path, ball, start, t)}

    def _reconsidered(self, fact: Fact, up_to: float) -> list[Fact]:
        """Replace a flick that is due with a knock, if the figure that gave it has been found only since."""
        if not isinstance(fact, Flick) or fact.t > up_to or fact.figure not in self._figures:
            return [fact]
        knock = self._figures[fact.figure].knocked_after_all(fact, self._position_at)
        if not knock:
            return [fact]
        *causes, contact = knock
        assert isinstance(contact, Contact)
        if self._passes.touched_lately(frozenset((contact.figure, contact.other)), contact.t):
            return causes
        self._passes.mark_touched(contact.figure, contact.other, contact.t)
        return knock

    def _release(self, up_to: float) -> list[Fact]:
        if not self._pending:
            return []
        if any(isinstance(fact, Flick) and fact.t <= up_to for fact in self._pending):
            self._pending = [each for fact in self._pending for each in self._reconsidered(fact, up_to)]
        if any(isinstance(fact, Touch | Contact) and fact.t <= up_to for fact in self._pending):
            self._pending = in_causal_order(self._pending, self._touches, self._ball_path, self._figures)
        due = sorted((fact for fact in self._pending if fact.t <= up_to), key=lambda fact: fact.t)
        self._pending = [fact for fact in self._pending if fact.t > up_to]
        for n, fact in enumerate(due):
            if isinstance(fact, Touch):
                touch = unsure_if_rattled(fact, self._touches[-1]) if self._touches else fact
                due[n] = unsure_if_apart(touch, self._ball_path)
                self._touches.append(fact)
        return due
