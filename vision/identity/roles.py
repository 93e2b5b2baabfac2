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
from vision.identity.verification import FALLEN_MM, Verification
from vision.tracking.track import Track
from vision.values.appearance import KitModel, tint
from vision.values.detection import BALL, KEEPER, LYING, PLAIN_CHANCE, STANDING, chance_of

LIKELY, UNLIKELY = 0.5, 0.25
VAGUE_SIGMAS = 2.2  # times that of the other bases, for something that has never plainly been one
FIGURE_CHANCE, CERTAIN = 0.6, 0.998
TRAINING_CHANCE = 0.995  # kits are learnt from figures as sure as this, or a row of letters could pass for a team
TRAVELLED_MM = 15.0
AT_POST_MM, IN_NET_MM = 8.0, 30.0
FOOT_MM = 12.0  # outside a post, that the goal's foot and the slack of its side netting may take
KNOWN_SCALE = 0.02  # with the scale less sure than this, a size says nothing
OTHER_SIZE_MM = 1.5  # in radius: more than a network errs by, within one team
SAME_COLOUR = 0.25  # see `tint`
KEEPER_REACH_MM, MOUTH_REACH_MM = 130.0, 70.0  # from the middle of the goal line: at most, and as a rule


class TrackFeatures(NamedTuple):
    """What a track's role depends on, colour apart. Roles are assigned again only when these change."""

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
    may_be_keeper: bool  # in the goal mouth, and not plainly a figure
    at_goal_frame: bool  # at a post, the side netting or deep in the net, and has never moved: more likely part of it
    beyond_rod: bool  # behind the net or beside it, where no rod takes a goalkeeper. A handle or a post passes for one
    plain_ball: bool
    plain_figure: bool  # and standing still on the playing area, in full view

    @classmethod
    def of(cls, track: Track, pitch: Pitch) -> TrackFeatures:
        (x, y), radius, probabilities = track.place, track.best.radius, track.probabilities
        behind, beyond = abs(x) - pitch.length_mm / 2, beyond_lines(track, pitch)
        from_goal, figure = math.hypot(behind, y), track.proven in (STANDING, LYING)
        likely_figure = chance_of(probabilities, STANDING) > FIGURE_CHANCE or (figure and track.chance > UNLIKELY)
        likely_ball = probabilities[BALL] > LIKELY and track.was_credible_ball
        goal = pitch.goal_near(x)
        inside = goal.inside_posts(y)
        from_side = math.hypot(min(behind, 0), max(inside, 0, -inside - FOOT_MM))
        return cls(
            track.kind,
            track.seen,
            track.resting,
            likely=track.chance > LIKELY,
            likely_kind=likely_ball if track.kind == BALL else likely_figure,
            end=End.RIGHT if x > 0 else End.LEFT,
            outside=beyond > radius + (track.kind == BALL),
            behind_goal_line=behind > 0,
            in_goal=inside > 0 and 0 < behind < goal.deepest_mm,
            near_goal=from_goal < KEEPER_REACH_MM,
            may_be_keeper=from_goal < MOUTH_REACH_MM and not (figure and _no_keeper(track)),
            at_goal_frame=not _travelled(track) and (from_side < AT_POST_MM or behind > IN_NET_MM),
            beyond_rod=behind > goal.shallowest_mm or (inside < 0 and behind > -AT_POST_MM),
            plain_ball=track.proven == BALL and track.resting,
            plain_figure=track.seen
            and track.resting
            and beyond < -radius
            and track.best.plain
            and track.kind == STANDING,
        )

    @property
    def in_play(self) -> bool:
        """Whether a ball is on the playing area or in a goal, where nobody parks one."""
        return self.in_goal or not self.outside


