"""Reads and rewrites flickref.txt, by which an organiser sets a table up from the card's boot partition."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from service.device import protocol
from service.device.wording import CATALOGUE, CardFileError
from service.settings import parsers
from service.settings.text_files import PADDING, decode_text
from service.settings.toml_repair import QUOTES
from service.web.access import PIN_DIGITS

MOST_BYTES = 20_000
NO_WIFI, NEW_PIN = "none", "new"
REPORT = "#! "  # begins each line that the table writes about the last reading
TYPOGRAPHIC = "[\u2018\u2019\u201c\u201d\u2013\u2014\u2026\u00a0]"  # an editor's changes to what was typed
LINE = re.compile(r"([\w -]+?)\s*[=:](.*)")


@dataclass(frozen=True)
class BootFile:
    """What the file asks for. None leaves a value as it is."""

    table: int | None = None
    country: str | None = None
    language: str | None = None
    wifi: str | None = None  # or NO_WIFI
    wifi_password: str | None = field(default=None, repr=False)
    hotspot_password: str | None = field(default=None, repr=False)
    pin: str | None = field(default=None, repr=False)  # or NEW_PIN


def parse_boot_file(data: bytes, countries: Collection[str]) -> BootFile:
    """Raise CardFileError with the line and the cause. No error repeats a value, since anyone may see it.

    It is not TOML, since a password must stay as typed, though it has a # or looks like a number.
    """
    if len(data) > MOST_BYTES:
        raise CardFileError("tooLarge")
    readers: dict[str, Callable[[str], object]] = {
        "table": parsers.table_number,
        "country": lambda text: _country(text, countries),
        "language": parsers.language,
        "wifi": lambda text: NO_WIFI if parsers.plain(text) in (NO_WIFI, "nessuna") else protocol.wifi_name(text),
        "wifi_password": _password,
        "hotspot_password": _password,
        "pin": _pin,
    }
    values: dict[str, Any] = {}
    for number, line in enumerate(_lines(data), 1):
        if not (line := line.strip(PADDING)) or line.startswith("#"):
            continue
        try:
            name, text = _split(line, readers)
            if text and name in values:
                raise CardFileError("twice", name=name)
            if text:
                values[name] = readers[name](text)
        except CardFileError as error:
            raise error.at("line", number=number) from None
        except ValueError:
            raise CardFileError(f"values.{name}").at("line", number=number) from None
    if "wifi_password" in values and values.get("wifi", NO_WIFI) == NO_WIFI:
        raise CardFileError("passwordAlone")
    return BootFile(**values)


def blank_form(report: str | None = None) -> bytes:
    """Return the file with no values, and its instructions in every language. `report` is a key of the catalogue."""

    def comments(key: str, start: str = "# ") -> list[str]:
        return [start + text for text in CATALOGUE.translations(f"bootFile.{key}").values()]

    lines = comments("introduction")
    for name in BootFile.__dataclass_fields__:
        lines += ["", *comments(name), f"{name} = "]
    return _encode([*lines, *(["", *comments(report, REPORT)] if report else [])])


def with_error(data: bytes, error: CardFileError) -> bytes:
    """Return the file with an error at its end, where it changes no line's number. Raise ValueError if not text."""
    kept = "\n".join(line for line in _lines(data) if not line.startswith(REPORT)).rstrip("\n").split("\n")
    words = [CATALOGUE.messages[code]["bootFile.refused"].format(error=text) for code, text in error.words.items()]
    return _encode([*kept, "", *(REPORT + text for text in words)])


def _lines(data: bytes) -> list[str]:
    try:
        return re.split("\r\n|[\r\n\u2028\u2029]", decode_text(data) if data else "")  # the last two are TextEdit's
    except ValueError:
        raise CardFileError("notText") from None


def _encode(lines: list[str]) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")  # as every version of Notepad reads it


def _split(line: str, names: Collection[str]) -> tuple[str, str]:
    """Return a line's name and value. Quotes round the value are dropped, and keep the spaces within them."""
    if not (found := LINE.fullmatch(line)):
        raise CardFileError("notAPair")
    name, text = re.sub("[ -]", "_", parsers.plain(found[1]).replace("wi-fi", "wifi")), found[2].strip(PADDING)
    if name not in names:
        near = get_close_matches(name, names, 1)
        raise CardFileError("misspelt", name=near[0]) if near else CardFileError("unknown", names=", ".join(names))
    return name, text[1:-1] if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES else text


def _country(text: str, countries: Collection[str]) -> str:
    code = parsers.plain(text).upper()
    if (code := {"UK": "GB"}.get(code, code)) not in countries:
        raise CardFileError("values.country")
    return code


def _password(text: str) -> str:
    if re.search(TYPOGRAPHIC, text):
        raise CardFileError("typographic")
    return protocol.wifi_password(text)


def _pin(text: str) -> str:
    typed = re.sub("[ -]", "", parsers.plain(text))
    if typed in (NEW_PIN, "nuovo"):
        return NEW_PIN
    if not re.fullmatch(f"[0-9]{{{PIN_DIGITS}}}", typed):
        raise CardFileError("values.pin")
    return typed
