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
from service.reports.collector import ReportCollector
from service.reports.match_page import match_page
from service.reports.page_files import write_page
from service.reports.replays import ReplayRenderer, highlights, replay, worth_a_replay
from service.reports.score import score_words
from service.reports.spreadsheets import PositionCsvWriter, write_calls
from service.sources.stretches import RecordingSpan
from service.storage.results import CALLS_CSV, HIGHLIGHTS, POSITIONS_CSV, REPORT, VIDEO, Results
from vision.frame import Frame

MAX_REPLAYS = 60  # more than a match has of goals and close calls; each costs a second or so


class VideoReportWriter:
    """Writes a video's report, spreadsheets, annotated video and highlights."""

    def __init__(
        self, job: Job, writer: ResultWriter, processor: FrameProcessor, results: Results, files: ExitStack
    ) -> None:
        """The files that are written frame by frame are registered with `files`, which closes them."""
        self._job, self._writer, self._results = job, writer, results
        self._collector = ReportCollector(writer, processor)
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
        """Publish each file as it is ready. Ctrl-C ends the replays, and the rest is still written."""
        job, results, collector = self._job, self._results, self._collector
        score = score_words(collector.candidates.values())
        output.line(Severity.RESULT, f"{job.settings.home_name} v {job.settings.away_name}: {score}.")
        if job.report:
            calls = ((each.call, each.finding.judgement if each.finding else None) for each in collector.all_evidence)
            write_calls(results.draft(CALLS_CSV), calls, job.settings, collector.warm_up_until)
            results.add(CALLS_CSV)
            replays = self._replays(recording, stop, output)
            write_page(results.draft(REPORT), match_page(recording, collector, replays, job.settings))
            output.line(Severity.DETAIL, f"Report: {results.add(REPORT)}")
        if job.video:
            output.line(Severity.DETAIL, f"Video: {results.folder / VIDEO}")
        if job.highlights and not stop.requested:
            self._highlights(recording, stop, output)

    def _renderer(self, recording: RecordingSpan) -> closing[ReplayRenderer]:
        return closing(ReplayRenderer(self._job.path, self._job.settings, (recording.from_s, recording.to_s)))

    def _replays(self, recording: RecordingSpan, stop: InterruptFlag, output: JobOutput) -> dict[int, bytes]:
        all_evidence, replays = self._collector.all_evidence, dict[int, bytes]()
        chosen = sorted(
            worth_a_replay(all_evidence, self._collector.candidates)[:MAX_REPLAYS], key=lambda n: all_evidence[n].call.t
        )
        with self._renderer(recording) as renderer:
            for done, number in enumerate(chosen):
                if stop.requested:
                    break
                output.progress_count("Making replays", done, len(chosen))
                try:
                    replays[number] = replay(renderer, all_evidence[number], self._results.draft("replay.mp4"))
                except Unreadable as failure:  # it has been moved, or its card pulled out
                    output.line(Severity.WARNING, f"The report lacks its replays: {failure}")
                    break
        return replays

    def _highlights(self, recording: RecordingSpan, stop: InterruptFlag, output: JobOutput) -> None:
        draft = self._results.draft(HIGHLIGHTS)
        with (
            self._renderer(recording) as renderer,
            closing(highlights(renderer, self._collector, self._job.settings, draft)) as work,
        ):
            for done, whole in work:
                output.progress_count("Making highlights", done, whole)
                if stop.requested:
                    break
        if draft.exists():
            output.line(Severity.DETAIL, f"Highlights: {self._results.add(HIGHLIGHTS)}")
        else:
            output.line(Severity.WARNING, "There were no goals or close calls, so there are no highlights.")
