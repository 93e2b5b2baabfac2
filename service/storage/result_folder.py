"""The files of a results folder, and the record in table.json of which are still as flickref wrote them."""

from __future__ import annotations

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TypedDict

from service.storage.fingerprints import digest, file_digest
from service.storage.stamp import STAMP

TABLE, POSITIONS, CALLS = "table.json", "positions.jsonl", "calls.jsonl"
ANNOTATED, FRAME = "annotated.jpg", "frame.jpg"
REPORT, VIDEO, HIGHLIGHTS = "report.html", "annotated.mp4", "highlights.mp4"
CALLS_CSV, POSITIONS_CSV = "calls.csv", "positions.csv"
TRACE, EVIDENCE, REVIEW = "detections.trace", "evidence.zip", "review.json"
EARLIER = "earlier"
DATA_FILES = (TABLE, POSITIONS, CALLS)
# The files that only some runs write: the text that marks each as flickref's, and within how many bytes it comes.
OPTIONAL = {
    **dict.fromkeys((ANNOTATED, FRAME, REPORT, TRACE, EVIDENCE), (STAMP, 256)),
    **dict.fromkeys((VIDEO, HIGHLIGHTS), (STAMP, 16_000_000)),
    **dict.fromkeys((CALLS_CSV, POSITIONS_CSV), ("\ufefft_s", 8)),
    REVIEW: ('"corrections"', 256),
}


class SourceRecord(TypedDict):
    """The file that was judged, as in table.json."""

    name: str
    fingerprint: str


class ResultFolder:
    """Puts files in a folder. One that they would replace is first moved to `earlier/`, unless flickref wrote it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.moved: list[Path] = []  # where the files that were set aside now are
        self._earlier: Path | None = None

    def table(self) -> dict[str, Any]:
        """Return the contents of table.json, or nothing if it is missing or damaged."""
        with suppress(OSError, ValueError):
            if isinstance(table := json.loads((self.folder / TABLE).read_bytes()), dict):
                return table
        return {}

    def digests(self) -> dict[str, str]:
        written = self.table().get("written")
        return written if isinstance(written, dict) else {}

    def is_ours(self, name: str) -> bool:
        """Return whether flickref once wrote this file. It may have been edited since."""
        if name not in OPTIONAL or name in self.digests():
            return (self.folder / name).is_file()
        with suppress(OSError), (self.folder / name).open("rb") as file:
            mark, within = OPTIONAL[name]
            return mark.encode() in file.read(within)
        return False

    def needs_keeping(self, name: str) -> bool:
        """Return whether there is a file of this name that is not known to be just as flickref wrote it."""
        if not (self.folder / name).exists():
            return False
        present = table_digest(self.table()) if name == TABLE else file_digest(self.folder / name)
        return present != self.digests().get(name)

    def set_aside(self, name: str) -> None:
        if (self.folder / name).exists():
            if self._earlier is None or (self._earlier / name).exists():
                self._earlier = make_numbered(self.folder / EARLIER)
            self.moved.append((self.folder / name).replace(self._earlier / name))

    def put(self, draft: Path, name: str) -> Path:
        """Move a whole file into place, and note its digest."""
        if self.needs_keeping(name):
            self.set_aside(name)
        written = self.digests() | {name: file_digest(draft)}
        draft.replace(self.folder / name)
        if table := self.table():
            write_table(draft, table | {"written": written})
            draft.replace(self.folder / TABLE)
        return self.folder / name


def table_digest(table: dict[str, Any]) -> str:
    """Return the digest of table.json without its digests, which change as files are added."""
    return digest(json.dumps({key: value for key, value in table.items() if key != "written"}).encode())


def write_table(path: Path, table: dict[str, Any]) -> None:
    path.write_text(json.dumps(table, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def make_numbered(wish: Path) -> Path:
    """Make a folder of that name, or with a number after it if the name is taken."""
    for number in count(1):
        folder = Path(f"{wish}-{number}") if number > 1 else wish
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
