"""Keeps a results folder's report and spreadsheets in step with its review."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from service.reports.match_page import match_page
from service.reports.match_record import MatchRecord
from service.reports.page_files import PageFiles, write_page
from service.reports.review import Review, read_review, write_review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.saved_reviews import merge_saved_copies
from service.reports.spreadsheets import relabel_positions, write_calls
from service.settings import Settings
from service.storage.result_folder import CALLS_CSV, POSITIONS_CSV, REPORT, ResultFolder


def current_review(folder: Path, record: MatchRecord) -> tuple[Review, bool]:
    """Return the folder's review, with the saved copies of its report merged in, and whether they had news."""
    review = read_review(folder)
    if merged := merge_saved_copies(folder, review, record):
        write_review(folder, review)
    return review, merged


def write_reviewed_files(files: ResultFolder, match: ReviewedMatch, media: Mapping[str, bytes]) -> None:
    """Replace the spreadsheets and report.html, once the new ones are whole. An edited positions.csv is left."""
    with TemporaryDirectory(prefix=".flickref-", dir=files.folder) as drafts:
        write_calls(Path(drafts, CALLS_CSV), match, Settings(decimal_comma=match.record.decimal_comma))
        write_page(Path(drafts, REPORT), match_page(match, PageFiles(media)))
        names, positions = [CALLS_CSV, REPORT], files.folder / POSITIONS_CSV
        untouched = positions.exists() and not files.needs_keeping(POSITIONS_CSV)
        if untouched and relabel_positions(positions, Path(drafts, POSITIONS_CSV), match.swapped):
            names.append(POSITIONS_CSV)
        for name in names:
            files.put(Path(drafts, name), name)
