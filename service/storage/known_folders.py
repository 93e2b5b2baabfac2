"""Remembers where `analyze` has written reports, so that the library can list them."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from service.storage.fingerprints import digest

FORMAT = 1


class KnownFolder(NamedTuple):
    path: Path
    date: str


class KnownFolders:
    """One small file for each results folder, so that several runs can add theirs at once."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "library" / "folders"

    def remember(self, results: Path, day: date) -> None:
        """Note a folder. A data folder that cannot be written is no reason to fail a run."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path = results.resolve()
            record = {"format": FORMAT, "path": str(path), "date": day.isoformat()}
            (self._folder / f"{digest(os.fsencode(path))}.json").write_text(json.dumps(record), encoding="utf-8")

    def forget(self, folder_id: str) -> None:
        (self._folder / f"{folder_id}.json").unlink(missing_ok=True)

    def all(self) -> dict[str, KnownFolder]:
        """Return the folders by id, whether or not they are still there."""
        found = {}
        for file in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, KeyError, TypeError):
                record = json.loads(file.read_bytes())
                found[file.stem] = KnownFolder(Path(record["path"]), date.fromisoformat(record["date"]).isoformat())
        return found
