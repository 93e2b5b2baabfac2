"""Accepts command lines as people type them: a length with spaces and no quotes, or a flag in capitals."""

from __future__ import annotations

import re
from collections.abc import Sequence

from service.settings.parsers import NUMBER, UNITS, plain

_LENGTH = rf"({NUMBER}) ?({'|'.join(spellings for _, _, spellings in UNITS.values())})?"
SPACED = {"--pitch": rf"{_LENGTH} ?([x\N{{MULTIPLICATION SIGN}}]|by) ?{_LENGTH}", "--camera-height": _LENGTH}
MOST_WORDS = 5  # 120 cm x 80 cm


def normalise_arguments(arguments: Sequence[str]) -> list[str]:
    """Put flags in lower case, and join the words of a length into one argument.

    Otherwise the rest of `--pitch 1200 x 800` would be taken for the names of files.
    """
    rest, done = [*arguments], list[str]()
    while rest and rest[0] != "--":
        word = rest.pop(0)
        flag, equals, value = word.partition("=")
        if not re.fullmatch(r"--[A-Za-z-]+", flag):
            done.append(word)
        elif pattern := SPACED.get(flag.lower()):
            rest = [value] * bool(equals) + rest
            fitting = (n for n in range(MOST_WORDS, 0, -1) if re.fullmatch(pattern, plain(" ".join(rest[:n]))))
            count = next(fitting, 1)
            done += [flag.lower(), " ".join(rest[:count])] if rest else [flag.lower()]
            rest = rest[count:]
        else:
            done.append(flag.lower() + equals + value)
    return done + rest
