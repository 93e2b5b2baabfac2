"""The `flickref` command. Each command loads what it needs only when it runs, since a photo has four seconds."""

from __future__ import annotations

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from service.cli import options
from service.cli.terminal import complain
from service.failures import Failure, WrongUsage

INTERRUPTED = 130
LOOPBACK = "127.0.0.1"
PORT = 8000

app = typer.Typer(add_completion=False, rich_markup_mode=None, help="A camera referee's aid for Subbuteo.")


@app.command()
def analyze(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="A photo or a video.", show_default=False)],
    out: Annotated[
        str | None,
        typer.Option("--out", metavar="DIR", help="Where results go. Default: a new folder named after INPUT."),
    ] = None,
    pitch: options.Pitch = None,
    camera_height: options.CameraHeight = None,
    home: options.Home = None,
    away: options.Away = None,
    home_end: options.HomeEnd = "left",
    corners: options.Corners = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write only the three data files.")] = False,
    fps: options.Fps = None,
    slowed: options.Slowed = None,
) -> None:
    """Judge a photo or a video, and write the results to a folder."""
    settings = options.read_settings(
        pitch=pitch,
        camera_height=camera_height,
        home=home,
        away=away,
        home_end=home_end,
        corners=corners,
        fps=fps,
        slowed=slowed,
    )
    if out == "":
        raise WrongUsage("--out needs the name of a folder")
    from service.cli.analysis import analyze_file

    analyze_file(Path(source), None if out is None else Path(out), settings, report=not no_report)


@app.command()
def serve(
    source: Annotated[str, typer.Option("--source", metavar="FILE", help="A video or a photo.", show_default=False)],
    loop: Annotated[bool, typer.Option("--loop", help="Start the video again when it ends.")] = False,
    host: options.Host = LOOPBACK,
    port: options.Port = PORT,
    pitch: options.Pitch = None,
    camera_height: options.CameraHeight = None,
    home: options.Home = None,
    away: options.Away = None,
    home_end: options.HomeEnd = "left",
    corners: options.Corners = None,
    fps: options.Fps = None,
    slowed: options.Slowed = None,
) -> None:
    """Play a file, and show its verdicts and calls on a live page."""
    settings = options.read_settings(
        pitch=pitch,
        camera_height=camera_height,
        home=home,
        away=away,
        home_end=home_end,
        corners=corners,
        fps=fps,
        slowed=slowed,
    )
    from service.cli.serving import serve_page
    from service.live.messages import Programme

    serve_page(Programme(Path(source), settings, loop), host, port)


@app.command()
def bench(
    source: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A video. Default: the demo clip.", show_default=False)
    ] = None,
    pitch: options.Pitch = None,
    camera_height: options.CameraHeight = None,
    home: options.Home = None,
    away: options.Away = None,
    home_end: options.HomeEnd = "left",
    corners: options.Corners = None,
    fps: options.Fps = None,
    slowed: options.Slowed = None,
) -> None:
    """Time each stage of judging a video, against decoding it alone."""
    settings = options.read_settings(
        pitch=pitch,
        camera_height=camera_height,
        home=home,
        away=away,
        home_end=home_end,
        corners=corners,
        fps=fps,
        slowed=slowed,
    )
    from service.cli.bench import bench_file

    bench_file(None if source is None else Path(source), settings)


@app.command()
def demo(host: options.Host = LOOPBACK, port: options.Port = PORT) -> None:
    """Show the live page on a short synthetic clip."""
    from service.cli.serving import serve_page
    from service.demo import CLIP, SETTINGS
    from service.live.messages import Programme

    serve_page(Programme(CLIP, SETTINGS, loop=True, synthetic=True), host, port)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command, and returns its exit status."""
    # The matrices here are tiny: more threads only spin, on cores that capture and serving need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not sys.warnoptions:  # NumPy's remarks on an odd picture mean nothing to a referee; `python -W` shows them
        warnings.simplefilter("ignore", RuntimeWarning)
    arguments = sys.argv[1:] if arguments is None else arguments
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too clears up
    try:
        status = typer.main.get_command(app).main([*arguments] or ["--help"], "flickref", standalone_mode=False)
    except Failure as failure:
        complain(str(failure))
        return failure.status
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')} (see --help)")
        return WrongUsage.status
    except MemoryError:
        complain("out of memory: try a smaller picture")
        return Failure.status
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)
    return int(status or 0)
