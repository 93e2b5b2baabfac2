"""The `flickref` command."""

from __future__ import annotations

import signal
import sys
from collections.abc import Sequence

import typer

from service.cli import commands
from service.cli.normalising import normalise_arguments
from service.failures import INTERRUPTED, OUT_OF_MEMORY, Failure, WrongUsage
from service.system.process import prepare_process
from service.system.terminal import print_error

app = typer.Typer(add_completion=False, rich_markup_mode=None, help="A camera referee's aid for Subbuteo.")
for command in commands.ALL:
    app.command()(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    before = prepare_process()
    try:
        status = typer.main.get_command(app).main(
            normalise_arguments(arguments) or ["--help"], "flickref", standalone_mode=False
        )
    except Failure as failure:
        print_error(str(failure))
        return failure.status
    except typer.TyperException as error:
        print_error(f"{error.format_message().rstrip('.')} (see --help)")
        return WrongUsage.status
    except MemoryError:
        print_error(OUT_OF_MEMORY)
        return Failure.status
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)
    return int(status or 0)
