"""Checks that what was measured is a table-football pitch, since a wrong pitch is worse than none."""

from __future__ import annotations

import numpy as np

from calibration.fit.survey import Survey
from calibration.table import NoPitchFound

ASPECT_RANGE = (0.95, 2.4)
LOPSIDED_MM = 10.0  # no cloth is this far out of true; some line has been mistaken
SQUAREST_ASPECT = 1.27  # the laws allow 1.3
WIDEST_LINE_MM = 6.0  # twice what the laws allow; other games' lines come out far wider at this scale
BOLDEST_BOUNDARY = 3.0  # times the paint of the lines inside it


def vet(survey: Survey, tapped: bool) -> None:
    """Refuses lines that fit, but not as a pitch's do."""
    plan, seen = survey.fit.plan, {stroke.size for stroke in survey.readings}
    aspect = plan.sizes["goal"] / max(plan.sizes["touch"], 1)
    if not ASPECT_RANGE[0] < aspect < ASPECT_RANGE[1]:
        raise NoPitchFound("the lines do not have the proportions of a pitch")
    for stroke, readings in survey.readings.items():
        across = stroke.split(survey.fit.camera.to_cloth(readings.sighting.pixels), plan.sizes)[1]
        if not stroke.is_free and abs(np.median(across) - stroke.sign * plan.sizes[stroke.size]) > LOPSIDED_MM:
            raise NoPitchFound("the markings do not lie evenly between the lines that look like the boundary")
    if survey.partial:
        _vet_part(survey)
    elif not tapped and "shooting" not in seen and not (aspect > SQUAREST_ASPECT and {"area_x", "box_x"} <= seen):
        raise NoPitchFound("the field has no shooting lines, and the shape or markings of another game")
    if _bold_sides(survey) >= 2:
        raise NoPitchFound("what looks like the boundary is far bolder than the other lines, and may be the barrier")


def _vet_part(survey: Survey) -> None:
    found = {stroke.name for stroke in survey.readings}
    enough = {"centre", "circle"} <= found or (len(found) >= 3 and any(stroke.axis for stroke in survey.readings))
    if not enough:
        raise NoPitchFound("the lines that looked like part of a pitch are too faint or broken to measure")
    if survey.line_mm > WIDEST_LINE_MM:
        raise NoPitchFound("the lines are too broad for their markings to be those of a table-football pitch")


def _bold_sides(survey: Survey) -> int:
    boundary: list[float] = []
    inside: list[float] = []
    for stroke, one in survey.readings.items():
        (boundary if stroke.size in ("goal", "touch") and stroke.sign else inside).append(one.paint)
    return sum(paint > BOLDEST_BOUNDARY * float(np.median(inside)) for paint in boundary) if inside else 0
