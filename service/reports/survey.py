"""How good the calibration was, in plain words."""

from __future__ import annotations

from calibration.table import Table

GRADES = ((1.5, "Good"), (4.0, "Fair"), (float("inf"), "Rough"))  # by the margin in mm that a sure call needs
SOURCES = {
    "given": "as given",
    "ball": "from the size of the ball",
    "assumed": "assumed",
    "focal length": "from the lens",
    "perspective": "from the perspective",
    "goal posts": "from the goal posts",
}


def grade(needed_mm: float) -> str:
    return next(word for most_mm, word in GRADES if needed_mm <= most_mm)


def calibration_facts(table: Table) -> dict[str, str]:
    pitch, camera = table.pitch, table.camera
    lines = len(pitch.goal_lines) + len(pitch.shooting_lines) + len(pitch.touchlines) + bool(pitch.centre_line)
    left, right = camera.to_pixels([(-pitch.length_mm / 2, 0), (pitch.length_mm / 2, 0)])
    return {
        "Pitch": f"{pitch.length_mm:.0f} \N{MULTIPLICATION SIGN} {pitch.width_mm:.0f} mm, {_source(table.size_from)}",
        "Camera height": f"{camera.position_mm[2]:.0f} mm ± {table.height_sigma:.0%}, {_source(table.height_from)}",
        "Lines found": f"{lines} of 7, fitted to {table.residual_px:.2f} pixels",
        "One pixel covers": f"{pitch.length_mm / abs(complex(*(right - left))):.2f} mm",
    }


def _source(source: str) -> str:
    return SOURCES.get(source, source)
