"""Writes one run's results. The folder changes only when the run has something whole to put in it."""

from __future__ import annotations

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PIL import Image

from service.failures import Failure, WrongUsage, cause
from service.storage.fingerprints import file_digest, fingerprint
from service.storage.result_folder import (
    ANNOTATED,
    DATA_FILES,
    FRAME,
    OPTIONAL,
    REPORT,
    REVIEW,
    TABLE,
    ResultFolder,
    SourceRecord,
    make_numbered,
    table_digest,
    write_table,
)
from service.storage.saved_reports import read_saved_report
from service.storage.stamp import STAMP


class Results(ResultFolder):
    """Files are drafted in a hidden folder, and moved into place together by `publish`."""

    def __init__(self, folder: Path | None, source: Path) -> None:
        self._source = source
        self._made: list[Path] = []
        self._published: set[str] = set()
        try:
            self.source = SourceRecord(name=source.name, fingerprint=fingerprint(source))
            super().__init__(self._make(folder) if folder else self._make_new(Path(source.stem)))
            for name in (*DATA_FILES, *OPTIONAL):
                if (self.folder / name).is_dir():
                    raise WrongUsage(f"cannot write results in {self.folder}: {name} there is a folder")
            if self.is_source(ANNOTATED):
                raise WrongUsage(f"the results would replace {source}: choose another folder with --out")
            self._drafts = Path(tempfile.mkdtemp(prefix=".flickref-", dir=self.folder))
        except OSError as error:
            self._remove_empty_folders()
            reason = "it is a file" if isinstance(error, FileExistsError) else cause(error)
            raise WrongUsage(f"cannot write results in {folder or 'this folder'} ({reason}): see --out") from error

    def __enter__(self) -> Results:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)
        self._remove_empty_folders()
        if isinstance(error, OSError):
            raise Failure(f"cannot write results in {self.folder}: {cause(error)}") from error

    def draft(self, name: str) -> Path:
        """Return where to write a file until it is published."""
        return self._drafts / name

    def claim(self, name: str) -> None:
        """Refuse to go on if `name` would replace a file that is not an earlier result."""
        if self.is_source(name) or ((self.folder / name).exists() and not self.is_ours(name)):
            raise WrongUsage(f"the results would replace {self.folder / name}: choose another folder with --out")

    def claim_report(self, *names: str) -> None:
        """As `claim`, except in a folder of earlier results, where a spreadsheet may have been saved again."""
        for name in () if (self.folder / TABLE).exists() else names:
            self.claim(name)

    def step_aside(self) -> None:
        """Publish into a subfolder if there are results already, so that a stopped run does not replace them."""
        if (self.folder / TABLE).exists():
            self.folder = self._make_new(self.folder / "stopped")

    def draft_picture(self, name: str, picture: Image.Image) -> None:
        picture.save(self.draft(name), quality=92, subsampling=0, comment=STAMP)

    def publish(self, end_s: float = 0.0) -> None:
        """Move the drafts into place. Another recording's results are set aside whole, with their review.

        `end_s` is the time of the last frame that was judged.
        """
        drafts = sorted(draft for draft in self._drafts.iterdir() if draft.name != TABLE)
        names, written = [TABLE, *(draft.name for draft in drafts)], self.digests()
        aside = [name for name in names if self.needs_keeping(name)]
        if (self.folder / TABLE).exists() and not self._has_results_of_source(end_s):
            earlier = [name for name in (*DATA_FILES, *OPTIONAL) if self.is_ours(name) and not self.is_source(name)]
            aside, written = [*earlier, *aside], {}
        table = json.loads(self.draft(TABLE).read_bytes()) | {"source": self.source}
        written |= {TABLE: table_digest(table), **{draft.name: file_digest(draft) for draft in drafts}}
        write_table(self.draft(TABLE), table | {"written": written})
        for name in aside:
            self.set_aside(name)
        for draft in (*drafts, self.draft(TABLE)):  # table.json comes last, so it marks a whole set
            draft.replace(self.folder / draft.name)
        self._published.update(names)

    def put(self, draft: Path, name: str) -> Path:
        self._published.add(name)
        return super().put(draft, name)

    def add(self, name: str) -> Path:
        """Publish one more draft."""
        return self.put(self.draft(name), name)

    @property
    def notices(self) -> list[str]:
        """What the user should know about the files of earlier runs."""
        ours = (name for name in OPTIONAL if self.is_ours(name) and not self.is_source(name))
        left = [name for name in ours if name not in {*self._published, REVIEW}]
        notices = [f"Left from an earlier run, and not brought up to date: {', '.join(left)}."] * bool(left)
        if self.moved:
            moved = ", ".join(path.name for path in self.moved)
            notices.append(f"Moved to {self.moved[0].parent}, so that they are not lost: {moved}.")
        return notices

    def publish_frame(self, picture: Image.Image) -> Path:
        """Publish the picture in which no pitch was found, and touch nothing else."""
        if self.is_source(FRAME):
            return self.folder / FRAME
        if (self.folder / FRAME).exists() and not self.is_ours(FRAME):
            self.folder = self._make_new(self.folder / "no-pitch")
        self.draft_picture(FRAME, picture)
        return self.draft(FRAME).replace(self.folder / FRAME)

    def is_source(self, name: str) -> bool:
        return (self.folder / name).exists() and (self.folder / name).samefile(self._source)

    def _has_results_of_source(self, end_s: float) -> bool:
        """Compare fingerprints. Results that have none are compared by the name and length in their report."""
        if isinstance(source := self.table().get("source"), dict):
            return bool(source.get("fingerprint") == self.source["fingerprint"])
        report = read_saved_report(self.folder / REPORT)
        return bool(report and report.is_of(self.source, end_s))

    def _make(self, folder: Path) -> Path:
        self._made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _make_new(self, wish: Path) -> Path:
        self._made = [make_numbered(wish)]
        return self._made[0]

    def _remove_empty_folders(self) -> None:
        for folder in self._made:
            with suppress(OSError):
                folder.rmdir()
