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

MOST_REPLAYS = 60  # more than a match has of goals and close calls; each costs a second or so


class VideoReportWriter:
    def __init__(
        self, job: Job, run: ResultWriter, processor: FrameProcessor, results: Results, files: ExitStack
    ) -> None:
        """What is written frame by frame is closed with `files`."""
        self._job, self._run, self._results = job, run, results
        self._chronicle = ReportCollector(run, processor)
        self._positions: PositionCsvWriter | None = None
        self._video: AnnotatedVideo | None = None
        if job.report:
            self._positions = files.enter_context(
                closing(PositionCsvWriter(results.draft(POSITIONS_CSV), job.settings))
            )
        if job.video:
            video = AnnotatedVideo(results.draft(VIDEO), run, processor, self._chronicle, job.settings)
            self._video = files.enter_context(closing(video))

    def follow(self, frame: Frame | None) -> None:
        """With no frame, for the calls that come at the end."""
        self._chronicle.follow()
        if frame and self._positions and self._run.changed and self._run.assessment:
            self._positions.take(frame.t, self._run.assessment)
        if frame and self._video:
            self._video.add(frame)

    def publish(self, recording: RecordingSpan, stop: InterruptFlag, voice: JobOutput) -> None:
        """Each file as it is ready. Ctrl-C ends the replays, and the rest is still written."""
        job, results, chronicle = self._job, self._results, self._chronicle
        score = score_words(chronicle.claims.values())
        voice.tell(Severity.RESULT, f"{job.settings.home_name} v {job.settings.away_name}: {score}.")
        if job.report:
            calls = ((each.call, each.finding.judgement if each.finding else None) for each in chronicle.exhibits)
            write_calls(results.draft(CALLS_CSV), calls, job.settings, chronicle.warm_up_until)
            results.add(CALLS_CSV)
            replays = self._replays(recording, stop, voice)
            write_page(results.draft(REPORT), match_page(recording, chronicle, replays, job.settings))
            voice.tell(Severity.DETAIL, f"Report: {results.add(REPORT)}")
        if job.video:
            voice.tell(Severity.DETAIL, f"Video: {results.folder / VIDEO}")
        if job.highlights and not stop.asked:
            self._highlights(recording, stop, voice)

    def _film(self, recording: RecordingSpan) -> closing[ReplayRenderer]:
        return closing(ReplayRenderer(self._job.path, self._job.settings, (recording.from_s, recording.to_s)))

    def _replays(self, recording: RecordingSpan, stop: InterruptFlag, voice: JobOutput) -> dict[int, bytes]:
        exhibits, replays = self._chronicle.exhibits, dict[int, bytes]()
        chosen = sorted(
            worth_a_replay(exhibits, self._chronicle.claims)[:MOST_REPLAYS], key=lambda n: exhibits[n].call.t
        )
        with self._film(recording) as film:
            for done, number in enumerate(chosen):
                if stop.asked:
                    break
                voice.count("Making replays", done, len(chosen))
                try:
                    replays[number] = replay(film, exhibits[number], self._results.draft("replay.mp4"))
                except Unreadable as failure:  # it has been moved, or its card pulled out
                    voice.tell(Severity.WARNING, f"The report lacks its replays: {failure}")
                    break
        return replays

    def _highlights(self, recording: RecordingSpan, stop: InterruptFlag, voice: JobOutput) -> None:
        draft = self._results.draft(HIGHLIGHTS)
        with (
            self._film(recording) as film,
            closing(highlights(film, self._chronicle, self._job.settings, draft)) as work,
        ):
            for done, whole in work:
                voice.count("Making highlights", done, whole)
                if stop.asked:
                    break
        if draft.exists():
            voice.tell(Severity.DETAIL, f"Highlights: {self._results.add(HIGHLIGHTS)}")
        else:
            voice.tell(Severity.WARNING, "There were no goals or close calls, so there are no highlights.")
