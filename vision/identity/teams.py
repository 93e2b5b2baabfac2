"""Tells the teams apart by clustering this match's base colours."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from lap import lapjv

from calibration.camera import Floats
from rules.values.position import FIELD_FIGURES, Team
from vision.tracking.track import Track
from vision.values.appearance import USUAL_SPREAD, KitModel, appearance_cost, tint, with_glare
from vision.values.detection import LYING, STANDING, chance_of

Rgb = tuple[int, int, int]

# In the units of `appearance_cost`.
SAME_KIT_COST = 9.0  # a figure this like a team plainly wears its kit
ONE_TEAM_COST = 18.0  # with only one team's number on the pitch, two clusters closer than this are one team
OUTLIER_COST = 22.0  # on the pitch, a figure this unlike both teams is neither's
OUTLIER_COST_OUTSIDE = 13.0  # beyond the lines, where spares wait, less proof is needed
SURE_GAP = 3.5  # between a figure's own team and the other
GLARE = 3.0  # of a lamp being mirrored in its top
RADIUS_SIGMA_MM, MOST_BY_SIZE = 0.2, 3.0  # between team-mates as measured; size alone never makes a team sure
PRIOR_FIGURES = 5  # the usual spread counts as this many figures against the one that is measured
LYING_NOISE = 2.2  # a fallen figure shows the unlit side of its base
MOST_NOISE_OUTSIDE = 2.0  # or a parked spare of doubtful colour would fit any team
NAMED_WHITE = 300  # a named colour is brighter than plastic of that colour looks
UNNAMED = 0.9  # a ring whose tint is further than this from the only colour named is the other team's
AGREEMENT = 0.25  # the least cosine between how the teams differ and how the named colours do
# One team's sizes share the error that its colours and shape cause, so no number of bases takes it below this share.
SHARED_ERROR = 0.75


@dataclass(frozen=True)
class Kits:
    """The rough colours of the outer rings of each team's bases, where a person has named them."""

    home: Rgb | None = None
    away: Rgb | None = None

    @classmethod
    def of(cls, teams: TeamModel) -> Kits:
        def ring(team: Team) -> Rgb | None:
            if team not in teams.kit_models:
                return None
            red, green, blue = np.minimum(np.rint(teams.kit_models[team].ring * NAMED_WHITE), 255).astype(int).tolist()
            return red, green, blue

        return cls(ring(Team.HOME), ring(Team.AWAY))


@dataclass(frozen=True)
class TeamLabel:
    team: Team | None  # None for a figure of neither team
    sure: bool
    odd: bool = False  # it fits even this team badly


