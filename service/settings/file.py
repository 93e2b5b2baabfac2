"""Reads the settings file, and applies the command's flags over it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from service.failures import WrongUsage, cause
from service.settings import Settings
from service.settings.folders import settings_file
from service.settings.keys import KEYS, READINGS, Key
from service.settings.parsers import plain, whole_number

FORMAT = 1
MOST_BYTES = 100_000
AUTO = "auto"  # as if the setting were not given, so that a flag can set aside what the file says


def load(flags: Mapping[str, str | None], path: Path | None = None) -> tuple[Settings, list[Key]]:
    """Return the settings, and the keys whose values came from the file. Only the usual file may be absent."""
    keys = {key.name: key for key in KEYS}
    given = {keys[name]: text for name, text in flags.items() if text is not None}
    usual = settings_file()
    saved = read_texts(path or usual) if path or _exists(usual) else {}
    settings = Settings()
    for key, text in saved.items():
        settings = apply_text(settings, key, text, f"{path or usual}: {key.name}")
    for key, text in given.items():
        settings = apply_text(settings, key, text, key.flag)
    if settings.home and settings.home == settings.away:
        home, away = (f"--{team}" if keys[team] in given else f"{team} in {path or usual}" for team in ("home", "away"))
        raise WrongUsage(f"{home} and {away} are the same colour, so they cannot tell the teams apart")
    return settings, [key for key in saved if key not in given and value_of(settings, key) != value_of(Settings(), key)]


def value_of(settings: Settings, key: Key) -> object:
    return getattr(settings.readings if key.section == READINGS else settings, key.field)


def apply_text(settings: Settings, key: Key, text: str, where: str) -> Settings:
    """Return the settings with one value parsed and set. `where` names its file or flag in an error."""
    try:
        unset = plain(text) == AUTO and not isinstance(value_of(Settings(), key), str)
        change: dict[str, Any] = {key.field: value_of(Settings(), key) if unset else key.read(text)}
        if key.section == READINGS:
            change = {"readings": replace(settings.readings, **change)}
    except ValueError as error:
        raise WrongUsage(f"{where}: {error}") from None
    return replace(settings, **change)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a folder that cannot be entered; reading says so
        return True


def read_texts(path: Path) -> dict[Key, str]:
    """Return the text of each setting that a file gives."""
    from service.settings.toml_repair import parse_toml  # slow to load, and most runs have no file

    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ValueError("it is too large to be a settings file")
        return _texts_by_key(parse_toml(data))
    except OSError as error:
        raise WrongUsage(f"cannot read the settings in {path}: {cause(error)}") from error
    except ValueError as error:
        raise WrongUsage(f"{path}: {error}") from None


def _texts_by_key(document: Mapping[str, object]) -> dict[Key, str]:
    """Check the file's format, and return each setting's text. Names are unique, so headings are ignored."""
    entries = list(_flatten(document))
    for name, value in entries:
        if name == "format" and (version := whole_number(_as_text(name, value))) != FORMAT:
            advice = "it is from a later flickref, so upgrade" if version > FORMAT else f"write format = {FORMAT}"
            raise ValueError(f"format {version} is not known: {advice}")
    saved: dict[Key, str] = {}
    for name, value in entries:
        if name != "format":
            if (key := _find_key(name)) in saved:
                raise ValueError(f"{name} is given twice")
            saved[key] = _as_text(name, value)
    return {key: text for key, text in saved.items() if text.strip()}


def _flatten(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value)
        else:
            yield re.sub("[ -]", "_", plain(name).lstrip("-")), value


def _find_key(name: str) -> Key:
    key = next((key for key in KEYS if key.name == name), None)
    if key and key.section:
        return key
    if key:
        raise ValueError(f"{name} belongs to one recording, so give it as {key.flag}")
    from difflib import get_close_matches

    near = get_close_matches(name, [key.name for key in KEYS if key.section], 1)
    raise ValueError(f"{name!r} is not a setting: " + (f"is it {near[0]}?" if near else "docs/settings.md lists them"))


def _as_text(name: str, value: object) -> str:
    if name == "pitch" and isinstance(value, list):
        return "x".join(map(str, value))
    if isinstance(value, list):
        raise ValueError(f"{name} takes one value, not a list")
    return str(value)
