"""The answers that belong to the web layer alone. Those about a match are in table/schemas.py."""

from typing import NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from service.storage.schemas import Translations
from service.table.schemas import VoidedView


class ErrorView(TypedDict):
    """Why a request was refused: a fixed name for programs, and a message for people.

    `detail` names the field at fault. A request that needs the referee's consent has `confirm` and `voids`.
    """

    error: str
    words: Translations
    detail: NotRequired[str]
    confirm: NotRequired[str]
    voids: NotRequired[list[VoidedView]]


class TableInfo(TypedDict):
    """`referee` says whether the caller may change anything."""

    number: int
    language: str
    referee: bool


class OffenceView(TypedDict):
    rule: str
    words: Translations
    sanction: Translations
    needs_place: bool  # its restart is taken where the offence was


class PairingKey(TypedDict):
    """Null at a table that asks for no pairing."""

    key: str | None


class AccessCodes(TypedDict):
    """`watch` and `referee` are QR codes, as data addresses."""

    address: str
    pin: str | None
    watch: str
    referee: str | None
