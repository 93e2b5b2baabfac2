"""Translates a camera's errors, which arrive from the capture process as English text.

Each English message under `causes` is the phrase by which that cause is recognised.
"""

from __future__ import annotations

from collections.abc import Iterable

from service.doctor.findings import CATALOGUE, TERMINAL_LANGUAGE, Words, joined, words

PHRASES = {key: text for key, text in CATALOGUE.messages[TERMINAL_LANGUAGE].items() if key.startswith("causes.")}


def camera_causes(texts: Iterable[str]) -> Words:
    return joined(*map(_translated, texts))


def _translated(text: str) -> Words:
    sentence = f"{text[:1].upper()}{text[1:].removesuffix('.')}."
    known = [words(key) for key, phrase in PHRASES.items() if phrase in text]
    return joined(*known) | {TERMINAL_LANGUAGE: sentence} if known else words("camera.unknownCause", text=sentence)
