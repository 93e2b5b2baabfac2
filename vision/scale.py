"""Measures the table's scale, or checks a typed one, against the things on it whose sizes are known.

Each cue may mislead: home sets have other balls, and shop goals differ. So each gives a likelihood for the scale with
those cases in it, and the posterior says what the scale is and how surely.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from calibration import Hints, Table, rescale
from calibration.camera import Floats
from calibration.fit.goal_frames import posts_were_measured
from rules.values.pitch import GOAL_WIDTH_MM
from rules.values.position import BALL_RADIUS_MM
from rules.values.readings import Readings
from vision.detection.detector import Candidate
from vision.detection.outline import fit_outlines
from vision.detection.silhouette import measure_radius
from vision.frame import Frame
from vision.tracking.track import Track
from vision.values.detection import BALL, NETWORK_BIAS_MM, STANDING, ball_radius

LOGS = np.linspace(-0.45, 0.45, 1801)  # of the factor by which true lengths exceed the table's
BALLS = {BALL_RADIUS_MM: 0.92, 9.0: 0.04, 12.5: 0.04}  # radius, and how common it is
BALL_SIGMA = 0.005  # relative, as it is made
BIAS_SIGMA_MM = 0.15  # by which NETWORK_BIAS_MM differs between kinds of picture
BASE_RADII_MM, BASE_SIGMA = (8.5, 10.5), 0.015
ODD_GOALS, GOAL_SIGMA, ODD_GOAL_SIGMA = 0.15, 0.01, 0.1  # the share that are not regulation, and how each sort varies
HEIGHT_SIGMA, WRONG_HEIGHTS = 0.02, 0.1
PITCH_LENGTHS_MM, PITCH_SIGMA = (900.0, 1400.0), 0.04
ODD_PITCHES = 0.4  # the share that are of any length in that range, as home cloths are, and not near the usual one
FAR_OUT = 0.06  # relative: a scale this wrong makes the networks miss pieces
MISTYPED, MISTYPED_SIGMA = 0.08, 0.1  # how often a typed size is wrong, and by how much
WARN_FROM = 0.5  # the chance that it is, from which the user is told
COVERED = 0.975  # the share of the posterior that a sure verdict must hold for
GOOD_ENOUGH = 0.004  # a scale that is known as well as this has nothing to learn from the pieces
MOST_HIDDEN = 0.25


@dataclass(frozen=True)
class ScaleCue:
    """One thing of known size, and the likelihood that it gives each scale in LOGS."""

    words: str  # what it measures at the table's scale, against what it should
    likelihood: Floats


class ScaleEstimator:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._first: Table | None = None
        self.settled = False  # once a ball has been measured
        self.warnings: tuple[str, ...] = ()

    def update(self, table: Table, frame: Frame, ball: Track | None, tracks: Sequence[Track]) -> Table | None:
        """Return a table with a corrected scale at the start, and again if a ball only shows later. Otherwise None."""
        ball = ball if ball and ball.seen and ball.resting and ball.best.hidden < MOST_HIDDEN else None
        if self.settled or (self._first and not ball):
            return None
        self._first, self.settled = self._first or table, ball is not None
        measured, self.warnings = _scaled(table, self._first, self._hints, frame, ball, tracks)
        return None if measured is table else measured


def _scaled(
    table: Table, first: Table, hints: Hints, frame: Frame, ball: Track | None, tracks: Sequence[Track]
) -> tuple[Table, tuple[str, ...]]:
    """Return the table at the most probable scale, and any warning. `first` is the table as it was calibrated."""
    typed, sigma = first.size_from == "given", first.pitch.scale_sigma
    others = [*_bases(tracks), *_goals(table), *_heights(table, hints)]
    prior = _normal(0, sigma) if typed else _unsized_prior(table, first)
    mistyped = MISTYPED / (1 - MISTYPED) * _normal(0, MISTYPED_SIGMA) * typed
    sized, log, cues = table, 0.0, others
    for _ in range(3):  # the network is surest of a ball that is near its usual size
        cues = [*others, *([_ball(sized, math.exp(log), frame, ball)] if ball else [])]
        likelihood = np.prod([np.ones_like(LOGS), *(cue.likelihood for cue in cues)], axis=0)
        right, wrong = prior * likelihood, mistyped * likelihood
        mistyped_chance = wrong.sum() / (right + wrong).sum()
        # No distance is judged without the ball, so until it shows a typed size stands unless a cue tells against it.
        doubted = typed and (ball or (cues and mistyped_chance > MISTYPED))
        needed = _covering_sigma(right + wrong, 0.0) if doubted else 0.0
        if mistyped_chance > WARN_FROM:
            return _with_sigma(table, max(sigma, needed)), (_mistyped(wrong, cues),)
        before, log = log, float(LOGS[np.argmax(right)])
        spread = math.sqrt(np.average((LOGS - log) ** 2, weights=right))
        if not ball and not typed:
            return _without_ball(table, log, spread, hints), ()
        if not ball or sigma < GOOD_ENOUGH:
            return _with_sigma(table, max(sigma, needed)), ()
        sized = rescale(table, math.exp(log), max(spread, _covering_sigma(right + wrong, log)), hints)
        if abs(log - before) < 0.02:
            break
    return sized, ()


def _unsized_prior(table: Table, first: Table) -> Floats:
    """Return the prior with no typed size: near the first guess, or for a whole pitch of any legal length."""
    legal = _within(np.divide(PITCH_LENGTHS_MM, table.pitch.length_mm), PITCH_SIGMA)
    usual = _normal(math.log(first.pitch.length_mm / table.pitch.length_mm), first.pitch.scale_sigma)
    return np.asarray(legal * (usual + (0 if first.partial else ODD_PITCHES / (1 - ODD_PITCHES) / legal.sum())))


def _without_ball(table: Table, log: float, spread: float, hints: Hints) -> Table:
    """Roughly correct a scale that is far out. It may be why the ball was missed: the networks expect true sizes."""
    if abs(log) < FAR_OUT:
        return table
    return replace(
        rescale(table, math.exp(log), max(spread, table.pitch.scale_sigma), hints), size_from=table.size_from
    )


def _covering_sigma(posterior: Floats, log: float) -> float:
    """Return the least sigma with which a verdict at this scale is sure only if nearly every likely scale agrees."""
    errors = np.abs(LOGS - log)
    order = np.argsort(errors)
    covered = np.searchsorted(np.cumsum(posterior[order]), COVERED * posterior.sum())
    return float(errors[order[covered]]) / Readings().sure_sigmas


def _mistyped(posterior: Floats, cues: list[ScaleCue]) -> str:
    typed, likeliest = len(LOGS) // 2, int(np.argmax(posterior))
    against = [cue.words for cue in cues if cue.likelihood[likeliest] > 2 * cue.likelihood[typed]]
    return mistyped_warning(math.expm1(-np.average(LOGS, weights=posterior)), against)


def mistyped_warning(excess: float, reasons: Sequence[str]) -> str:
    """Word the warning that the typed size is too large by the share `excess`."""
    return (
        f"--pitch looks about {abs(excess):.0%} too {'large' if excess > 0 else 'small'}: at that size "
        f"{' and '.join(reasons) or 'the pieces have odd sizes'}. Measure the pitch again."
    )


def _with_sigma(table: Table, sigma: float) -> Table:
    return table if sigma == table.pitch.scale_sigma else replace(table, pitch=replace(table.pitch, scale_sigma=sigma))


def _normal(mean: float, sigma: float) -> Floats:
    pdf = NormalDist(mean, max(sigma, LOGS[1] - LOGS[0])).pdf
    weights = np.vectorize(pdf)(LOGS) / pdf(mean) + 1e-12
    return np.asarray(weights / weights.sum())


def _within(factors: Floats, sigma: float) -> Floats:
    """Return a likelihood that is flat between two factors, and falls away beyond them."""
    least, most = np.log(factors)
    beyond = np.maximum(np.maximum(least - LOGS, LOGS - most), 0)
    return np.asarray(np.exp(-((beyond / sigma) ** 2) / 2) + 1e-3)


def _ball(sized: Table, factor: float, frame: Frame, ball: Track) -> ScaleCue:
    """Return the cue from the ball's size. `sized` is the table with its lengths multiplied by `factor`."""
    x, y = (mm * factor for mm in ball.place)
    (seen,) = fit_outlines(frame, sized.camera, [Candidate((x, y), BALL, 1.0)], careful=True)
    readings = [(seen.radius + NETWORK_BIAS_MM, math.hypot(seen.radius_sigma, BIAS_SIGMA_MM))]
    centre = (*seen.place, ball_radius(seen.radius, seen.radius_sigma))
    from_edge = measure_radius(frame, sized.camera, centre, seen.radius)
    if from_edge and from_edge[1] < readings[0][1]:  # a rough fit may have followed a pattern just inside the edge
        readings.append(from_edge)
    radius, sigma = _fused(readings)
    radius, sigma = radius / factor, math.hypot(sigma / radius, BALL_SIGMA)
    sizes = [share * _normal(math.log(size / radius), sigma) for size, share in BALLS.items()]
    return ScaleCue(f"the ball is {2 * radius:.1f} mm across, not 22", np.sum(sizes, axis=0) + 0.01 * _normal(0, 0.2))


