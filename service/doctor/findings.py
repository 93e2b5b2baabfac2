"""The result of a check, worded in every language."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from service.wording.catalogue import LANGUAGES, Catalogue

CATALOGUE = Catalogue(Path(__file__).parent)
TERMINAL_LANGUAGE = "en"

Words = dict[str, str]  # one text, by language


class CheckState(StrEnum):
    GOOD = "ok"
    POOR = "poor"  # it will work, less well
    BAD = "FAILED"
    UNKNOWN = "-"


def words(key: str, /, **values: object) -> Words:
    return CATALOGUE.translations(key, **values)


def verbatim(text: str) -> Words:
    """Return a text that has no translation, such as a library's own message."""
    return dict.fromkeys(LANGUAGES, text)


def joined(*sentences: Words) -> Words:
    return {language: " ".join(filter(None, (each[language] for each in sentences))) for language in LANGUAGES}


class CheckResult(NamedTuple):
    check: str
    state: CheckState
    summary: Words
    remedy: Words = verbatim("")

    @property
    def needs_remedy(self) -> bool:
        return bool(self.remedy[TERMINAL_LANGUAGE]) and self.state in (CheckState.POOR, CheckState.BAD)

    def lines(self) -> list[str]:
        first = f"{self.state:7}{self.check:12}{self.summary[TERMINAL_LANGUAGE]}"
        return [first, *([f"{'':19}{self.remedy[TERMINAL_LANGUAGE]}"] if self.needs_remedy else [])]


def grade(poor: object, bad: object = False) -> CheckState:
    """Return BAD if `bad` is true, or else POOR if `poor` is, or else GOOD."""
    return CheckState.BAD if bad else CheckState.POOR if poor else CheckState.GOOD
