"""Says how good the calibration was, and what the run warned of, in a reader's language."""

from __future__ import annotations

import re
from dataclasses import dataclass

from calibration.table import Table
from service.reports.words import Words

GRADES = ((1.5, "good"), (4.0, "fair"), (float("inf"), "rough"))  # by the margin in mm that a sure call needs
# Warnings are raised in English, and name options that a phone does not have. These have a message of their own.
WARNINGS = {
    "lineMissing": r"No \w+ lines were found|The (shooting line|goal line|touchline|centre line) .*was not found",
    "sizeAssumed": r"The pitch is taken to be|The scale is taken from",
    "partInView": r"Only part of the pitch is in view",
    "otherSize": r"--pitch (looks|gives)",
    "stretched": r"The picture looks stretched",
    "cropped": r"The picture may have been cropped",
    "heightAssumed": r"The camera's height cannot be told",
    "otherHeight": r"--camera-height is",
    "otherLens": r"The picture's perspective does not agree",
    "rough": r"The lines fix places only to about",
    "irregular": r"The markings are not regulation",
    "otherKits": r"The bases do not look like",
    "endsGuessed": r"Which team defends which end is a guess",
    "endsDoubted": r"No kick-off bore out the ends",
    "endsChanged": r"By where the figures stand",
    "namesGuessed": r"Which figures are .* is a guess",
    "foundLate": r"The pitch was first found at",
    "stopped": r"Stopped at",
}


@dataclass(frozen=True)
class CalibrationFacts:
    length_mm: float
    width_mm: float
    size_estimated: bool
    size_from: str
    height_mm: float
    height_sigma: float
    height_from: str
    lines: int
    residual_px: float
    mm_per_px: float

    @classmethod
    def of(cls, table: Table) -> CalibrationFacts:
        pitch = table.pitch
        return cls(
            float(pitch.length_mm),
            float(pitch.width_mm),
            bool(table.partial and table.size_from != "given"),
            str(table.size_from),
            float(table.camera.position_mm[2]),
            float(table.height_sigma),
            str(table.height_from),
            len(pitch.goal_lines) + len(pitch.shooting_lines) + len(pitch.touchlines) + bool(pitch.centre_line),
            float(table.residual_px),
            float(table.mm_per_px),
        )

    def rows(self, words: Words) -> dict[str, str]:
        size = f"{'≈ ' * self.size_estimated}{self.length_mm:.0f} \N{MULTIPLICATION SIGN} {self.width_mm:.0f} mm"
        size_from, height_from = (
            words.messages.get(f"calibration.from.{source}", source) for source in (self.size_from, self.height_from)
        )
        fit = words("calibration.fit", lines=self.lines, pixels=words.decimal(self.residual_px, 2))
        return {
            words("calibration.pitch"): f"{size}, {size_from}",
            words("calibration.height"): f"{self.height_mm:.0f} mm ± {self.height_sigma:.0%}, {height_from}",
            words("calibration.lines"): fit,
            words("calibration.pixel"): f"{words.decimal(self.mm_per_px, 2)} mm",
        }


def grade(needed_mm: float) -> str:
    return next(word for most_mm, word in GRADES if needed_mm <= most_mm)


def warning_texts(warnings: list[str], words: Words, with_options: bool) -> list[str]:
    """Return the warnings for a page. `with_options` says that its reader has the command line."""
    if with_options and words.language == "en":
        return warnings
    texts = []
    for warning in warnings:
        name = next((name for name, start in WARNINGS.items() if re.match(rf"(Until \S+ )?(?:{start})", warning)), None)
        texts.append(words(f"warnings.{name}") if name else warning)
    return [*dict.fromkeys(texts)]
