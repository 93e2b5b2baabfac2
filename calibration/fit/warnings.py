"""Words the warnings that a person should see about a calibration."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from calibration.fit.height import contradicts, given_height
from calibration.table import Hints, Table
from rules.values.pitch import End, Pitch, Side

GRACE = 0.03  # classic cloths miss the legal ranges by a percent or two
WIDEST_LINE_MM = 3.0
SHOOTING_SLACK = 0.01  # of the length
ROUGH_PLACE_MM = 1.5
STRETCHED = 0.02
PART_IN_VIEW = "Only part of the pitch is in view. Nothing is judged outside it, or against a line that was not seen."
SAME_WIDTH_MM = 1.5  # a given width that the fit kept differs by less


def with_warnings(table: Table, hints: Hints) -> Table:
    missing = [PART_IN_VIEW] if table.partial else _missing(table.pitch)
    return replace(table, warnings=(*missing, *_of_hints(table, hints), *_irregular(table)))


def _missing(pitch: Pitch) -> Iterator[str]:
    for kind, lines in (("shooting line", pitch.shooting_lines), ("goal line", pitch.goal_lines)):
        if not lines:
            yield f"No {kind}s were found, so nothing is judged against them."
        else:
            for end in set(End) - set(lines):
                yield f"The {kind} at {_signed(end)} x was not found, so nothing is judged against it."
    for side in Side:
        if side not in pitch.touchlines:
            yield f"The touchline at {_signed(side)} y was not found, so nothing is judged against it."
    if pitch.centre_line is None:
        yield "The centre line was not found."


def _of_hints(table: Table, hints: Hints) -> Iterator[str]:
    pitch, view, given = table.pitch, table.view_height, given_height(hints)
    if table.size_from == "assumed":
        yield f"The pitch is taken to be {pitch.length_mm:.0f} mm long. Give its size with --pitch for true distances."
    elif table.size_from == "markings":
        yield "The scale is taken from the markings' usual sizes. Give --pitch for true distances."
    elif table.size_from == "given" and hints.pitch_mm and _another_shape(table, hints.pitch_mm):
        yield (
            f"--pitch gives a width of {min(hints.pitch_mm):.0f} mm, but at that length the picture shows "
            f"{pitch.width_mm:.0f} mm, which is used. Measure the pitch again."
        )
    if table.height_from == "assumed":
        yield "The camera's height cannot be told from this picture. Give it with --camera-height for closer calls."
    if given:
        for other, scale_sigma in ((view, pitch.scale_sigma), (table.post_height, 0.0)):
            if other and contradicts(given, other, scale_sigma):
                yield (
                    f"--camera-height is {given.mm:.0f} mm, but the picture shows about {other.mm:.0f} mm. "
                    "Check it, and --pitch."
                )
                break
    if hints.focal_px and view and view.source != "focal length":
        yield "The picture's perspective does not agree with its stated focal length, which is ignored."
    if abs(table.camera.widening) > STRETCHED:
        way = "wider" if table.camera.widening > 0 else "narrower"
        yield (
            f"The picture looks stretched: {abs(table.camera.widening):.0%} {way} than life. That is allowed for, "
            "but the original file would be judged more closely."
        )
    if table.maybe_cropped:
        yield "The picture may have been cropped, so places are known only to a few millimetres. Use the original file."
    elif table.place_sigma_mm > ROUGH_PLACE_MM:
        yield f"The lines fix places only to about {table.place_sigma_mm:.0f} mm. Smooth the cloth, and show all of it."


def _another_shape(table: Table, typed_mm: tuple[float, float]) -> bool:
    pitch = table.pitch
    gap_mm = abs(min(typed_mm) * pitch.length_mm / max(typed_mm) - pitch.width_mm)
    return bool(pitch.touchlines) and gap_mm > SAME_WIDTH_MM + table.partial * 2 * pitch.scale_sigma * pitch.width_mm


def _irregular(table: Table) -> Iterator[str]:
    pitch, marks, whole = table.pitch, table.pitch.markings, not table.partial
    legal = {
        "length": (pitch.length_mm if whole else None, 900, 1400),
        "width": (pitch.width_mm if whole else None, 600, min(1000, max(600, pitch.length_mm - 300))),
        "centre circle's radius": (marks.centre_circle_radius_mm, 60, 120),
        "penalty area's depth": (marks.penalty_area_depth_mm, 120, 180),
        "penalty area's width": (marks.penalty_area_width_mm, 300, 480),
        "goal area's depth": (marks.goal_area_depth_mm, 50, 70),
        "goal area's width": (marks.goal_area_width_mm, 220, 260),
        "penalty spot's distance": (marks.penalty_spot_mm, 80, 140),
    }
    grace = 1 + GRACE + 2 * pitch.scale_sigma
    odd = [
        f"the {name} is {value:.0f} mm ({least:.0f} to {most:.0f})"
        for name, (value, least, most) in legal.items()
        if value is not None and not least / grace <= value <= most * grace
    ]
    line = pitch.centre_line
    if line and line.width_mm > WIDEST_LINE_MM * grace + 4 * min(line.sigmas_mm):
        odd.append(f"the lines are {line.width_mm:.1f} mm wide (at most {WIDEST_LINE_MM:.0f})")
    for end, shooting in pitch.shooting_lines.items() if whole else ():
        depth = pitch.length_mm / 2 - abs(shooting.middle_at(0))
        if abs(depth / pitch.length_mm - 0.25) > SHOOTING_SLACK:
            odd.append(f"the shooting area at {_signed(end)} x is {depth:.0f} mm deep ({pitch.length_mm / 4:.0f})")
    if odd:
        yield f"The markings are not regulation, and are judged as painted: {'; '.join(odd)}."


def _signed(sign: int) -> str:
    return "positive" if sign > 0 else "negative"
