"""A backup of a table's matches: a ZIP file that holds its log, and so no PIN, key or password."""

from __future__ import annotations

import itertools
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from service.storage import event_log

LOG = "log.sqlite"


def write_backup(folder: Path, file: BinaryIO) -> None:
    """Write the log as it stands at one moment. The table may go on writing to it meanwhile."""
    with TemporaryDirectory(prefix=".backup-", dir=folder) as scratch:  # a Pi's /tmp is in memory
        copy = Path(scratch, LOG)
        with closing(sqlite3.connect(folder / LOG)) as log:
            log.execute("VACUUM INTO ?", [str(copy)])
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
            backup.write(copy, LOG)


def restore_backup(file: BinaryIO, folder: Path) -> None:
    """Make a backup the log of a table that is not running, or raise ValueError and change nothing.

    The log that it replaces is kept, in a new folder `replaced-N`.
    """
    with TemporaryDirectory(prefix=".backup-", dir=folder) as scratch:
        copy = Path(scratch, LOG)
        try:
            with zipfile.ZipFile(file) as backup, backup.open(LOG) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            with closing(sqlite3.connect(copy)) as log:
                version = log.execute("PRAGMA user_version").fetchone()[0]
                whole = log.execute("PRAGMA quick_check").fetchone()[0] == "ok"
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, sqlite3.Error):
            whole = False
        if not (whole and version):
            raise ValueError("it is damaged, or is not a backup of a table")
        if version > event_log.FORMAT:
            raise ValueError("it is from a later flickref: upgrade")
        if earlier := [*folder.glob("log.*")]:
            aside = next(path for n in itertools.count(1) if not (path := folder / f"replaced-{n}").exists())
            aside.mkdir()
            for path in earlier:
                path.replace(aside / path.name)
        copy.replace(folder / LOG)
