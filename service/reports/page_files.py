"""Where a report's styles, scripts and pictures come from: inside its one file, or from the library's server."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path

from service.reports.words import Words
from service.storage.stamp import STAMP
from service.wording.catalogue import LANGUAGES

PAGES = Path(__file__).with_name("pages")
MEDIA_TYPES = {".webp": "image/webp", ".jpg": "image/jpeg", ".mp4": "video/mp4"}
OFFLINE = "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


@dataclass(frozen=True)
class PageFiles:
    media: Mapping[str, bytes]
    api: str = ""  # the route of the report in the library; with none, everything is embedded
    blank: bool = False  # pictures and replays keep their places, for a script to fill

    def source(self, name: str) -> str:
        """Return the address of a picture or a replay, or nothing if there is none of that name."""
        if name not in self.media:
            return ""
        if self.blank:
            return "data:,"
        if self.api:
            return f"{self.api}/media/{name}"
        return f"data:{MEDIA_TYPES[Path(name).suffix]};base64,{b64encode(self.media[name]).decode()}"

    @property
    def style(self) -> str:
        """The attribute for an element's own style. The server forbids `style`, so there a script applies it."""
        return "data-style" if self.api else "style"

    def head(self, language: str, title: str, *styles: str) -> str:
        if self.api:
            rest = '<link rel="icon" href="/pages/web/icon.svg">'
            rest += "".join(f'<link rel="stylesheet" href="/pages/reports/{name}">' for name in styles)
        else:
            rest = f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE}">'
            rest += f"<style>{''.join(map(_part, styles))}</style>"
        return (
            f'<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">'
            f'<meta name="generator" content="{STAMP}">'
            f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
            f"{rest}</head>"
        )

    def masthead(self, name: str, words: Words) -> str:
        if not self.api:
            return f'<header class="masthead"><b>flickref</b><span>{escape(name)}</span></header>'
        others = "".join(
            f'<a href="?lang={code}" lang="{code}">{own_name}</a>'
            for code, own_name in LANGUAGES.items()
            if code != words.language
        )
        back = f'<a class="back" href="/library?lang={words.language}">← {escape(words("library"))}</a>'
        return f'<header class="masthead">{back}<span>{escape(name)}</span>{others}</header>'

    def scripts(self, *names: str) -> str:
        if self.api:
            return "".join(f'<script src="/pages/reports/{name}"></script>' for name in names)
        return f"<script>{''.join(map(_part, names))}</script>"


def write_page(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace")  # a file's name need not be valid text


def _part(name: str) -> str:
    return (PAGES / name).read_text(encoding="utf-8")
