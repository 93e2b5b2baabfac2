"""Says what each track is: the ball in play, a team's figure, a goalkeeper, a spare, or clutter."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from rules.values.pitch import End, Pitch
from rules.values.position import BALL_RADIUS_MM, FIELD_FIGURES, Team
from vision.identity.teams import Kits, TeamLabel, TeamModel, learn_teams
from vision.identity.verification import Verification
from vision.tracking.track import Track
from vision.values.appearance import Squad, tint
from vision.values.detection import BALL, KEEPER, LYING, PLAIN_CHANCE, STANDING, chance_of

LIKELY, UNLIKELY = 0.5, 0.25
VAGUE_SIGMAS = 2.2  # times that of the other bases, for something that has never plainly been one
FIGURE_CHANCE, CERTAIN = 0.6, 0.998
TEACHES = 0.995  # kits are learnt from figures as sure as this, or a row of letters could pass for a team
TRAVELLED_MM = 15.0
AT_POST_MM, IN_NET_MM = 8.0, 30.0
KNOWN_SCALE = 0.02  # with the scale less sure than this, a size says nothing
OTHER_SIZE_MM = 1.5  # in radius: more than a network errs by, within one team
SAME_COLOUR = 0.25  # see `tint`
KEEPER_REACH_MM, MOUTH_REACH_MM = 130.0, 70.0  # from the middle of the goal line: at most, and as a rule


class Traits(NamedTuple):
    """All that a role depends on, colour apart. They seldom change, so roles are seldom worked out again."""

    kind: int
    seen: bool
    resting: bool
    likely: bool  # to be a piece
    likely_kind: bool  # to be a ball, or a figure, as the case may be
    end: End
    outside: bool  # wholly beyond the lines
    behind_goal_line: bool
    in_goal: bool
    near_goal: bool
    keeperish: bool  # in the goal mouth, and not plainly a figure
    in_the_frame: bool  # at a post or deep in the net, and has never moved: more likely part of the goal
    plain_ball: bool
    plain_figure: bool  # and standing still on the playing area, in full view

    @classmethod
    def of(cls, track: Track, pitch: Pitch) -> Traits:
        (x, y), radius, probabilities = track.place, track.best.radius, track.probabilities
        behind, beyond = abs(x) - pitch.length_mm / 2, beyond_lines(track, pitch)
        from_goal, figure = math.hypot(behind, y), track.proven in (STANDING, LYING)
        likely_figure = chance_of(probabilities, STANDING) > FIGURE_CHANCE or (figure and track.chance > UNLIKELY)
        likely_ball = probabilities[BALL] > LIKELY and track.was_credible_ball
        return cls(
            track.kind,
            track.seen,
            track.resting,
            likely=track.chance > LIKELY,
            likely_kind=likely_ball if track.kind == BALL else likely_figure,
            end=End.RIGHT if x > 0 else End.LEFT,
            outside=beyond > radius + (track.kind == BALL),
            behind_goal_line=behind > 0,
            in_goal=pitch.goal_near(x).inside_posts(y) > 0 and 0 < behind < pitch.goal_near(x).deepest_mm,
            near_goal=from_goal < KEEPER_REACH_MM,
            keeperish=from_goal < MOUTH_REACH_MM and not (figure and _no_keeper(track)),
            in_the_frame=not _travelled(track)
            and (math.hypot(behind, pitch.goal_near(x).inside_posts(y)) < AT_POST_MM or behind > IN_NET_MM),
            plain_ball=track.proven == BALL and track.resting,
            plain_figure=track.seen
            and track.resting
            and beyond < -radius
            and track.best.plain
            and track.kind == STANDING,
        )

    @property
    def in_play(self) -> bool:
        """Of a ball: on the playing area or in a goal, where nobody parks one."""
        return self.in_goal or not self.outside


Present = Mapping[Track, Traits]


@dataclass
class Roles:
    keepers: dict[Track, End] = field(default_factory=dict)
    figures: dict[Track, TeamLabel] = field(default_factory=dict)
    spares: list[Track] = field(default_factory=list)
    doubts: list[Track] = field(default_factory=list)  # on the pitch, and perhaps pieces
    ball: Track | None = None
    spare_balls: list[Track] = field(default_factory=list)
    rival_balls: list[Track] = field(default_factory=list)  # with the ball itself, if it may be a base


class RoleAssigner:
    def __init__(self, kits: Kits) -> None:
        self._kits = kits
        self.teams: TeamModel | None = None
        self.ball: Track | None = None  # the ball in play, even while it is lost
        self._members: dict[Track, TeamLabel] = {}
        self._sorted_for: object = None
        self._borne_out: set[Track] = set()  # by the second opinion
        self._present: set[Track] = set()
        self._other_kit: tuple[object, set[Track]] = None, set()  # for these teams and objections
        self._came_on = WeakSet[Track]()  # spares that have been seen to wait behind a goal line
        self.left_in_goal = WeakSet[Track]()

    @property
    def measured_kits(self) -> Kits:
        return Kits.of(self.teams) if self.teams else self._kits

    def name_teams(self, swapped: bool) -> None:
        """A person's word replaces any colours given. From now on each team keeps the name that it had."""
        assert self.teams
        squads = {team.opponent if swapped else team: squad for team, squad in self.teams.squads.items()}
        self.teams, self._kits = TeamModel(squads, self.teams.spread, as_named=True), Kits()

    def assign(self, present: Present, pitch: Pitch, relearn: bool, objections: Verification) -> Roles:
        phantoms = [track for track in present if track in objections.phantoms]
        if relearn or present.keys() != self._present:
            self._present, self._borne_out = set(present), objections.borne_out(present)
        present = {track: traits for track, traits in present.items() if track not in phantoms}
        roles = Roles(keepers=_keepers({k: v for k, v in present.items() if v.kind == KEEPER and not v.in_the_frame}))
        self._assign_figures(
            roles, {k: v for k, v in present.items() if v.kind != BALL and k not in roles.keepers}, relearn
        )
        self._assign_balls(roles, {k: v for k, v in present.items() if v.kind == BALL and v.likely_kind}, pitch)
        roles.doubts += [*phantoms, *(k for k, v in present.items() if _vague_ball(v))]
        self._heed(roles, objections, pitch)
        return roles

    def _heed(self, roles: Roles, objections: Verification, pitch: Pitch) -> None:
        """Makes doubtful whatever the plain pixels do not bear out."""
        teams = {track: member.team for track, member in roles.figures.items() if member.team}
        if self._other_kit[0] != (teams, objections):
            self._other_kit = (dict(teams), objections), objections.other_kit(teams)
        doubted = self._other_kit[1]
        sure = [team for track, team in teams.items() if roles.figures[track].sure and track not in doubted]
        for track in doubted:
            if self.teams and abs(track.best.radius - self.teams.squads[teams[track]].radius) > OTHER_SIZE_MM:
                roles.doubts.append(track)
                del roles.figures[track], teams[track]
            elif sure.count(teams[track].opponent) < FIELD_FIGURES:
                roles.figures[track] = TeamLabel(teams[track], sure=False)
        for track in objections.at_hands - self._borne_out:  # a fingertip is as round as a base
            if track in teams and track.proven is None and track.kind == STANDING and not _travelled(track):
                roles.doubts.append(track)
                del roles.figures[track], teams[track]
        # A piece that has travelled has been seen from many sides, and still taken for the ball.
        ball = roles.ball
        if ball is None or self.teams is None or _travelled(ball):
            return
        proven = [team for track, team in teams.items() if track.proven is not None]
        for team in (team for team in self.teams.squads if proven.count(team) < FIELD_FIGURES):
            squad, figures = self.teams.squads[team], [track for track in teams if teams[track] is team]
            if pitch.scale_sigma < KNOWN_SCALE and _is_a_base_of(ball, squad):
                roles.ball = None
            elif objections.passes_for_one_of(ball, figures, _is_wider(ball, squad)):
                roles.rival_balls.append(ball)
        roles.doubts += [ball] * (roles.ball is None or ball in roles.rival_balls)

    def _assign_figures(self, roles: Roles, figures: Present, relearn: bool) -> None:
        # There is nearly always a goalkeeper, so a stranger in an empty goal mouth is taken for it.
        stand_ins = _keepers(
            {
                k: v
                for k, v in figures.items()
                if v.keeperish and not v.in_the_frame and v.end not in roles.keepers.values()
            }
        )
        roles.keepers |= stand_ins
        roles.doubts += stand_ins  # which counts only while a defender is missing
        netting = [
            k for k, v in figures.items() if v.in_the_frame and (v.in_goal or not v.outside) and k.proven is None
        ]
        others = {k: v for k, v in figures.items() if k not in stand_ins and k not in netting}
        sigmas = [k.sigma for k in others if k.proven == STANDING]
        vague_mm = VAGUE_SIGMAS * median(sigmas) if sigmas else math.inf
        vague = [k for k in others if k.kind == STANDING and k.proven is None and k.sigma > vague_mm]
        vague = [
            k for k in vague if chance_of(k.probabilities, STANDING) < CERTAIN
        ]  # far ones are blurred, yet plain enough
        figures = {k: v for k, v in others.items() if v.likely_kind and k not in vague}
        roles.doubts += [k for k, v in others.items() if v.seen and not (k in figures or v.outside or v.keeperish)]
        members = self._sort(figures, [traits.outside for traits in figures.values()], relearn)
        counted = dict.fromkeys(Team, 0)

        def surest_first(track: Track) -> tuple[float, ...]:
            member, outside = members[track], figures[track].outside  # as a parked spare is
            return not member.team, not member.sure, outside, not track.seen, -chance_of(track.probabilities, STANDING)

        for track in sorted(figures, key=surest_first):
            member, traits, shorter = members[track], figures[track], min(counted, key=counted.__getitem__)
            # A stranger that did not come on from beyond the lines may be a missing figure whose colours were misread.
            missing = counted[shorter] < FIELD_FIGURES and self.teams and shorter in self.teams.squads
            if missing and not (member.team or traits.outside or track in self._came_on) and track.proven == STANDING:
                member = TeamLabel(shorter, sure=False)
            # An eleventh is more often clutter than an offence, so it must be beyond doubt.
            room = member.team and (counted[member.team] < FIELD_FIGURES or (member.sure and traits.plain_figure))
            unproven = (
                track.proven is None if member.odd else traits.keeperish and track.kind == LYING and not member.sure
            )
            unproven |= self._may_be_print(track, traits)
            if member.team and room and not unproven:
                counted[member.team] += 1
                roles.figures[track] = member
            # Beside a touchline, a figure in neither team's colours is only a spectator or a flag.
            elif traits.behind_goal_line if traits.outside else not member.team and track.proven == STANDING:
                roles.spares.append(track)
                self._came_on |= {track} if traits.outside else set()
            elif traits.seen and not traits.outside:
                roles.doubts.append(track)

    def _may_be_print(self, track: Track, traits: Traits) -> bool:
        """Whether it has never moved, and neither opinion is sure of it. Beyond the lines, where most print is, both
        must be.
        """
        if track.proven is not None or _travelled(track):
            return False
        opinions = chance_of(track.probabilities, STANDING) > PLAIN_CHANCE, track in self._borne_out
        return not all(opinions) if traits.outside else track.kind == STANDING and not any(opinions)

    def _sort(self, figures: Present, outside: list[bool], relearn: bool) -> dict[Track, TeamLabel]:
        if relearn or not self.teams or not self.teams.squads:
            teachers = [k for k, out in zip(figures, outside, strict=True) if not out]
            surest = [k for k in teachers if chance_of(k.probabilities, STANDING) > TEACHES]
            self.teams = learn_teams(surest if 2 * len(surest) > len(teachers) else teachers, self._kits, self.teams)
        # With every figure sure of its team, nothing but a new one can change the answer.
        settled = all(
            member.sure and member.team
            for k, member in self._members.items()
            if k in figures and not figures[k].outside
        )
        state = (self.teams, [(k, settled or (traits.seen, traits.resting)) for k, traits in figures.items()], outside)
        if state != self._sorted_for:
            self._members = dict(zip(figures, self.teams.sort([*figures], outside), strict=True))
            self._sorted_for = state
        return self._members

    def _assign_balls(self, roles: Roles, balls: Present, pitch: Pitch) -> None:
        self._note_left_in_goal(balls)
        in_play = [k for k, traits in balls.items() if traits.seen and traits.in_play and k not in self.left_in_goal]
        surest = max(in_play, key=lambda track: track.probabilities[BALL], default=None)
        if self.ball is None and not in_play and balls:
            # With no history, a ball that has just gone out cannot be told from a parked one.
            self.ball, *roles.rival_balls = sorted(balls, key=lambda track: beyond_lines(track, pitch))
        elif surest and self.ball not in in_play:
            hidden_in_play = any(track is self.ball and traits.in_play for track, traits in balls.items())
            self.ball = surest if surest.resting or not hidden_in_play else self.ball
        if self.ball in balls:
            roles.ball = self.ball
            roles.rival_balls += [track for track in in_play if track is not self.ball and balls[track].plain_ball]
        roles.doubts += [k for k in in_play if k is not self.ball]  # or they are bases
        named = (roles.ball, *roles.rival_balls, *in_play)
        roles.spare_balls = [track for track in balls if track.seen and track not in named]

    def _note_left_in_goal(self, balls: Present) -> None:
        """Once a ball is set on the pitch, one that lies in a goal is an old one, or only the weave of the net."""
        self.left_in_goal -= {k for k, v in balls.items() if not v.outside}
        if self.ball and any(v.seen and v.plain_ball and not v.outside for v in balls.values()):
            self.left_in_goal |= {k for k, v in balls.items() if v.in_goal and v.outside and v.resting}


