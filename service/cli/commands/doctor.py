from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from service.cli.options import option, with_settings
from service.failures import WrongUsage
from service.settings import Settings
from service.settings.folders import data_folder
from service.settings.keys import CAMERA


@partial(with_settings, extra=(CAMERA,))
def doctor(
    settings: Settings,
    bundle: Annotated[str | None, option("--bundle", "FILE.zip", "Also write a file to send for help.")] = None,
) -> int:
    """Check the libraries, camera, picture, speed, disk and power, and say how to put each right."""
    from service.doctor.main import run_doctor

    if bundle is not None and os.path.lexists(bundle):
        raise WrongUsage(f"--bundle: {Path(bundle)} is there already, so choose another name")
    return run_doctor(settings, data_folder(), bundle)
