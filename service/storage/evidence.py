"""evidence.zip: the record and the pictures from which a report is made, and made again after a review."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from service.failures import Unreadable, cause
from service.storage.stamp import STAMP

MATCH, PHOTO = "match.json", "photo.json"  # it has one of these


def write_evidence(path: Path, record_name: str, record: bytes, media: Mapping[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        archive.writestr("README", STAMP)
        archive.writestr(record_name, record, ZIP_DEFLATED)
        for name, data in media.items():
            archive.writestr(name, data, ZIP_STORED)


class EvidenceFile(Mapping[str, bytes]):
    """The members of an open evidence.zip, each read when it is asked for."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())

    def __getitem__(self, name: str) -> bytes:
        return self._archive.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@contextmanager
def open_evidence(path: Path) -> Iterator[EvidenceFile]:
    try:
        archive = ZipFile(path)
    except (OSError, BadZipFile) as error:
        raise Unreadable(f"cannot read {path}: {cause(error)}") from error
    try:
        with archive:
            yield EvidenceFile(archive)
    except BadZipFile as error:
        raise Unreadable(f"{path} is damaged") from error
