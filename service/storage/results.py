"""Writes a results folder, which changes only when a run has something to put in it."""

from __future__ import annotations

import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import TracebackType

from PIL import Image

from service.failures import Failure, WrongUsage, cause
from service.storage.stamp import STAMP

TABLE, POSITIONS, CALLS = "table.json", "positions.jsonl", "calls.jsonl"
ANNOTATED, FRAME = "annotated.jpg", "frame.jpg"
REPORT, VIDEO, HIGHLIGHTS = "report.html", "annotated.mp4", "highlights.mp4"
CALLS_CSV, POSITIONS_CSV = "calls.csv", "positions.csv"
TRACE = "detections.trace"
# The files that only some runs write: the text that marks each as flickref's, and within how many bytes it comes.
OPTIONAL = {
    **dict.fromkeys((ANNOTATED, FRAME, REPORT, TRACE), (STAMP, 256)),
    **dict.fromkeys((VIDEO, HIGHLIGHTS), (STAMP, 16_000_000)),
    **dict.fromkeys((CALLS_CSV, POSITIONS_CSV), ("\ufefft_s", 8)),
}


class Results:
    """Files are drafted in a hidden folder, and moved into place together by `publish`."""

    def __init__(self, folder: Path | None, source: Path) -> None:
        self._source = source
        self._made: list[Path] = []
        try:
            self.folder = self._make(folder) if folder else self._make_new(Path(source.stem))
            for name in (TABLE, POSITIONS, CALLS, *OPTIONAL):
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
        if self.is_source(name) or ((self.folder / name).exists() and not self._is_ours(name)):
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

    def publish(self) -> None:
        """Move the drafts into place, and delete what is left of an earlier run, lest it be taken for this one's."""
        for name in OPTIONAL:
            if self._is_ours(name) and not self.is_source(name):
                (self.folder / name).unlink()
        for draft in sorted(self._drafts.iterdir()):  # table.json comes last, so it marks a whole set
            draft.replace(self.folder / draft.name)

    def add(self, name: str) -> Path:
        """Publish one more draft."""
        return self.draft(name).replace(self.folder / name)

    def publish_frame(self, picture: Image.Image) -> Path:
        """Publish the picture in which no pitch was found, and touch nothing else."""
        if self.is_source(FRAME):
            return self.folder / FRAME
        if (self.folder / FRAME).exists() and not self._is_ours(FRAME):
            self.folder = self._make_new(self.folder / "no-pitch")
        self.draft_picture(FRAME, picture)
        return self.add(FRAME)

    def is_source(self, name: str) -> bool:
        return (self.folder / name).exists() and (self.folder / name).samefile(self._source)

    def _is_ours(self, name: str) -> bool:
        with suppress(OSError), (self.folder / name).open("rb") as file:
            mark, within = OPTIONAL[name]
            return mark.encode() in file.read(within)
        return False

    def _make(self, folder: Path) -> Path:
        self._made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _make_new(self, wish: Path) -> Path:
        """Make a folder of that name, or with a number after it if the name is taken."""
        for number in count(1):
            folder = Path(f"{wish}-{number}") if number > 1 else wish
            with suppress(FileExistsError):
                folder.mkdir()
                break
        self._made = [folder]
        return folder

    def _remove_empty_folders(self) -> None:
        for folder in self._made:
            with suppress(OSError):
                folder.rmdir()
