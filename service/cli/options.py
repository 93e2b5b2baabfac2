"""The options that commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from service.settings import Settings
from service.settings.editing import SettingsOrigin
from service.settings.file import load
from service.settings.folders import settings_file
from service.settings.keys import CAMERA, KEYS, SERVE
from service.system.logs import start_logging
from service.system.terminal import print_note

LOOPBACK = "127.0.0.1"
PORT = 8000

Host = Annotated[str, typer.Option("--host", help="Address to listen on. 0.0.0.0 opens it to the network.")]
Port = Annotated[int, typer.Option("--port", min=0, max=65535, help="Port to listen on. 0 takes any free one.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Log what is seen and decided, and why a call is referred.")]


def option(flag: str, example: str, help_text: str) -> Any:
    return typer.Option(flag, metavar=example, help=help_text, show_default=False)


def read_settings(settings: str | None = None, **flags: str | None) -> Settings:
    """Load the settings with the flags applied. `settings` names a file to read in place of the usual one."""
    path = None if settings is None else Path(settings)
    read, saved = load(flags, path)
    if saved and not path:  # a forgotten file may describe another table
        print_note(f"From {settings_file()}: {', '.join(key.name for key in saved)}.")
    return read


def with_settings(command: Callable[..., int | None], extra: Collection[str] = ()) -> Callable[..., int | None]:
    """Replace a command's `settings` parameter with the shared flags, and pass it the settings that they give.

    `extra` names the sections whose flags only some commands have. A parameter `origin` is told where they came from.
    """
    keys = [key for key in KEYS if key.help and (key.section in extra or key.section not in (SERVE, CAMERA))]
    shared = {key.name: option(key.flag, key.example, key.help) for key in keys}
    shared["settings"] = option("--settings", "FILE", "A settings file to read in place of the usual one.")

    def run(**given: Any) -> int | None:
        start_logging(given.pop("verbose"))
        path, flags = given.pop("settings"), {key.name: given.pop(key.name) for key in keys}
        settings = read_settings(path, **flags)
        if "origin" in own:
            typed = {name: text for name, text in flags.items() if text is not None}
            given["origin"] = SettingsOrigin(settings_file() if path is None else Path(path), typed)
        return command(**given, settings=settings)

    only = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters
    parameters = [each.replace(kind=only) for name, each in own.items() if name not in ("settings", "origin")]
    parameters += [
        inspect.Parameter(name, only, default=None, annotation=Annotated[str | None, flag])
        for name, flag in shared.items()
    ]
    parameters.append(inspect.Parameter("verbose", only, default=False, annotation=Verbose))
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run
