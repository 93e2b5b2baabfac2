"""Runs the checks in order. Those that load a library or touch a camera run apart, since either may hang or crash."""

from __future__ import annotations

import importlib
import multiprocessing
import signal
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

from service.doctor import machine
from service.doctor.findings import CheckResult, CheckState
from service.settings import Settings

SILENT_S = 90.0  # between findings; a Pi 4 may take a third of this
REINSTALL = "Install flickref again: on a Pi, run deploy/install.sh."
APART = {  # each module's `examine`, and what to do if it never answers
    "imports": REINSTALL,
    "camera": "Switch off, check the camera's cable at both ends, and start again.",
    "speed": "Close other programs, and check the fan.",
}


def examine(settings: Settings, folder: Path, scratch: Path) -> Iterator[CheckResult]:
    """Checks may leave pictures in `scratch`, for a support bundle."""
    loads = True
    for check, remedy in APART.items():
        if not loads:
            yield CheckResult(check, CheckState.UNKNOWN, "Not checked, since a library does not load.")
            continue
        for finding in _apart(check, remedy, settings, scratch):
            loads &= finding.check != "imports" or finding.state is not CheckState.BAD
            yield finding
    yield from (machine.disk(folder, settings), machine.power(), machine.heat())


def _apart(check: str, remedy: str, settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    spawn = multiprocessing.get_context("spawn")
    hear, tell = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_run, args=(check, settings, scratch, tell), daemon=True)
    with hear:
        with tell:
            process.start()
        try:
            while hear.poll(SILENT_S):
                if (finding := hear.recv()) is None:
                    return
                yield finding
            yield CheckResult(check, CheckState.BAD, f"The check hung for {SILENT_S:.0f} s.", remedy)
        except EOFError:
            process.join()
            yield CheckResult(check, CheckState.BAD, f"The check crashed, with status {process.exitcode}.", REINSTALL)
        finally:
            process.kill()
            process.join()


def _run(check: str, settings: Settings, scratch: Path, tell: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for finding in importlib.import_module(f"service.doctor.{check}").examine(settings, scratch):
            tell.send(finding)
    except Exception as error:  # the checks that follow are still wanted
        tell.send(CheckResult(check, CheckState.BAD, f"The check failed: {error!r}", REINSTALL))
    tell.send(None)
