"""`flickref doctor`: runs every check and prints its result."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from service.doctor.bundle import bundle_bytes
from service.doctor.examination import examine
from service.doctor.findings import CheckState
from service.failures import Failure, cause
from service.settings import Settings
from service.system.terminal import print_result


def run_doctor(settings: Settings, folder: Path, bundle: str | None) -> int:
    """Return the exit status, which is 1 if a check failed. `bundle` names a zip file to write as well."""
    report, failed = [], False
    with TemporaryDirectory(prefix="flickref-doctor-") as scratch:
        for finding in examine(settings, folder, Path(scratch)):
            failed |= finding.state is CheckState.BAD
            for line in finding.lines():
                print_result(line)
                report.append(line)
        if bundle is not None:
            picture = Path(scratch, "picture.jpg")
            _write_new(Path(bundle), bundle_bytes(report, settings, picture.read_bytes() if picture.exists() else None))
            print_result(
                f"Wrote {bundle}. It holds no PIN or password, and one picture from the camera if there was any."
            )
    return int(failed)


def _write_new(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise Failure(f"cannot write {path}: {cause(error)}") from error
