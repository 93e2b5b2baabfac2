"""Parses TOML, repairing the slips that people make when they type it."""

from __future__ import annotations

import re
import tomllib

from service.settings.text_files import PADDING, decode_text

QUOTES = "\"'\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
PAIR = re.compile(r"([\w.-]+(?: [\w.-]+)*)\s*[=:]\s*(.*)")
QUOTED = re.compile(rf"[{QUOTES}](.*?)[{QUOTES}]\s*[,;]?\s*(#.*)?")


def parse_toml(data: bytes) -> dict[str, object]:
    """Return the file's tables, or raise ValueError with words that name the line and the cause."""
    text = decode_text(data)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        lines = re.split("\r\n|\r|\n", text)
    try:
        return tomllib.loads("\n".join(map(_repair_line, lines)) + "\n")
    except RecursionError:
        raise ValueError("its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"at line (\d+)", str(error))):
            raise ValueError("a bracket or a quotation mark is never closed") from None
        twice = re.search("overwrite|twice", str(error))
        fault = "repeats an earlier one" if twice else 'is neither a [section] nor a name = "value"'
        line = re.sub(r"\S*(://|@).*", "...", lines[int(place[1]) - 1].strip())  # a stream's password
        raise ValueError(f"line {place[1]}, {line[:80]!r}, {fault}") from None


def _repair_line(line: str) -> str:
    """Return the line as valid TOML where it can: with straight quotes round a value that has none, or curly ones."""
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
