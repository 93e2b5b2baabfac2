"""The answers that belong to the web layer alone. Those about a match are in table/schemas.py."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from service.storage.schemas import Translations


class ErrorView(TypedDict):
    """Why a request was refused: a fixed name for programs, and a message for people."""

    error: str
    words: Translations


class TableInfo(TypedDict):
    """`referee` says whether the caller may change anything."""

    number: int
    language: str
    referee: bool


class OffenceView(TypedDict):
    rule: str
    words: Translations


class PairingKey(TypedDict):
    """Null at a table that asks for no pairing."""

    key: str | None


class AccessCodes(TypedDict):
    """`watch` and `referee` are QR codes, as data addresses."""

    address: str
    pin: str | None
    watch: str
    referee: str | None
