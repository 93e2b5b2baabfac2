"""The pack of 21, and cards of either pack."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import NamedTuple


class Pack(StrEnum):
    BASE = auto()
    EXPANSION = auto()


class Kind(StrEnum):
    PALLA_FUORI = auto()
    SCATTO = auto()
    RICONTRASTA = auto()
    TIRO_AL_VOLO = auto()
    TIRO_AD_EFFETTO = auto()
    ADRENALINA = auto()


class Card(NamedTuple):
    """An expansion card's name is its Kind. A base card's is whatever the players call it."""

    pack: Pack
    name: str


COPIES = {
    Kind.PALLA_FUORI: 7,
    Kind.SCATTO: 4,
    Kind.RICONTRASTA: 4,
    Kind.TIRO_AL_VOLO: 2,
    Kind.TIRO_AD_EFFETTO: 2,
    Kind.ADRENALINA: 2,  # the rules give no figure; this is what the others leave of 21
}
EXPANSION = tuple(kind for kind, copies in COPIES.items() for _ in range(copies))
