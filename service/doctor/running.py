"""Checks a table that is running. It opens no camera and times no clip, so a match can go on meanwhile."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from service.capture.messages import FocusState, SampleRequest, Shed
from service.doctor import machine
from service.doctor.causes import camera_causes
from service.doctor.findings import CheckResult, CheckState, grade, joined, words
from service.doctor.picture import grade_sample, without_a_picture
from service.table.schemas import HealthView
from service.table.session import TableSession
from service.table.supervisor import CaptureControl


class Examination(NamedTuple):
    results: list[CheckResult]
    jpeg: bytes | None  # the camera's picture, with the fitted lines
    focus: FocusState | None


def examine_running(session: TableSession, camera: CaptureControl) -> Examination:
    reply, status = camera.ask(SampleRequest()), session.status()
    checks: Iterator[CheckResult]
    set_up = json.loads(session.publisher.snapshot.texts["set_up"])
    if reply.sample and (figures := set_up["figures"]):  # the advice rests on these, which may be 2 s older
        sample = replace(reply.sample, figures=figures, pitch_found="mm_per_px" in figures)
        checks = grade_sample(sample, set_up["advice"])
    else:
        checks = without_a_picture(joined(camera_causes(status["warnings"]), words("camera.noneRemedy")))
    of_machine = machine.disk(session.folder, session.settings), machine.power(), machine.heat()
    return Examination(
        [*checks, _speed(status["health"]), *of_machine], reply.jpeg, reply.sample.focus if reply.sample else None
    )


def _speed(health: HealthView) -> CheckResult:
    if health["fps"] is None or health["delay_ms"] is None:
        return CheckResult("speed", CheckState.UNKNOWN, words("speed.idle"))
    summary = words("speed.running", fps=health["fps"], ms=health["delay_ms"])
    remedy = words("heat.remedy" if health["shed_for"] == "heat" else "speed.remedy")
    return CheckResult("speed", grade(health["shed"], Shed.FRAMES in health["shed"]), summary, remedy)
