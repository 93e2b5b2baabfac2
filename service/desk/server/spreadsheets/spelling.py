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
# What č, ć, ě, ę, ň, ń, ř, ů, ő, ű, ă and ď turn into are western letters too, but stand where those never do.
MISPLACED = re.compile(
    r"^è.|[aiu]è$|è[aeiouyk]|æ([aeiou]|$)|[aeiou][æø]|ø[aeiou]|[ìù].|[aeiou]ò.|ñ(?![aeiouáéíóú])|õ(?!e)"
    r"|ã(?![oe]|s?$)|ê(?!s?$|n[ci]|[mtvl]e)|û(?![ltr])|(?<![aeou])ï"
)
LETTER = r"[^\x00-@\[-`{-\x7f\s\u2013\u2014\u2018\u2019\u00b4“”«»…°ºª€]"
WORD = re.compile(rf"(?:(?<!\d)ª)?{LETTER}+(?:[\u2014“”ºª][a-z]{LETTER}*)*")  # a sign in a word is a misread letter


def accented_words(text: str) -> list[str]:
    """Return each word that has a character outside ASCII, once. A sign that stands alone is no word."""
    return [word for word in dict.fromkeys(WORD.findall(text)) if not word.isascii() and any(map(str.isalpha, word))]


def is_western(word: str) -> bool:
    accented = [letter for letter in word.lower() if not letter.isascii()]
    of_one_language = any({*accented} <= {*letters} for letters in ACCENTED_LETTERS)
    return of_one_language and len(accented) < max(len(word), 2) and not MISPLACED.search(word.lower())
