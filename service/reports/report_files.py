"""Keeps a results folder's report and spreadsheet in step with its review."""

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
from service.reports.spreadsheets import write_calls
from service.settings import Settings
from service.storage.result_folder import CALLS_CSV, REPORT, ResultFolder


def current_review(folder: Path, record: MatchRecord) -> tuple[Review, bool]:
    """Return the folder's review, with the saved copies of its report merged in, and whether they had news."""
    review = read_review(folder)
    if merged := merge_saved_copies(folder, review, record):
        write_review(folder, review)
    return review, merged


def write_reviewed_files(files: ResultFolder, match: ReviewedMatch, media: Mapping[str, bytes]) -> None:
    """Replace calls.csv and report.html, once both new ones are whole."""
    with TemporaryDirectory(prefix=".flickref-", dir=files.folder) as drafts:
        write_calls(Path(drafts, CALLS_CSV), match, Settings(decimal_comma=match.record.decimal_comma))
        write_page(Path(drafts, REPORT), match_page(match, PageFiles(media)))
        for name in (CALLS_CSV, REPORT):
            files.put(Path(drafts, name), name)
