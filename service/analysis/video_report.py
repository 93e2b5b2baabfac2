"""What `analyze` writes for a video besides the three data files."""

from __future__ import annotations

from contextlib import ExitStack, closing

from service.analysis.interrupt import InterruptFlag
from service.analysis.job import Job
from service.analysis.output import JobOutput, Severity
from service.failures import Unreadable
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.reports.annotated_video import AnnotatedVideo
from service.reports.camera_views import CameraViews
from service.reports.collector import ReportCollector
from service.reports.highlights import write_highlights
from service.reports.match_evidence import match_record, moments_to_replay, pictures
from service.reports.match_record import MatchRecord, SourceVideo
from service.reports.replays import ReplayRenderer, replay
from service.reports.report_files import current_review, write_reviewed_files
from service.reports.review import Review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.score import GoalStatus
from service.reports.spreadsheets import PositionCsvWriter
from service.reports.words import Words
from service.sources.stretches import RecordingSpan, clock_time
from service.storage.evidence import MATCH, write_evidence
from service.storage.result_folder import EVIDENCE, HIGHLIGHTS, POSITIONS_CSV, REPORT, REVIEW, VIDEO
from service.storage.results import Results
from vision.frame import Frame


class VideoReportWriter:
    """Writes a video's report, spreadsheets, annotated video and highlights."""

    def __init__(
        self,
        job: Job,
        writer: ResultWriter,
        processor: FrameProcessor,
        views: CameraViews,
        results: Results,
        files: ExitStack,
    ) -> None:
        """The files that are written frame by frame are registered with `files`, which closes them."""
        self._job, self._writer, self._results = job, writer, results
        self._collector = ReportCollector(writer, processor, views, job.settings)
        self._positions: PositionCsvWriter | None = None
        self._video: AnnotatedVideo | None = None
        if job.report:
            self._positions = files.enter_context(
                closing(PositionCsvWriter(results.draft(POSITIONS_CSV), job.settings))
            )
        if job.video:
            video = AnnotatedVideo(results.draft(VIDEO), writer, processor, self._collector, job.settings)
            self._video = files.enter_context(closing(video))

    def add_frame(self, frame: Frame | None) -> None:
        """Collect the newest frame's results. Pass None for the calls that come after the last frame."""
        self._collector.follow()
        if frame and self._positions and self._writer.changed and self._writer.assessment:
            self._positions.take(frame.t, self._writer.assessment)
        if frame and self._video:
            self._video.add(frame)

    def publish(self, recording: RecordingSpan, stop: InterruptFlag, output: JobOutput) -> None:
        """Publish each file when it is whole. Ctrl-C ends the replays, and the report is still written."""
        job, results, settings = self._job, self._results, self._job.settings
        uri = job.path.resolve().as_uri()
        video = SourceVideo(job.name, results.source["fingerprint"], uri, settings.fps, settings.slowed)
        record = match_record(recording, self._collector, video, settings, by_colour=job.upload_name is not None)
        match = ReviewedMatch(record, self._review(record, output), Words(settings.language))
        for each in match.calls:
            if each.now.goal and each.now.goal.standing is GoalStatus.OPEN:
                output.line(Severity.DETAIL, f"To review, at {clock_time(each.t)}: {each.now.text}")
        reviewed = f" ({match.words.counted('changes', match.changes)})" * bool(match.changes)
        output.line(Severity.RESULT, f"{match.title}{reviewed}.")
        if job.report:
            self._report(record, match, stop, output)
        if job.video:
            output.line(Severity.DETAIL, f"Video: {results.folder / VIDEO}")
        if job.highlights and not stop.requested:
            self._highlights(match, stop, output)

    def _review(self, record: MatchRecord, output: JobOutput) -> Review:
        try:
            return current_review(self._results.folder, record)[0]
        except Unreadable as failure:
            output.line(Severity.WARNING, f"{failure}, so its corrections are not shown.")
            self._results.set_aside(REVIEW)
            return Review()

    def _renderer(self, record: MatchRecord) -> closing[ReplayRenderer]:
        return closing(ReplayRenderer(self._job.path, self._job.settings, (record.from_s, record.to_s)))

    def _report(self, record: MatchRecord, match: ReviewedMatch, stop: InterruptFlag, output: JobOutput) -> None:
        results, media, moments = self._results, pictures(self._collector), moments_to_replay(self._collector)

        def write() -> None:
            write_evidence(results.draft(EVIDENCE), MATCH, record.model_dump_json().encode(), media)
            results.add(EVIDENCE)
            write_reviewed_files(results, match, media)

        replacing = (results.folder / REPORT).exists()
        if moments and not replacing:  # so that there is a report even if the process is killed during the replays
            write()
        with self._renderer(record) as renderer:
            for done, (name, moment) in enumerate(moments.items()):
                if stop.requested:
                    break
                output.progress_count("Making replays", done, len(moments))
                try:
                    media[f"{name}.mp4"], still = replay(renderer, moment, results.draft("replay.mp4"), match.words)
                except Unreadable as failure:  # it has been moved, or its card pulled out
                    output.line(Severity.WARNING, f"The report lacks its replays: {failure}")
                    break
                if still:
                    media.setdefault(f"{name}.webp", still)
        if replacing and not all(f"{name}.mp4" in media for name in moments):
            results.set_aside(REPORT)  # it has replays that the new one lacks
        match = ReviewedMatch(record, self._review(record, output), match.words)  # the library may have added to it
        write()
        output.line(Severity.DETAIL, f"Report: {results.folder / REPORT}")

    def _highlights(self, match: ReviewedMatch, stop: InterruptFlag, output: JobOutput) -> None:
        draft = self._results.draft(HIGHLIGHTS)
        with self._renderer(match.record) as renderer, closing(write_highlights(renderer, match, draft)) as work:
            for done, whole in work:
                output.progress_count("Making highlights", done, whole)
                if stop.requested and done < whole:
                    output.line(Severity.WARNING, "The highlights were stopped, and are not written.")
                    return
        if draft.exists():
            output.line(Severity.DETAIL, f"Highlights: {self._results.add(HIGHLIGHTS)}")
        else:
            output.line(Severity.WARNING, "There were no goals or close calls, so there are no highlights.")
