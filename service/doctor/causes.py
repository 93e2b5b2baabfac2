"""Translates a camera's errors, which arrive from the capture process as English text.

Each English message under `cameraCauses`, which the Set-up panel shares, is the phrase by which its cause is known.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from service.doctor.findings import TERMINAL_LANGUAGE, Words, joined, words
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).parents[1] / "web/pages")
PHRASES = {key: text for key, text in CATALOGUE.messages[TERMINAL_LANGUAGE].items() if key.startswith("cameraCauses.")}


def camera_causes(texts: Iterable[str]) -> Words:
    return joined(*map(_translated, texts))


def _translated(text: str) -> Words:
    sentence = f"{text[:1].upper()}{text[1:].removesuffix('.')}."
    known = [CATALOGUE.translations(key) for key, phrase in PHRASES.items() if phrase in text]
    return joined(*known) | {TERMINAL_LANGUAGE: sentence} if known else words("camera.unknownCause", text=sentence)
