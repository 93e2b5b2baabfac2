"""Loads message catalogues: a folder `locales/` with one JSON file for each language.

A file is an object whose values are messages, or further objects that group them. A message is a string with named
placeholders in braces. The browser reads the same format (service/web/pages/lib/catalogue.js). There a message may also
be an object of plural forms, such as {"one": ..., "other": ...}, from which the value `count` chooses. The forms are
named as in Unicode's CLDR plural rules, and "other" is required.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

LANGUAGES = {"en": "English", "it": "Italiano"}  # each one's code, and its name for itself


class Catalogue:
    """The messages in `folder`/locales, by language and then by dotted key, such as "restarts.kick_off"."""

    def __init__(self, folder: Path) -> None:
        files = {language: folder / "locales" / f"{language}.json" for language in LANGUAGES}
        self.messages = {language: dict(_flatten(json.loads(file.read_bytes()))) for language, file in files.items()}

    def translations(self, key: str, /, **values: object) -> dict[str, str]:
        """Return one message in every language, with its placeholders filled."""
        return {language: messages[key].format_map(values) for language, messages in self.messages.items()}


def _flatten(group: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in group.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
