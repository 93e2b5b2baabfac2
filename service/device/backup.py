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
from typing import IO, BinaryIO

from service.device.wording import CardFileError
from service.storage import event_log

LOG = "log.sqlite"
SQLITE_START = b"SQLite format 3\0"


def write_backup(folder: Path, file: BinaryIO) -> None:
    """Write the log as it stands at one moment. The table may go on writing to it meanwhile."""
    with TemporaryDirectory(prefix=".backup-", dir=folder) as scratch:  # a Pi's /tmp is in memory
        copy = Path(scratch, LOG)
        with closing(sqlite3.connect(folder / LOG)) as log:
            log.execute("VACUUM INTO ?", [str(copy)])
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
            backup.write(copy, LOG)


def _log_in(file: BinaryIO) -> IO[bytes]:
    """Open a backup's log. A Mac may have unpacked the backup, and its user may have packed it again in a folder."""
    unpacked = file.read(len(SQLITE_START)) == SQLITE_START
    file.seek(0)
    if unpacked:
        return file
    backup = zipfile.ZipFile(file)
    return backup.open(next(name for name in backup.namelist() if Path(name).name == LOG))


def restore_backup(file: BinaryIO, folder: Path) -> None:
    """Make a backup the log of a table that is not running, or raise CardFileError and change nothing.

    The log that it replaces is kept, in a new folder `replaced-N`.
    """
    with TemporaryDirectory(prefix=".backup-", dir=folder) as scratch:
        copy = Path(scratch, LOG)
        try:
            with _log_in(file) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            with closing(sqlite3.connect(copy)) as log:
                version = log.execute("PRAGMA user_version").fetchone()[0]
                whole = log.execute("PRAGMA quick_check").fetchone()[0] == "ok"
        except (zipfile.BadZipFile, zlib.error, StopIteration, EOFError, RuntimeError, sqlite3.Error):
            whole = False
        if not (whole and version):
            raise CardFileError("notABackup")
        if version > event_log.FORMAT:
            raise CardFileError("laterBackup")
        if earlier := [*folder.glob("log.*")]:
            aside = next(path for n in itertools.count(1) if not (path := folder / f"replaced-{n}").exists())
            aside.mkdir()
            for path in earlier:
                path.replace(aside / path.name)
        copy.replace(folder / LOG)
