"""Says how good the calibration was, in plain words."""

from __future__ import annotations

from calibration.table import Table

GRADES = ((1.5, "Good"), (4.0, "Fair"), (float("inf"), "Rough"))  # by the margin in mm that a sure call needs
SOURCES = {
    "given": "as given",
    "ball": "from the size of the ball",
    "markings": "from the markings' usual sizes",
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
    size = f"{pitch.length_mm:.0f} \N{MULTIPLICATION SIGN} {pitch.width_mm:.0f} mm"
    estimated = table.partial and table.size_from != "given"
    return {
        "Pitch": f"{'About ' * estimated}{size}, {_source(table.size_from)}",
        "Camera height": f"{camera.position_mm[2]:.0f} mm ± {table.height_sigma:.0%}, {_source(table.height_from)}",
        "Lines found": f"{lines} of 7, fitted to {table.residual_px:.2f} pixels",
        "One pixel covers": f"{table.mm_per_px:.2f} mm",
    }


def _source(source: str) -> str:
    return SOURCES.get(source, source)
