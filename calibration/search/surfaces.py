"""Sorts ridges by the surface that they lie on, so that tiles and barriers do not crowd out the paint."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from calibration.search.ridges import FLANK_PX, Pixels, Ridges, read_at

TINT_APART = 0.085  # in shares of red, green and blue
LIGHT_APART = 0.6  # log of brightness: more than a print or a soft shadow changes it
SURFACE_LIGHT_APART = 1.0  # the same over a whole table
DARK = 12.0  # grey levels added, as the tint of black is noise
MOST_SURFACES = 3
LEAST_POINTS = 700  # a pitch's lines give several thousand
MOST_SEEDS = 80
LONG_CHAIN, GRAIN = 45, 0.25  # points, and a share of such chains' contrast


def on_uniform_surface(ridges: Ridges, rgb: Pixels) -> Ridges:
    """Keep the ridges that have one colour on both sides, as paint has and the top of a barrier has not."""
    one, other = _flanks(ridges, rgb)
    return ridges.only((colour_distance(one, other, LIGHT_APART) < 1)[ridges.chains])


def by_surface(ridges: Ridges, rgb: Pixels, similarity: float = 1.0) -> list[Ridges]:
    """Return the ridges on each of the commonest surfaces, or none where one surface holds nearly all.

    A smaller `similarity` parts surfaces that are nearer in colour.
    """
    colours = np.mean(_flanks(ridges, rgb), axis=0)
    weights = np.bincount(ridges.chains, minlength=len(colours)).astype(float)
    surfaces = []
    for _ in range(MOST_SURFACES):
        seeds = np.argsort(-weights)[:MOST_SEEDS]
        alike = colour_distance(colours[seeds, None], colours, SURFACE_LIGHT_APART) < similarity
        support = alike[:, seeds] @ weights[seeds]
        if support.max() < LEAST_POINTS:
            break
        best = alike[np.argmax(support)]
        surface = ridges.only(best[ridges.chains])
        if surface.unbroken_px < 0.9 * ridges.unbroken_px:
            surfaces.append(surface)
        weights[best] = 0
    return surfaces


def contrast_and_surface(ridges: Ridges, rgb: Pixels) -> tuple[Floats, Floats]:
    """Return, for each point, its chain's contrast with the surface beside it, and that surface's colour."""
    grounds, counts = np.mean(_flanks(ridges, rgb), axis=0), np.maximum(np.bincount(ridges.chains, minlength=1), 1)
    lights = np.bincount(ridges.chains, (read_at(rgb, ridges.pixels) + DARK).sum(axis=1), len(counts)) / counts
    return np.maximum(lights / grounds.sum(axis=1) - 1, 1e-3)[ridges.chains], grounds[ridges.chains]


def without_texture(ridges: Ridges, rgb: Pixels) -> Ridges:
    """Drop the short chains that are far fainter than the long ones."""
    contrasts, sizes = contrast_and_surface(ridges, rgb)[0], np.bincount(ridges.chains, minlength=1)[ridges.chains]
    long = sizes >= LONG_CHAIN
    return ridges.only(long | (contrasts > GRAIN * np.median(contrasts[long]))) if long.any() else ridges


def _flanks(ridges: Ridges, rgb: Pixels) -> tuple[Floats, Floats]:
    """Return the mean colour on either side of each chain."""
    chains = ridges.chains
    counts = np.maximum(np.bincount(chains, minlength=1), 1)
    # Tangents point either way along a chain, so each is turned to agree with one of its own.
    leaders = np.zeros((len(counts), 2))
    leaders[chains] = ridges.tangents
    ways = np.sign((ridges.tangents * leaders[chains]).sum(axis=1))[:, None]
    aside = ridges.tangents[:, ::-1] * (-1, 1) * ways * 1.3 * FLANK_PX * ridges.step_px
    one, other = (
        np.column_stack([np.bincount(chains, channel, len(counts)) / counts for channel in read_at(rgb, at).T]) + DARK
        for at in (ridges.pixels + aside, ridges.pixels - aside)
    )
    return one, other


def colour_distance(one: Floats, other: Floats, light_apart: float) -> Floats:
    """Return a distance between colours that is under 1 where they pass for the same surface."""
    light, other_light = one.sum(axis=-1), other.sum(axis=-1)
    tint = np.linalg.norm(one / light[..., None] - other / other_light[..., None], axis=-1)
    return np.asarray(np.hypot(tint / TINT_APART, np.log(light / other_light) / light_apart))