@dataclass(frozen=True, eq=False)
class TeamModel:
    kit_models: Mapping[Team, KitModel]
    spread: Floats
    as_named: bool  # false when the bases do not bear out the named colours

    @cached_property
    def _appearances_with_glare(self) -> Floats:
        return np.array([with_glare(kit.appearance, kit.ring) for kit in self.kit_models.values()])

    def label(self, figures: Sequence[Track], outside: Sequence[bool]) -> list[TeamLabel]:
        """Give each team its ten best-fitting figures. A full count of opponents confirms a label, and forces none."""
        if not self.kit_models or not figures:
            return [TeamLabel(None, False)] * len(figures)
        teams = list(self.kit_models)
        appearances = self._appearances_with_glare
        noises = np.minimum(_noises(figures), np.where(outside, MOST_NOISE_OUTSIDE, np.inf))
        costs = appearance_cost(_appearances(figures)[:, None, None], appearances, noises[:, None, None], self.spread)
        costs = (costs + GLARE * (np.arange(appearances.shape[1]) > 0)).min(axis=2)
        costs += _by_size(figures, np.array([kit.radius for kit in self.kit_models.values()]))
        # Between rivals for a place, one that is in view and surely a figure goes first.
        penalty = np.array(
            [-8 * math.log(chance_of(track.probabilities, STANDING) + 0.01) + 6 * (not track.seen) for track in figures]
        )
        alone = np.where(outside, OUTLIER_COST_OUTSIDE, OUTLIER_COST)
        places = np.hstack(
            [np.repeat(costs + penalty[:, None], FIELD_FIGURES, 1), np.tile(alone[:, None], len(figures))]
        )
        chosen = np.minimum(lapjv(places, extend_cost=True)[1] // FIELD_FIGURES, len(teams))
        rows = costs.tolist()
        gaps = [
            min(own[:k] + own[k + 1 :], default=np.inf) - own[k] if k < len(teams) else 0
            for own, k in zip(rows, chosen.tolist(), strict=True)
        ]
        # An appearance that fits neither kit well has been spoilt somehow, and then says little about which it is.
        evident = [gap > SURE_GAP + 2 * max(min(own) - SAME_KIT_COST, 0) for gap, own in zip(gaps, rows, strict=True)]
        plain = np.bincount(chosen[evident], minlength=2)
        members = []
        for n, k in enumerate(chosen):
            if k < len(teams):
                confirmed = gaps[n] > 0 and plain[1 - k] == FIELD_FIGURES
                sure = self.as_named and bool(evident[n] or confirmed)
                members.append(TeamLabel(teams[k], sure, odd=bool(costs[n, k] > OUTLIER_COST_OUTSIDE)))
            elif costs[n].min() > (
                OUTLIER_COST_OUTSIDE if outside[n] or min(plain) == FIELD_FIGURES else 1.5 * OUTLIER_COST
            ):
                members.append(TeamLabel(None, True))
            else:
                best, *others = sorted(costs[n].tolist())
                sure = self.as_named and best < SAME_KIT_COST and all(other - best > 2 * SURE_GAP for other in others)
                members.append(TeamLabel(teams[int(costs[n].argmin())], sure))
        return members


def _appearances(figures: Sequence[Track]) -> Floats:
    return np.array([track.appearance for track in figures])


def _mean(values: Floats, weights: Floats) -> Floats:
    """Return the weighted mean along the first axis, in a fifth of the time that `np.average` takes."""
    return np.asarray((values.T @ weights).T / weights.sum())


def _noises(figures: Sequence[Track]) -> Floats:
    return np.array([track.appearance_noise * (LYING_NOISE if track.kind == LYING else 1) for track in figures])


def _by_size(figures: Sequence[Track], radii: Floats) -> Floats:
    """Return the cost of each figure's size against each radius, less the best. A team's bases are all one size."""
    measured, sigmas = np.array([(track.best.radius, track.best.radius_sigma) for track in figures]).T
    costs = ((measured[:, None] - radii) / np.hypot(sigmas, RADIUS_SIGMA_MM)[:, None]) ** 2 / 2
    standing = np.array([track.kind == STANDING for track in figures])[:, None]
    return np.asarray(np.minimum(costs - costs.min(axis=1, keepdims=True), MOST_BY_SIZE) * standing)


def _cluster(figures: Sequence[Track]) -> tuple[list[Floats], Floats]:
    """Return the weight of each figure in each of one or two clusters, and the spread within them."""
    appearances = _appearances(figures)
    noises = _noises(figures)
    radii = np.array([track.best.radius for track in figures])
    apart = np.minimum(appearance_cost(appearances[:, None], appearances[None], noises[:, None]), OUTLIER_COST)
    totals = np.minimum(apart[:, :, None], apart[:, None, :]).sum(axis=0)
    centres, spread = appearances[list(np.unravel_index(totals.argmin(), totals.shape))], USUAL_SPREAD
    weights: list[Floats] = []
    for _ in range(4):
        costs = appearance_cost(appearances[:, None], centres, noises[:, None], spread)
        if len(weights) == 2:
            costs += _by_size(figures, np.array([_mean(radii, w) for w in weights]))
        fitting = (costs.min(axis=1) < OUTLIER_COST_OUTSIDE) / noises**2 / (1 + costs.min(axis=1) / SAME_KIT_COST)
        weights = [w for k in range(len(centres)) if (w := fitting * (costs.argmin(axis=1) == k)).any()]
        centres = np.array([_mean(appearances, w) for w in weights])
        squares = sum(
            (((appearances - c) / noises[:, None, None])[w > 0] ** 2).sum(axis=0)
            for w, c in zip(weights, centres, strict=True)
        )
        spread = np.sqrt((squares + PRIOR_FIGURES * USUAL_SPREAD**2) / (np.count_nonzero(fitting) + PRIOR_FIGURES))
    return weights, spread


def _one_team(kit_models: Sequence[KitModel], counts: Sequence[int]) -> bool:
    """Return whether two clusters are one kit. A single odd figure needs more proof of being another kit."""
    one, other = kit_models
    apart = float(appearance_cost(one.appearance, other.appearance))
    if min(counts) < 2:
        return apart < ONE_TEAM_COST
    return apart + (one.radius - other.radius) ** 2 / (one.radius_sigma**2 + other.radius_sigma**2) / 2 < SAME_KIT_COST


def _kit_model(figures: Sequence[Track], weights: Floats) -> KitModel:
    members = [track for track, weight in zip(figures, weights, strict=True) if weight]
    clear = [track.best for track in members if track.kind == STANDING] or [track.best for track in members]
    radii, sigmas = np.array([(each.radius, each.radius_sigma) for each in clear]).T
    typical = float(np.mean(sigmas**-2) ** -0.5)
    return KitModel(
        _mean(_appearances(figures), weights),
        _mean(np.array([track.best.ring for track in figures]), weights),
        float(_mean(radii, sigmas**-2)),
        typical * max(SHARED_ERROR, len(clear) ** -0.5),
        float(_mean(np.array([each.rim_height for each in clear]), sigmas**-2)),
    )


def _name(kit_models: Sequence[KitModel], kits: Kits, before: TeamModel | None) -> tuple[list[Team], bool]:
    """Return the team of each kit, and whether the colours bear that out."""
    colours = {Team.HOME: kits.home, Team.AWAY: kits.away}
    named = {team: tint(np.divide(rgb, NAMED_WHITE)) for team, rgb in colours.items() if rgb}
    known = {team: kit.appearance for team, kit in before.kit_models.items()} if before else {}
    rings = [tint(kit.ring) for kit in kit_models]
    orders = [[Team.HOME, Team.AWAY], [Team.AWAY, Team.HOME]]
    if len(named) == len(kit_models) == 2:
        # Comparing differences cancels the exposure and the colour of the light.
        seen, meant = (rings[0] - rings[1]) * (1.3, 1, 1), (named[Team.HOME] - named[Team.AWAY]) * (1.3, 1, 1)
        cosine = float(seen @ meant / (np.linalg.norm(seen) * np.linalg.norm(meant) + 1e-9))
        return orders[cosine < 0], abs(cosine) > AGREEMENT

    def cost(order: list[Team]) -> float:
        pairs = list(zip(order, range(len(kit_models)), strict=False))
        if named:
            return sum(float(np.linalg.norm(rings[n] - named[team])) if team in named else UNNAMED for team, n in pairs)
        return sum(
            float(appearance_cost(kit_models[n].appearance, known[team])) if team in known else OUTLIER_COST
            for team, n in pairs
        )

    return min(orders, key=cost), True


def learn_teams(figures: Sequence[Track], kits: Kits, before: TeamModel | None) -> TeamModel:
    """Cluster the figures on the pitch into teams. With no colours named, each keeps the name that it had `before`."""
    if not figures:
        return before or TeamModel({}, USUAL_SPREAD, True)
    weights, spread = _cluster(figures)
    kit_models = [_kit_model(figures, each) for each in weights]
    counts = [int(np.count_nonzero(each)) for each in weights]
    if len(kit_models) == 2 and len(figures) <= FIELD_FIGURES + 1 and _one_team(kit_models, counts):
        kit_models, spread = [_kit_model(figures, weights[0] + weights[1])], USUAL_SPREAD
    order, as_named = _name(kit_models, kits, before)
    learnt = dict(before.kit_models) if before else {}
    for team, kit in zip(order, kit_models, strict=False):
        old = learnt.get(team)
        # Resting pieces are not restated for a change that is well inside the error.
        if old and abs(old.radius - kit.radius) < 0.1 and abs(old.rim_height - kit.rim_height) < 0.25:
            kit = KitModel(kit.appearance, kit.ring, old.radius, old.radius_sigma, old.rim_height)
        learnt[team] = kit
    return TeamModel(learnt, spread, as_named)