def _fused(readings: list[tuple[float, float]]) -> tuple[float, float]:
    """Average values by inverse variance. The sigma grows if they disagree by more than their own sigmas allow."""
    values, sigmas = np.array(readings).T
    mean = float(np.average(values, weights=sigmas**-2))
    chi_square = (((values - mean) / sigmas) ** 2).sum()
    return mean, math.sqrt(max(chi_square, 1.0) / (sigmas**-2).sum())


def _bases(tracks: Sequence[Track]) -> list[ScaleCue]:
    radii = [track.best.radius for track in tracks if track.kind == STANDING and track.best.plain]
    if len(radii) < 3:
        return []
    radius = float(np.median(radii))
    likelihood = _within(np.divide(BASE_RADII_MM, radius), BASE_SIGMA)
    return [ScaleCue(f"the bases are {2 * radius:.1f} mm across, not 17 to 21", likelihood)]


def _goals(table: Table) -> list[ScaleCue]:
    goals = [*filter(posts_were_measured, table.pitch.goals.values())]
    if not goals:
        return []
    widths, sigmas = np.array([(goal.width_mm, goal.post_sigma_mm) for goal in goals]).T
    width = float(np.average(widths, weights=sigmas**-2))
    log, sigma = math.log(GOAL_WIDTH_MM / width), math.hypot(1.4 * sigmas.min() / width, np.ptp(widths) / width / 2)
    regular, odd = (_normal(log, math.hypot(sigma, spread)) for spread in (GOAL_SIGMA, ODD_GOAL_SIGMA))
    return [ScaleCue(f"the goals are {width:.0f} mm wide, not 125", (1 - ODD_GOALS) * regular + ODD_GOALS * odd)]


def _heights(table: Table, hints: Hints) -> list[ScaleCue]:
    """Return the cue from a typed camera height. In part of a pitch there is none, as the fit already has it."""
    view = table.view_height
    if not (hints.camera_height_mm and view) or table.partial:
        return []
    log, sigma = math.log(hints.camera_height_mm / view.mm), math.hypot(HEIGHT_SIGMA, view.sigma)
    likelihood = (1 - WRONG_HEIGHTS) * _normal(log, sigma) + WRONG_HEIGHTS * _normal(log, 0.3)
    return [ScaleCue(f"the camera is {view.mm:.0f} mm up, not {hints.camera_height_mm:.0f}", likelihood)]