Present = Mapping[Track, TrackFeatures]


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
        self._labelled_for: object = None
        self._corroborated: set[Track] = set()  # by the second opinion
        self._present: set[Track] = set()
        self._other_kit: tuple[object, set[Track]] = None, set()  # for these teams and objections
        self._came_on = WeakSet[Track]()  # spares that have been seen to wait behind a goal line
        self._have_kept = WeakSet[Track]()  # as goalkeepers
        self.left_in_goal = WeakSet[Track]()

    @property
    def measured_kits(self) -> Kits:
        return Kits.of(self.teams) if self.teams else self._kits

    def name_teams(self, swapped: bool) -> None:
        """Name the teams as a person has said, in place of any colours given."""
        assert self.teams
        kit_models = {team.opponent if swapped else team: kit for team, kit in self.teams.kit_models.items()}
        self.teams, self._kits = TeamModel(kit_models, self.teams.spread, as_named=True), Kits()

    def assign(self, present: Present, pitch: Pitch, relearn: bool, verification: Verification) -> Roles:
        false_positives = [track for track in present if track in verification.false_positives]
        if relearn or present.keys() != self._present:
            self._present, self._corroborated = set(present), verification.corroborated(present)
        present = {track: features for track, features in present.items() if track not in false_positives}
        roles = Roles(
            keepers=self._keepers({k: v for k, v in present.items() if v.kind == KEEPER and not v.at_goal_frame})
        )
        self._assign_figures(
            roles, {k: v for k, v in present.items() if v.kind != BALL and k not in roles.keepers}, relearn
        )
        self._assign_balls(roles, {k: v for k, v in present.items() if v.kind == BALL and v.likely_kind}, pitch)
        roles.doubts += [*false_positives, *(k for k, v in present.items() if _vague_ball(v))]
        self._apply_verification(roles, verification, pitch)
        return roles

    def _apply_verification(self, roles: Roles, verification: Verification, pitch: Pitch) -> None:
        """Mark as doubtful whatever the second opinion does not corroborate."""
        teams = {track: member.team for track, member in roles.figures.items() if member.team}
        if self._other_kit[0] != (teams, verification):
            self._other_kit = (dict(teams), verification), verification.other_kit(teams)
        suspect = self._other_kit[1]
        sure = [team for track, team in teams.items() if roles.figures[track].sure and track not in suspect]
        for track in suspect:
            if self.teams and abs(track.best.radius - self.teams.kit_models[teams[track]].radius) > OTHER_SIZE_MM:
                roles.doubts.append(track)
                del roles.figures[track], teams[track]
            elif sure.count(teams[track].opponent) < FIELD_FIGURES:
                roles.figures[track] = TeamLabel(teams[track], sure=False)
        for track in verification.at_hands - self._corroborated:  # a fingertip is as round as a base
            if track in teams and track.proven is None and track.kind == STANDING and not _travelled(track):
                roles.doubts.append(track)
                del roles.figures[track], teams[track]
        # A piece that has travelled has been seen from many sides, and still taken for the ball.
        ball = roles.ball
        if ball is None or self.teams is None or _travelled(ball):
            return
        proven = [team for track, team in teams.items() if track.proven is not None]
        for team in (team for team in self.teams.kit_models if proven.count(team) < FIELD_FIGURES):
            kit, figures = self.teams.kit_models[team], [track for track in teams if teams[track] is team]
            if pitch.scale_sigma < KNOWN_SCALE and _is_a_base_of(ball, kit):
                roles.ball = None
            elif verification.passes_for_one_of(ball, figures, _is_wider(ball, kit)):
                roles.rival_balls.append(ball)
        roles.doubts += [ball] * (roles.ball is None or ball in roles.rival_balls)

    def _assign_figures(self, roles: Roles, figures: Present, relearn: bool) -> None:
        # There is nearly always a goalkeeper, so a figure of neither kit in an empty goal mouth is taken for it.
        presumed_keepers = self._keepers(
            {
                k: v
                for k, v in figures.items()
                if v.may_be_keeper and not v.at_goal_frame and v.end not in roles.keepers.values()
            }
        )
        roles.keepers |= presumed_keepers
        roles.doubts += presumed_keepers  # which counts only while a defender is missing
        netting = [
            k for k, v in figures.items() if v.at_goal_frame and (v.in_goal or not v.outside) and k.proven is None
        ]
        others = {k: v for k, v in figures.items() if k not in presumed_keepers and k not in netting}
        sigmas = [k.sigma for k in others if k.proven == STANDING]
        vague_mm = VAGUE_SIGMAS * median(sigmas) if sigmas else math.inf
        vague = [k for k in others if k.kind == STANDING and k.proven is None and k.sigma > vague_mm]
        vague = [k for k in vague if not k.best.smeared]  # a streak has been seen to slide, as no print does
        vague = [k for k in vague if chance_of(k.probabilities, STANDING) < CERTAIN]  # far ones are only blurred
        figures = {k: v for k, v in others.items() if v.likely_kind and k not in vague}
        roles.doubts += [k for k, v in others.items() if v.seen and not (k in figures or v.outside or v.may_be_keeper)]
        members = self._label(figures, [features.outside for features in figures.values()], relearn)
        counted = dict.fromkeys(Team, 0)

        def surest_first(track: Track) -> tuple[float, ...]:
            member, features = members[track], figures[track]
            may_be_parked = features.outside and (features.behind_goal_line or not _travelled(track))
            return (
                not member.team,
                not member.sure,
                may_be_parked,
                not track.seen,
                -chance_of(track.probabilities, STANDING),
            )

        for track in sorted(figures, key=surest_first):
            member, features, shorter = members[track], figures[track], min(counted, key=counted.__getitem__)
            # A figure of neither kit that did not come on from outside may be a missing one, with its colours misread.
            missing = counted[shorter] < FIELD_FIGURES and self.teams and shorter in self.teams.kit_models
            if missing and not (member.team or features.outside or track in self._came_on) and track.proven == STANDING:
                member = TeamLabel(shorter, sure=False)
            # An eleventh is more often clutter than an offence, so it must be beyond doubt.
            room = member.team and (counted[member.team] < FIELD_FIGURES or (member.sure and features.plain_figure))
            unproven = (
                track.proven is None
                if member.odd
                else features.may_be_keeper and track.kind == LYING and not member.sure
            )
            unproven |= self._may_be_print(track, features)
            if member.team and room and not unproven:
                counted[member.team] += 1
                roles.figures[track] = member
            # Beside a touchline, a figure in neither team's colours is only a spectator or a flag.
            elif features.behind_goal_line if features.outside else not member.team and track.proven == STANDING:
                roles.spares.append(track)
                self._came_on |= {track} if features.outside else set()
            elif features.seen and not features.outside:
                roles.doubts.append(track)

    def _keepers(self, among: Present) -> dict[Track, End]:
        """Return the likeliest goalkeeper at each end."""
        keepers = {}
        able = {
            k: v
            for k, v in among.items()
            if v.likely and not v.beyond_rod and (k in self._have_kept or self._shows_as_keeper(k, v))
        }
        for end in End:
            if near := [k for k, v in able.items() if v.end is end and v.near_goal]:
                keepers[max(near, key=lambda track: (track.seen, track.probabilities[KEEPER]))] = end
        self._have_kept |= keepers.keys()
        return keepers

    def _shows_as_keeper(self, track: Track, features: TrackFeatures) -> bool:
        """Return whether a track may become the goalkeeper. Out of the mouth, it may be part of a fallen figure."""
        figures = (other for other in self._present if other is not track and other.kind in (STANDING, LYING))
        alone = features.may_be_keeper or all(math.dist(track.place, other.place) > FALLEN_MM for other in figures)
        return features.seen and alone

    def _may_be_print(self, track: Track, features: TrackFeatures) -> bool:
        """Return whether it has never moved and neither check is sure of it. Beyond the lines, both must be sure."""
        if track.proven is not None or _travelled(track):
            return False
        checks = chance_of(track.probabilities, STANDING) > PLAIN_CHANCE, track in self._corroborated
        return not all(checks) if features.outside else track.kind == STANDING and not any(checks)

    def _label(self, figures: Present, outside: list[bool], relearn: bool) -> dict[Track, TeamLabel]:
        if relearn or not self.teams or not self.teams.kit_models:
            examples = [k for k, out in zip(figures, outside, strict=True) if not out]
            surest = [k for k in examples if chance_of(k.probabilities, STANDING) > TRAINING_CHANCE]
            self.teams = learn_teams(surest if 2 * len(surest) > len(examples) else examples, self._kits, self.teams)
        # With every figure sure of its team, nothing but a new one can change the answer.
        settled = all(
            member.sure and member.team
            for k, member in self._members.items()
            if k in figures and not figures[k].outside
        )
        state = (
            self.teams,
            [(k, settled or (features.seen, features.resting)) for k, features in figures.items()],
            outside,
        )
        if state != self._labelled_for:
            self._members = dict(zip(figures, self.teams.label([*figures], outside), strict=True))
            self._labelled_for = state
        return self._members

    def _assign_balls(self, roles: Roles, balls: Present, pitch: Pitch) -> None:
        self._note_left_in_goal(balls)
        in_play = [k for k, v in balls.items() if v.seen and v.in_play and k not in self.left_in_goal]
        surest = max(in_play, key=lambda track: track.probabilities[BALL], default=None)
        if self.ball is None and not in_play and balls:
            # With no history, a ball that has just gone out cannot be told from a parked one.
            self.ball, *roles.rival_balls = sorted(balls, key=lambda track: beyond_lines(track, pitch))
        elif surest and self.ball not in in_play:
            hidden_in_play = any(track is self.ball and features.in_play for track, features in balls.items())
            self.ball = surest if surest.resting or not hidden_in_play else self.ball
        if self.ball in balls:
            roles.ball = self.ball
            roles.rival_balls += [track for track in in_play if track is not self.ball and balls[track].plain_ball]
        roles.doubts += [k for k in in_play if k is not self.ball]  # or they are bases
        named = (roles.ball, *roles.rival_balls, *in_play)
        roles.spare_balls = [track for track in balls if track.seen and track not in named]

    def _note_left_in_goal(self, balls: Present) -> None:
        """Rule out the balls in a goal once one is set on the pitch: they are old ones, or the weave of the net."""
        self.left_in_goal -= {k for k, v in balls.items() if not v.outside}
        if self.ball and any(v.seen and v.plain_ball and not v.outside for v in balls.values()):
            self.left_in_goal |= {k for k, v in balls.items() if v.in_goal and v.outside and v.resting}


