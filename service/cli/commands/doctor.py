from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from service.cli.options import option, with_settings
from service.failures import WrongUsage
from service.settings import Settings
from service.settings.folders import data_folder
from service.settings.keys import CAMERA
from service.system.terminal import print_result


@partial(with_settings, extra=(CAMERA,))
def doctor(
    settings: Settings,
    bundle: Annotated[str | None, option("--bundle", "FILE.zip", "Also write a file to send for help.")] = None,
) -> int:
    """Check the libraries, camera, picture, speed, disk and power, and say how to put each right."""
    from service.doctor.bundle import write_bundle
    from service.doctor.examination import examine
    from service.doctor.findings import CheckState

    if bundle is not None and os.path.lexists(bundle):
        raise WrongUsage(f"--bundle: {Path(bundle)} is there already, so choose another name")
    report, failed = [], False
    with TemporaryDirectory(prefix="flickref-doctor-") as scratch:
        for finding in examine(settings, data_folder(), Path(scratch)):
            failed |= finding.state is CheckState.BAD
            for line in finding.lines():
                print_result(line)
                report.append(line)
        if bundle is not None:
            write_bundle(Path(bundle), report, settings, Path(scratch))
            print_result(
                f"Wrote {bundle}. It holds no PIN or password, and one picture from the camera if there was any."
            )
    return int(failed)
