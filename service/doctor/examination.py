"""Runs the checks in order.

Those that load a library or open a camera run in subprocesses, as they may hang or crash.
"""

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

TIMEOUT_S = 90.0  # between results; a Pi 4 may take a third of this
REINSTALL = "Install flickref again: on a Pi, run deploy/install.sh."
SUBPROCESS_CHECKS = {  # each module's `examine`, and what to do if it never answers
    "imports": REINSTALL,
    "camera": "Switch off, check the camera's cable at both ends, and start again.",
    "speed": "Close other programs, and check the fan.",
}


def examine(settings: Settings, folder: Path, scratch: Path) -> Iterator[CheckResult]:
    """Yield the result of every check. A check may leave pictures in `scratch`, for a support bundle."""
    loads = True
    for check, remedy in SUBPROCESS_CHECKS.items():
        if not loads:
            yield CheckResult(check, CheckState.UNKNOWN, "Not checked, since a library does not load.")
            continue
        for result in _run_in_subprocess(check, remedy, settings, scratch):
            loads &= result.check != "imports" or result.state is not CheckState.BAD
            yield result
    yield from (machine.disk(folder, settings), machine.power(), machine.heat())


def _run_in_subprocess(check: str, remedy: str, settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    spawn = multiprocessing.get_context("spawn")
    receiver, sender = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_run, args=(check, settings, scratch, sender), daemon=True)
    with receiver:
        with sender:
            process.start()
        try:
            while receiver.poll(TIMEOUT_S):
                if (result := receiver.recv()) is None:
                    return
                yield result
            yield CheckResult(check, CheckState.BAD, f"The check hung for {TIMEOUT_S:.0f} s.", remedy)
        except EOFError:
            process.join()
            yield CheckResult(check, CheckState.BAD, f"The check crashed, with status {process.exitcode}.", REINSTALL)
        finally:
            process.kill()
            process.join()


def _run(check: str, settings: Settings, scratch: Path, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for result in importlib.import_module(f"service.doctor.{check}").examine(settings, scratch):
            sender.send(result)
    except Exception as error:  # the checks that follow are still wanted
        sender.send(CheckResult(check, CheckState.BAD, f"The check failed: {error!r}", REINSTALL))
    sender.send(None)