def _is_a_base_of(ball: Track, squad: Squad) -> bool:
    """From underneath, a fallen base is a plain dome. It has a team's size and colour, and not a match ball's size."""
    radius, sigma = ball.best.radius, math.hypot(ball.best.radius_sigma, squad.radius_sigma)
    sized = abs(radius - squad.radius) < 2 * sigma and BALL_RADIUS_MM - radius > 3 * sigma
    return sized and bool(np.linalg.norm(tint(ball.best.ring) - tint(squad.ring)) < SAME_COLOUR)


def _travelled(track: Track) -> bool:
    return math.dist(track.first_place, track.place) > TRAVELLED_MM


def _is_wider(ball: Track, squad: Squad) -> bool:
    return ball.best.radius - squad.radius > 2 * math.hypot(ball.best.radius_sigma, squad.radius_sigma)


def _vague_ball(traits: Traits) -> bool:
    """Whether it is on the pitch and more like a ball than a figure, yet not enough to be one."""
    return traits.kind == BALL and traits.seen and traits.likely and not (traits.likely_kind or traits.outside)


def _no_keeper(track: Track) -> bool:
    """From above, a goalkeeper on a round foot can look much like a figure. It never comes from afar."""
    return (
        math.dist(track.first_place, track.place) > KEEPER_REACH_MM
        or chance_of(track.probabilities, STANDING) > CERTAIN
    )


def beyond_lines(track: Track, pitch: Pitch) -> float:
    x, y = track.place
    return float(max(abs(x) - pitch.length_mm / 2, abs(y) - pitch.width_mm / 2))


def _keepers(among: Present) -> dict[Track, End]:
    keepers = {}
    for end in End:
        if near := [k for k, traits in among.items() if traits.end is end and traits.near_goal and traits.likely]:
            keepers[max(near, key=lambda track: (track.seen, track.probabilities[KEEPER]))] = end
    return keepers
