"""Turns tracks into a position, with how sure each place is."""

from __future__ import annotations

import math
from collections.abc import Sequence

from calibration import Table
from rules.values.pitch import End
from rules.values.position import FIELD_FIGURES, Ball, BlindSpot, Figure, Outline, Position, Role, Team
from vision.identity.roles import RoleAssigner, Roles, TrackFeatures
from vision.identity.teams import Kits, TeamLabel
from vision.identity.verification import Verification
from vision.tracking.track import Track
from vision.values.appearance import KitModel
from vision.values.detection import AIM_HEIGHTS_MM, BALL, LYING, STANDING, Place, ball_radius

REMEMBERED_S = 0.35  # a piece that is gone from a place in plain view is remembered there this long
BALL_SIZE_SIGMA_MM = 0.05  # of the radius of a match ball
LYING_SIGMA_MM = 4.0  # where a fallen figure counts is only known once it is raised
BLIND_SPOT_MM = 5.0  # half the side of the blind spot round something that may be a piece
# The network's sigmas fit the generator's pictures. Any other kind of picture is a little harder for it, and a
# pattern or a crossbar beside a piece can shift even its sharpest answers.
SIGMA_INFLATION, LEAST_SIGMA_MM = 1.1, 0.22
HIDDEN_SHIFT = 0.5  # what shows of a ball has its middle about this far off, for each share of a radius that is hidden


class PositionBuilder:
    """Builds each position. An unchanged figure stays the same object, which later stages rely on for speed."""

    def __init__(self, kits: Kits) -> None:
        self.role_assigner = RoleAssigner(kits)
        self._relearn = True
        self._revisions: dict[Track, int] = {}
        self._features: dict[Track, TrackFeatures] = {}
        self._roles = Roles()
        self._figures: dict[Track, Figure] = {}
        self._position = Position(0.0, None, ())
        self._verification = Verification()
        self.short_of_figures = True  # in either team, counting those that are remembered under a hand

    @property
    def ball(self) -> Track | None:
        return self.role_assigner.ball

    def position(
        self,
        t: float,
        table: Table,
        tracks: Sequence[Track],
        blind_spots: Sequence[BlindSpot],
        unexplained: Sequence[BlindSpot],
    ) -> Position:
        """Return the position at a time. `unexplained` spots count as blind only while a team is short of a figure."""
        revisions = {
            k: k.revision
            for k in tracks
            if k.confirmed and (k.missing_since is None or t - k.missing_since < REMEMBERED_S)
        }
        if revisions != self._revisions:
            changed = [track for track, revision in revisions.items() if self._revisions.get(track) != revision]
            self._revisions, self._position = revisions, self._build(t, table, changed, revisions)
        known = self._position
        doubts = (*blind_spots, *(unexplained if self.short_of_figures else ()), *known.blind_spots)
        return Position(t, known.ball, known.figures, doubts, known.spare_balls, known.rival_balls)

    def set_verification(self, verification: Verification) -> None:
        """Take a new second opinion, and learn the teams again with it."""
        self._verification, self._revisions, self._relearn = verification, {}, True

    def claim(self, number: int, team: Team) -> bool:
        told = next((member.team for track, member in self._roles.figures.items() if track.id == number), None)
        if told:
            self.role_assigner.name_teams(swapped=told is not team)
            self._revisions, self._relearn = {}, True
            if told is not team:  # so that saying it again before the next position changes nothing
                figures = self._roles.figures
                figures |= {k: TeamLabel(m.team and m.team.opponent, m.sure) for k, m in figures.items()}
        return told is not None

    def _build(self, t: float, table: Table, changed: list[Track], present: dict[Track, int]) -> Position:
        features = {k: TrackFeatures.of(k, table.pitch) if k in changed else self._features[k] for k in present}
        relearn, before, self._relearn = self._relearn, self._roles, False
        if relearn or features != self._features:
            self._features = features
            self._roles = self.role_assigner.assign(features, table.pitch, relearn, self._verification)
            sure = [member.team for member in self._roles.figures.values() if member.sure]
            self.short_of_figures = min(map(sure.count, Team)) < FIELD_FIGURES
        roles, figures = self._roles, {}
        for track in (*roles.keepers, *roles.figures, *roles.spares):
            old = self._figures.get(track)
            same_role = roles is before or roles.figures.get(track, False) == before.figures.get(track)
            new = old if old and same_role and not relearn and track not in changed else self._figure(table, track)
            figures[track] = old if old and (new is old or new == old) else new
        self._figures = figures
        return Position(
            t,
            Ball(_outline(table, roles.ball), roles.ball.seen) if roles.ball else None,
            tuple(sorted(figures.values(), key=lambda figure: figure.id)),
            tuple(blind_spot_at(track.place) for track in roles.doubts),
            tuple(_outline(table, track) for track in roles.spare_balls),
            tuple(_outline(table, track) for track in roles.rival_balls),
        )

    def _figure(self, table: Table, track: Track) -> Figure:
        roles, teams = self._roles, self.role_assigner.teams
        if track in roles.keepers:
            return Figure(
                track.id, None, _outline(table, track), Role.KEEPER, seen=track.seen, keeps=roles.keepers[track]
            )
        lying = bool(track.probabilities[LYING] > track.probabilities[STANDING])
        if member := roles.figures.get(track):
            assert teams and member.team
            outline = _outline(table, track, teams.kit_models[member.team])
            return Figure(track.id, member.team, outline, lying=lying, seen=track.seen, team_sure=member.sure)
        keeps, parked = End.RIGHT if track.first_place[0] > 0 else End.LEFT, self._features[track].outside
        return Figure(track.id, None, _outline(table, track), Role.SPARE, lying, track.seen, keeps=keeps, parked=parked)


def blind_spot_at(place: Place) -> BlindSpot:
    x, y = place
    return BlindSpot(x - BLIND_SPOT_MM, x + BLIND_SPOT_MM, y - BLIND_SPOT_MM, y + BLIND_SPOT_MM)


def _outline(table: Table, track: Track, kit: KitModel | None = None) -> Outline:
    best, kind = track.best, track.kind
    (x, y), (camera_x, camera_y, camera_z) = track.place, table.camera.position_mm
    lean_x, lean_y = (x - camera_x) / camera_z, (y - camera_y) / camera_z
    radius, radius_sigma = best.radius, best.radius_sigma
    if kind == BALL:
        radius = ball_radius(radius, radius_sigma)
        radius_sigma = BALL_SIZE_SIGMA_MM if radius != best.radius else radius_sigma
    elif kit:
        radius, radius_sigma = kit.radius, kit.radius_sigma
        if kind == STANDING:  # ten bases measure the rim's height better than one does
            taller = best.rim_height - kit.rim_height
            x, y = x + taller * lean_x, y + taller * lean_y
    sigma = math.hypot(
        SIGMA_INFLATION * math.hypot(track.sigma, radius_sigma),
        LEAST_SIGMA_MM,
        HIDDEN_SHIFT * best.hidden * radius if kind == BALL else 0.0,
        table.place_sigma_mm,
        table.height_sigma * AIM_HEIGHTS_MM[kind] * math.hypot(lean_x, lean_y),
        LYING_SIGMA_MM if kind == LYING else 0.0,
    )
    return Outline(x, y, radius, sigma)
