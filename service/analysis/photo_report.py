"""What `analyze` writes for a photo besides the three data files."""

from __future__ import annotations

import json
from contextlib import closing
from operator import methodcaller

from service.analysis.job import Job
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.reports.dispute import DisputeBuilder
from service.reports.page_files import PageFiles, write_page
from service.reports.photo_page import photo_page
from service.reports.photo_picture import photo_picture
from service.reports.spreadsheets import PositionCsvWriter, write_calls
from service.reports.teams import home_in_words, ring_colours, seen_colours
from service.reports.verdict_text import describe_verdicts
from service.reports.words import Words
from service.storage.evidence import PHOTO, write_evidence
from service.storage.result_folder import ANNOTATED, CALLS_CSV, EVIDENCE, POSITIONS_CSV, REPORT
from service.storage.results import Results
from vision.frame import Frame


def draft_photo_report(
    job: Job,
    frame: Frame,
    processor: FrameProcessor,
    writer: ResultWriter,
    results: Results,
) -> None:
    """Draft the report's files. An upload is only ever read in the library, which needs the evidence alone."""
    assert writer.assessment
    results.claim_report(ANNOTATED, REPORT, CALLS_CSV, POSITIONS_CSV, EVIDENCE)
    rgb, table, assessment = frame.rgb(), processor.table, writer.assessment
    seen = seen_colours(processor.colours, writer.match.state.context.sides.swapped)
    dispute = DisputeBuilder(rgb, table, assessment, job.settings)
    record = dispute.record(job.name, seen, writer.warnings)
    text = json.dumps(record, default=methodcaller("item"))
    write_evidence(results.draft(EVIDENCE), PHOTO, text.encode(), dispute.media)
    if job.upload_name is not None:
        return
    words = Words(job.settings.language)
    verdicts = describe_verdicts(assessment, table, home_in_words(job.settings, seen, words), words)
    rings = ring_colours(job.settings, seen)
    results.draft_picture(ANNOTATED, photo_picture(rgb, table, assessment, rings, verdicts, writer.warnings, words))
    write_page(results.draft(REPORT), photo_page(record, PageFiles(dispute.media), words))
    write_calls(results.draft(CALLS_CSV), None, job.settings)
    with closing(PositionCsvWriter(results.draft(POSITIONS_CSV), job.settings)) as positions:
        positions.take(0.0, assessment)
