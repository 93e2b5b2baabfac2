"""Turns tracks into a position: the ball in play, goalkeepers and spares, and how sure each place is."""

from __future__ import annotations

import math
from collections.abc import Sequence

from calibration import Table
from rules.values.pitch import GOAL_DEPTH_MM, GOAL_WIDTH_MM, End
from rules.values.position import FIELD_FIGURES, Ball, BlindSpot, Figure, Outline, Position, Role, Team
from vision.outline import AIM_HEIGHTS_MM, BALL, KEEPER, LYING, STANDING, ball_radius
from vision.teams import Kits, Membership, Squad, Teams, learn_teams
from vision.track import Track, chance_of

LIKELY = 0.5
RIVAL_BALL_CHANCE = 0.85
LINGER_S = 0.35  # a piece that is gone from a place in plain view is remembered there this long
RELEARN_S = 1.0
KEEPER_REACH_MM, MOUTH_REACH_MM = 130.0, 70.0  # from the middle of the goal line: at most, and as a rule
KEEPERISH = 0.01  # the chance of being a goalkeeper that a plain figure never reaches
BALL_SIZE_SIGMA_MM = 0.05  # of the radius of a match ball
LYING_SIGMA_MM = 4.0  # where a fallen figure counts is only known once it is raised
DOUBT_MM = 5.0  # half the side of the blind spot round something that may be a piece
# The network's sigmas fit the generator's pictures. Any other kind of picture is a little harder for it.
STRANGENESS = 1.25


class Lineup:
    def __init__(self, kits: Kits) -> None:
        self._kits = kits
        self.teams: Teams | None = None
        self.ball: Track | None = None
        self._learnt_at = -math.inf
        self._members: dict[Track, Membership] = {}
        self._sorted_for: object = None
        self._editions: list[tuple[Track, int]] = []
        self._position = Position(0.0, None, ())
        self._figures: dict[Track, tuple[object, Figure]] = {}

    def position(self, t: float, table: Table, tracks: Sequence[Track], blind_spots: Sequence[BlindSpot]) -> Position:
        present = [k for k in tracks if k.confirmed and (k.missing_since is None or t - k.missing_since < LINGER_S)]
        editions = [(track, track.edition) for track in present]
        if editions != self._editions:
            self._editions, self._position = editions, self._line_up(t, table, present)
        known = self._position
        doubts = (*blind_spots, *known.blind_spots)
        return Position(t, known.ball, known.figures, doubts, known.spare_balls, known.rival_balls)

    def forget_sizes(self) -> None:
        self._learnt_at = -math.inf

    def _line_up(self, t: float, table: Table, present: list[Track]) -> Position:
        keepers = _keepers(table, [track for track in present if track.kind == KEEPER])
        others = [track for track in present if track.kind != BALL and track not in keepers.values()]
        empty = [end for end in End if end not in keepers]
        self._sort(t, table, others, empty)
        if empty:  # there is nearly always a goalkeeper, so a stranger in an empty goal mouth is taken for it
            strangers = [track for track in others if not (self._members[track].team and self._members[track].sure)]
            keepers |= _keepers(
                table, [k for k in strangers if _in_mouth(table, k, empty) and k.chances[KEEPER] > KEEPERISH]
            )
        figures = [
            Figure(k.id, None, _outline(table, k), Role.KEEPER, seen=k.seen, keeps=end) for end, k in keepers.items()
        ]
        counted = dict.fromkeys(Team, 0)
        doubts = []
        for track in sorted(others, key=lambda track: (not self._members[track].sure, not track.seen, -track.chance)):
            member = self._members[track]
            if track in keepers.values():
                continue
            if member.team and counted[member.team] < FIELD_FIGURES and (member.sure or track.chance > LIKELY):
                counted[member.team] += 1
                figures.append(self._field_figure(table, track, member))
            elif spare := _spare(table, track, member):
                figures.append(spare)
            elif track.seen and _beyond_lines(table, track) < track.best.radius:
                x, y = track.place.tolist()
                doubts.append(BlindSpot(x - DOUBT_MM, x + DOUBT_MM, y - DOUBT_MM, y + DOUBT_MM))
        ball, spares, rivals = self._balls(table, [track for track in present if track.kind == BALL])
        return Position(t, ball, tuple(sorted(figures, key=lambda f: f.id)), tuple(doubts), spares, rivals)

    def _sort(self, t: float, table: Table, figures: list[Track], empty_goals: list[End]) -> None:
        outside = [
            _beyond_lines(table, k) > k.best.radius
            or (_in_mouth(table, k, empty_goals) and k.chances[KEEPER] > KEEPERISH)
            for k in figures
        ]
        if t - self._learnt_at >= RELEARN_S or not self.teams or not self.teams.squads:
            teachers = [k for k, out in zip(figures, outside, strict=True) if not out and _figure_chance(k) > LIKELY]
            self.teams, self._learnt_at = learn_teams(teachers, self._kits, self.teams), t
            self._figures = {}
        state = (self.teams, [(track, track.seen, track.resting) for track in figures], outside)
        if state != self._sorted_for:
            self._members = dict(zip(figures, self.teams.sort(figures, outside), strict=True))
            self._sorted_for = state

    def _field_figure(self, table: Table, track: Track, member: Membership) -> Figure:
        assert self.teams and member.team
        state, cached = (track.edition, member.team, member.sure), self._figures.get(track)
        if cached is None or cached[0] != state:
            outline = _outline(table, track, self.teams.squads[member.team])
            lying = bool(track.chances[LYING] > track.chances[STANDING])
            figure = Figure(track.id, member.team, outline, lying=lying, seen=track.seen, team_sure=member.sure)
            cached = self._figures[track] = state, figure
        return cached[1]

    def _balls(self, table: Table, balls: list[Track]) -> tuple[Ball | None, tuple[Outline, ...], tuple[Outline, ...]]:
        """The ball in play, those parked on the surround, and those that cannot be told from it."""
        balls = [track for track in balls if track.chances[BALL] > LIKELY]
        in_play = [track for track in balls if track.seen and _ball_in_play(table, track)]
        surest = max(in_play, key=lambda track: track.chances[BALL], default=None)
        rivals: list[Track] = []
        if self.ball is None and not in_play and balls:
            # With no history, a ball that has just gone out cannot be told from a parked one.
            self.ball, *rivals = sorted(balls, key=lambda track: _beyond_lines(table, track))
        elif (
            surest
            and self.ball not in in_play
            and (self.ball not in balls or not _ball_in_play(table, self.ball) or surest.resting)
        ):
            self.ball = surest
        if self.ball not in balls:
            return None, tuple(_outline(table, track) for track in balls if track.seen), ()
        assert self.ball
        rivals += [track for track in in_play if track is not self.ball and track.chances[BALL] > RIVAL_BALL_CHANCE]
        spares = [track for track in balls if track.seen and track not in (self.ball, *rivals, *in_play)]
        outlines = [tuple(_outline(table, track) for track in group) for group in (spares, rivals)]
        return Ball(_outline(table, self.ball), self.ball.seen), outlines[0], outlines[1]


