"""TOML as editors save it and as people type it. Each function raises ValueError with words that name the cause."""

from __future__ import annotations

import codecs
import re
import tomllib
from typing import Any

MARKS = (  # UTF-32's begins with UTF-16's, so it comes first
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
QUOTES = "\"'\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
PADDING = " \t\u00a0\u202f\u200b\ufeff\x1a"
PAIR = re.compile(r"([\w.-]+(?: [\w.-]+)*)\s*[=:]\s*(.*)")
QUOTED = re.compile(rf"[{QUOTES}](.*?)[{QUOTES}]\s*[,;]?\s*(#.*)?")


def parse(data: bytes) -> dict[str, Any]:
    text = decode(data)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        lines = re.split("\r\n|\r|\n", text)
    try:
        return tomllib.loads("\n".join(map(_mend, lines)) + "\n")
    except RecursionError:
        raise ValueError("its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"at line (\d+)", str(error))):
            raise ValueError("a bracket or a quotation mark is never closed") from None
        twice = re.search("overwrite|twice", str(error))
        fault = "repeats an earlier one" if twice else 'is neither a [section] nor a name = "value"'
        line = re.sub(r"\S*(://|@).*", "...", lines[int(place[1]) - 1].strip())  # a stream's password
        raise ValueError(f"line {place[1]}, {line[:80]!r}, {fault}") from None


def decode(data: bytes) -> str:
    if data.startswith((b"{\\rtf", b"PK\x03\x04")):
        raise ValueError("it is a word processor's document: save it as plain text")
    encoding = next((name for marks, name in MARKS if data.startswith(marks)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    for each in [encoding] if encoding else ["utf-8-sig", "cp1252"]:  # the second is Notepad's "ANSI"
        try:
            return data.decode(each)
        except UnicodeDecodeError:
            continue
    raise ValueError("it is not text: save it as UTF-8")


def _mend(line: str) -> str:
    """Puts proper quotes round a value that has none, or curly ones."""
    line = line.strip(PADDING)
    if heading := re.fullmatch(r"\[\s*([\w ]+?)\s*\]\s*(#.*)?", line):
        return f'["{heading[1]}"]'
    if not (pair := PAIR.fullmatch(line)):
        return line
    name, value = pair[1].replace(" ", "_"), pair[2]
    try:
        tomllib.loads(f"value = {value}")
    except (tomllib.TOMLDecodeError, RecursionError):
        if quoted := QUOTED.fullmatch(value):
            value = _quote(quoted[1])
        elif not value.startswith(("[", "{", *QUOTES)):
            value = _quote(re.sub(r"\s+#.*", "", value).rstrip(",;"))
    return f"{name} = {value}"


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
