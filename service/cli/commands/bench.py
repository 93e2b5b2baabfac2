from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from service.cli.options import with_settings
from service.settings import Settings


@with_settings
def bench(
    settings: Settings,
    source: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A video. Default: the demo clip.", show_default=False)
    ] = None,
) -> None:
    """Time each stage of judging a video, against decoding it alone."""
    from service.analysis.bench import bench_file

    bench_file(None if source is None else Path(source), settings)
