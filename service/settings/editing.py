"""Changes some values in a settings file, and leaves the others as they were typed."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from service.failures import WrongUsage
from service.settings import Settings
from service.settings.file import FORMAT, apply_text, load, read_texts
from service.settings.keys import KEYS, Key

SAVED_KEYS = {key.name: key for key in KEYS if key.section}


class SettingsOrigin(NamedTuple):
    """Where a command's settings came from: the file, and by name the flags that were given over it."""

    path: Path
    flags: Mapping[str, str]

    def read_again(self) -> Settings:
        return load(self.flags, self.path if self.path.exists() else None)[0]


class InvalidSetting(WrongUsage):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(why)
        self.name = name


class SameColours(InvalidSetting):
    """Both teams have been given one colour."""


def saved_texts(path: Path) -> dict[Key, str]:
    return read_texts(path) if path.exists() else {}


def save_changes(path: Path, changes: Mapping[str, str]) -> None:
    """Save values by their names; a blank one goes back to its default. Nothing is written unless all are valid.

    The file is written afresh and loses its comments, so one that has any is first kept beside it.
    """
    texts = saved_texts(path) | {SAVED_KEYS[name]: text.strip() for name, text in changes.items()}
    texts = {key: text for key, text in texts.items() if text}
    settings = Settings()
    for key, text in texts.items():
        try:
            settings = apply_text(settings, key, text, key.name)
        except WrongUsage as error:
            raise InvalidSetting(key.name, str(error).removeprefix(f"{key.name}: ")) from None
    if settings.home and settings.home == settings.away:
        raise SameColours("away", "the two teams cannot have the same colour")
    lines = [f"format = {FORMAT}"]
    for section in dict.fromkeys(key.section for key in KEYS if key in texts):
        lines += ["", f"[{section}]"]
        lines += [f"{key.name} = {_quoted(texts[key])}" for key in KEYS if key in texts and key.section == section]
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and any(
        line.lstrip().startswith(b"#") or b" #" in line for line in path.read_bytes().splitlines()
    ):
        _write_private(path.with_suffix(".previous.toml"), path.read_bytes())
    _write_private(path, ("\n".join(lines) + "\n").encode())


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")  # all else in JSON's strings is TOML's too


def _write_private(path: Path, data: bytes) -> None:
    """Replace a file atomically. Only its owner may read it, since a stream's address may hold a password."""
    draft = path.with_name(f".{path.name}.draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
