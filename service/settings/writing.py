"""Writes settings as the text of a settings file."""

from __future__ import annotations

import json
from enum import Enum
from pathlib import Path

from service.settings import Settings
from service.settings.address import Address
from service.settings.file import AUTO, FORMAT, value_of
from service.settings.keys import KEYS


def as_toml(settings: Settings) -> str:
    lines = [f"format = {FORMAT}"]
    for section in dict.fromkeys(key.section for key in KEYS if key.section):
        lines += ["", f"[{section}]"]
        lines += [f"{key.name} = {_literal(value_of(settings, key))}" for key in KEYS if key.section == section]
    return "\n".join(lines) + "\n"


def _literal(value: object) -> str:
    return json.dumps(as_typed(value), ensure_ascii=False)  # JSON's strings, numbers and truth values are TOML's too


def as_typed(value: object) -> object:
    """Return a setting's value as a person would type it: text, a number or a truth value. It shows no password."""
    match value:
        case None:
            value = AUTO
        case Enum():
            value = value.name.lower()
        case Path() | Address():
            value = str(value)
        case (red, green, blue):
            value = f"#{red:02x}{green:02x}{blue:02x}"
        case (length, width):
            value = f"{length:g}x{width:g}"
    return value