def _is_a_base_of(ball: Track, kit: KitModel) -> bool:
    """Return whether a "ball" has a team's size and colour. From underneath, a fallen base is a plain dome."""
    radius, sigma = ball.best.radius, math.hypot(ball.best.radius_sigma, kit.radius_sigma)
    sized = abs(radius - kit.radius) < 2 * sigma and BALL_RADIUS_MM - radius > 3 * sigma
    return sized and bool(np.linalg.norm(tint(ball.best.ring) - tint(kit.ring)) < SAME_COLOUR)


def _travelled(track: Track) -> bool:
    return math.dist(track.first_place, track.place) > TRAVELLED_MM


def _is_wider(ball: Track, kit: KitModel) -> bool:
    return ball.best.radius - kit.radius > 2 * math.hypot(ball.best.radius_sigma, kit.radius_sigma)


def _vague_ball(features: TrackFeatures) -> bool:
    """Return whether a track is on the pitch and more like a ball than a figure, yet not enough to be one."""
    return (
        features.kind == BALL and features.seen and features.likely and not (features.likely_kind or features.outside)
    )


def _no_keeper(track: Track) -> bool:
    """Return whether it is surely no goalkeeper: it came from afar, or is beyond doubt a field figure."""
    return (
        math.dist(track.first_place, track.place) > KEEPER_REACH_MM
        or chance_of(track.probabilities, STANDING) > CERTAIN
    )


def beyond_lines(track: Track, pitch: Pitch) -> float:
    x, y = track.place
    return float(max(abs(x) - pitch.length_mm / 2, abs(y) - pitch.width_mm / 2))
