"""Grades a sample of a camera: its frame rate, exposure, flicker, framing and focus. It reads no pixels."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from service.capture.messages import CameraSample, FocusState
from service.doctor.causes import camera_causes
from service.doctor.findings import CheckResult, CheckState, Words, grade, joined, verbatim, words

MIN_FPS, GOOD_FPS = 15, 28
MIN_RATE_SHARE = 0.95  # of the rate that was asked for
SHARP_MS = 4.0


def without_a_picture(remedy: Words) -> Iterator[CheckResult]:
    yield CheckResult("camera", CheckState.BAD, words("camera.none"), remedy)
    for check in ("frame rate", "exposure", "framing"):
        yield CheckResult(check, CheckState.UNKNOWN, words("camera.notChecked"))


def grade_sample(sample: CameraSample, advice: Collection[str]) -> Iterator[CheckResult]:
    """Yield the results. `advice` names the limits of picture quality that the sample's figures break."""

    def by_advice(check: str, summary: Words, *kinds: str) -> CheckResult:
        faults = [kind for kind in kinds if kind in advice]
        return CheckResult(check, grade(faults), summary, joined(*(words(f"advice.{kind}") for kind in faults)))

    figures = sample.figures
    described = verbatim("{}, {}x{}".format(sample.name, *sample.size_px))
    yield CheckResult("camera", grade(sample.warnings), described, camera_causes(sample.warnings))
    yield _rate(sample.fps, sample.asked_fps)
    exposure_ms = 1000 * (sample.exposure_s or 0)
    summary = words("exposure.known" if exposure_ms else "exposure.unknown", ms=exposure_ms, level=figures["level"])
    exposure = by_advice("exposure", summary, "dark", "glare", "uneven")
    if exposure_ms > SHARP_MS:
        exposure = exposure._replace(state=CheckState.POOR, remedy=joined(exposure.remedy, words("exposure.long")))
    yield exposure
    if "flicker" in figures:
        yield by_advice("flicker", words("flicker", share=figures["flicker"]), "flicker")
    if not sample.pitch_found:
        yield CheckResult("framing", CheckState.BAD, words("framing.none"), words("framing.remedy"))
        return
    summary = words("framing.found", mm=figures["mm_per_px"], degrees=figures["tilt_deg"])
    yield by_advice("framing", summary, "cut_off", "small", "tilted", "blurred")
    if sample.focus:
        state = CheckState.GOOD if sample.focus is FocusState.MEASURED else CheckState.UNKNOWN
        state = CheckState.POOR if sample.focus is FocusState.FAILED else state
        yield CheckResult("focus", state, words(f"focus.{sample.focus}"), words("focusRemedy"))


def _rate(fps: float | None, asked_fps: float | None) -> CheckResult:
    if fps is None:
        return CheckResult("frame rate", CheckState.UNKNOWN, words("rate.unknown"))
    state = grade(fps < (MIN_RATE_SHARE * asked_fps if asked_fps else GOOD_FPS), fps < MIN_FPS)
    if asked_fps:
        return CheckResult("frame rate", state, words("rate.asked", fps=fps, asked=asked_fps), words("rate.piRemedy"))
    return CheckResult("frame rate", state, words("rate.free", fps=fps), words("rate.webcamRemedy"))