def _figure_chance(track: Track) -> float:
    return chance_of(track.chances, STANDING)


def _beyond_lines(table: Table, track: Track) -> float:
    x, y = track.place.tolist()
    return float(max(abs(x) - table.pitch.length_mm / 2, abs(y) - table.pitch.width_mm / 2))


def _ball_in_play(table: Table, track: Track) -> bool:
    """On the playing area or in a goal, where nobody parks one."""
    beyond = _beyond_lines(table, track)
    return beyond < track.best.radius + 1 or (abs(track.place[1]) < GOAL_WIDTH_MM / 2 and beyond < GOAL_DEPTH_MM)


def _in_mouth(table: Table, track: Track, ends: Sequence[End]) -> bool:
    x, y = track.place.tolist()
    return any(math.hypot(x - end * table.pitch.length_mm / 2, y) < MOUTH_REACH_MM for end in ends)


def _keepers(table: Table, tracks: Sequence[Track]) -> dict[End, Track]:
    keepers = {}
    for end in End:
        near = [k for k in tracks if math.dist(k.place, (end * table.pitch.length_mm / 2, 0)) < KEEPER_REACH_MM]
        if near := [track for track in near if track.chance > LIKELY]:
            keepers[end] = max(near, key=lambda track: (track.seen, track.chances[KEEPER]))
    return keepers


def _spare(table: Table, track: Track, member: Membership) -> Figure | None:
    """A figure in neither team's colours. Beside a touchline it is only a spectator or a flag."""
    parked = _beyond_lines(table, track) > track.best.radius
    behind_goal_line = abs(track.place[0]) > table.pitch.length_mm / 2
    if _figure_chance(track) < LIKELY or (parked and not behind_goal_line) or (member.team and not parked):
        return None
    keeps = End.RIGHT if track.first_place[0] > 0 else End.LEFT
    outline, lying = _outline(table, track), track.kind == LYING
    return Figure(track.id, None, outline, Role.SPARE, lying, track.seen, keeps=keeps, parked=parked)


def _outline(table: Table, track: Track, squad: Squad | None = None) -> Outline:
    best, kind = track.best, track.kind
    (x, y), (camera_x, camera_y, camera_z) = track.place.tolist(), table.camera.position_mm
    lean_x, lean_y = (x - camera_x) / camera_z, (y - camera_y) / camera_z
    radius, radius_sigma = best.radius, best.radius_sigma
    if kind == BALL:
        radius = ball_radius(radius, radius_sigma)
        radius_sigma = BALL_SIZE_SIGMA_MM if radius != best.radius else radius_sigma
    elif squad:
        radius, radius_sigma = squad.radius, squad.radius_sigma
        if kind == STANDING:  # ten bases measure the rim's height better than one does
            taller = best.rim_height - squad.rim_height
            x, y = x + taller * lean_x, y + taller * lean_y
    sigma = math.hypot(
        STRANGENESS * math.hypot(track.sigma, radius_sigma),
        table.place_sigma_mm,
        table.height_sigma * AIM_HEIGHTS_MM[kind] * math.hypot(lean_x, lean_y),
        LYING_SIGMA_MM if kind == LYING else 0.0,
    )
    return Outline(x, y, radius, sigma)
