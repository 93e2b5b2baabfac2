"""The expansion's pack of 21, and a card of either pack."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import NamedTuple


class Pack(StrEnum):
    BASE = auto()
    EXPANSION = auto()


class CardKind(StrEnum):
    PALLA_FUORI = auto()
    SCATTO = auto()
    RICONTRASTA = auto()
    TIRO_AL_VOLO = auto()
    TIRO_AD_EFFETTO = auto()
    ADRENALINA = auto()


class PlayingCard(NamedTuple):
    """A card. An expansion card's name is its `CardKind`, and a base card's is whatever the players call it."""

    pack: Pack
    name: str


COPIES = {
    CardKind.PALLA_FUORI: 7,
    CardKind.SCATTO: 4,
    CardKind.RICONTRASTA: 4,
    CardKind.TIRO_AL_VOLO: 2,
    CardKind.TIRO_AD_EFFETTO: 2,
    CardKind.ADRENALINA: 2,  # the rules give no figure; this is what the others leave of 21
}
EXPANSION = tuple(kind for kind, copies in COPIES.items() for _ in range(copies))
