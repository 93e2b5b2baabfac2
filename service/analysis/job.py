"""One file to analyse."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from service.settings import Settings


@dataclass(frozen=True)
class Job:
    """A file and the options of `flickref analyze` for it."""

    path: Path
    out: Path | None
    settings: Settings
    from_s: float = 0.0
    to_s: float | None = None
    report: bool = True
    video: bool = False
    highlights: bool = False
    trace: bool = False
    upload_name: str | None = None  # for a job of the library: what the file is called there

    @property
    def name(self) -> str:
        """The file's name as a page shows it. On disk it need not be valid text."""
        return self.upload_name or self.path.name.encode(errors="replace").decode()
