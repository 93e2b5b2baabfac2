from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from service.cli.options import option, with_settings
from service.failures import WrongUsage
from service.settings import Settings


@with_settings
def analyze(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="A photo or a video.", show_default=False)],
    settings: Settings,
    out: Annotated[
        str | None, option("--out", "DIR", "Where results go. Default: a new folder named after INPUT.")
    ] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write only the three data files.")] = False,
) -> None:
    """Judge a photo or a video, and write the results to a folder."""
    if out == "":
        raise WrongUsage("--out needs the name of a folder")
    from service.cli.analysis import analyze_file

    analyze_file(Path(source), None if out is None else Path(out), settings, report=not no_report)
