"""Tells whether names are spelt as in western Europe, so that the desk asks before it takes others for such names."""

from __future__ import annotations

import re

ACCENTED_LETTERS = (  # a name keeps to those of one language
    "àèéìíòóùú",
    "àâçéèêëîïôœùûüÿ",
    "àáâãçéêíïñóôõúü",
    "àçèéíïòóúü",
    "äéöüß",
    "äåæéöø",
)
WORD = re.compile(r"[^\x00-@\[-`{-\x7f\s\u2013\u2014\u2018\u2019\u00b4“”«»…°ºª€]+")


def accented_words(text: str) -> list[str]:
    """Return each word that has a character outside ASCII, once. A sign that stands alone is no word."""
    return [word for word in dict.fromkeys(WORD.findall(text)) if not word.isascii() and any(map(str.isalpha, word))]


def is_western(word: str) -> bool:
    accented = [letter for letter in word.lower() if not letter.isascii()]
    return len(accented) < max(len(word), 2) and any({*accented} <= {*letters} for letters in ACCENTED_LETTERS)
