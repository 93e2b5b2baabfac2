"""Checks that what was measured is a table-football pitch, since a wrong pitch is worse than none."""

from __future__ import annotations

import numpy as np

from calibration.fit.partial import are_enough
from calibration.fit.survey import Survey
from calibration.table import NoPitchFound

ASPECT_RANGE = (0.95, 2.4)
LOPSIDED_MM = 10.0  # no cloth is this far out of true; some line has been mistaken
SQUAREST_ASPECT = 1.27  # the laws allow 1.3
WIDEST_LINE_MM = 6.0  # twice what the laws allow; other games' lines come out far wider at this scale
BOLDEST_BOUNDARY = 3.0  # times the paint of the lines inside it


def validate(survey: Survey, tapped: bool) -> None:
    """Raise NoPitchFound if the lines fit, but do not have a pitch's proportions and markings."""
    plan, seen = survey.fit.plan, {marking.size for marking in survey.readings}
    aspect = plan.sizes["goal"] / max(plan.sizes["touch"], 1)
    if not ASPECT_RANGE[0] < aspect < ASPECT_RANGE[1]:
        raise NoPitchFound("the lines do not have the proportions of a pitch")
    for marking, readings in survey.readings.items():
        across = marking.split(survey.fit.camera.to_cloth(readings.line_points.pixels), plan.sizes)[1]
        if not marking.is_free and abs(np.median(across) - marking.sign * plan.sizes[marking.size]) > LOPSIDED_MM:
            raise NoPitchFound("the markings do not lie evenly between the lines that look like the boundary")
    if survey.partial:
        _validate_part(survey)
    elif not tapped and "shooting" not in seen and not (aspect > SQUAREST_ASPECT and {"area_x", "box_x"} <= seen):
        raise NoPitchFound("the field has no shooting lines, and the shape or markings of another game")
    if _bold_sides(survey) >= 2:
        raise NoPitchFound("what looks like the boundary is far bolder than the other lines, and may be the barrier")


def _validate_part(survey: Survey) -> None:
    if not are_enough(survey.readings):
        raise NoPitchFound("the lines that looked like part of a pitch are too faint or broken to measure")
    if survey.line_mm > WIDEST_LINE_MM:
        raise NoPitchFound("the lines are too broad for their markings to be those of a table-football pitch")


def _bold_sides(survey: Survey) -> int:
    boundary: list[float] = []
    inside: list[float] = []
    for marking, one in survey.readings.items():
        (boundary if marking.size in ("goal", "touch") and marking.sign else inside).append(one.paint)
    return sum(paint > BOLDEST_BOUNDARY * float(np.median(inside)) for paint in boundary) if inside else 0
