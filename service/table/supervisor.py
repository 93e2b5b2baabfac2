"""Keeps a capture process running, and starts another when it dies or hangs."""

from __future__ import annotations

import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

from service.capture.messages import (
    CaptureConfig,
    CaptureMessage,
    CapturePhase,
    CaptureReply,
    CaptureRequest,
    FrameReport,
    NewTeamsRequest,
    PreviewPicture,
)
from service.capture.outbox import Outbox
from service.capture.tuning import tune_process
from service.failures import CameraLost, Failure
from service.settings.address import Address
from service.system.logs import start_logging

POLL_S = 0.05
SILENT_S = 2.0  # after this the page is told that the verdicts are not current
HUNG_S = 15.0  # long enough for a refit on a slow machine
HUNG_SEARCHING_S = 60.0  # loading and the first calibration take longest
SLOW_PHASES = (CapturePhase.SEARCHING, CapturePhase.NO_PITCH, CapturePhase.CAMERA_LOST)
RESTART_WAITS_S = (0.2, 1.0, 3.0, 10.0)  # by how many short-lived processes there have been in a row
HEALTHY_S = 30.0
PICTURE_EVERY_S = 0.1
REPLY_TIMEOUT_S = 4.0

logger = logging.getLogger(__name__)


class CaptureControl(Protocol):
    """What the referee's actions need of a supervisor."""

    def ask(self, capture_request: CaptureRequest) -> CaptureReply: ...

    def restart(self) -> None: ...

    def change_teams(self) -> None: ...


class Supervisor:
    """Runs the capture process and passes on its messages. It calls its three callbacks on its own thread."""

    def __init__(
        self,
        config: Callable[[], CaptureConfig],
        receive: Callable[[CaptureMessage], None],
        wants_picture: Callable[[], bool],
    ) -> None:
        self._config, self._receive, self._wants_picture = config, receive, wants_picture
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._process: BaseProcess | None = None
        self._has_started = self._restarting = False
        self._lost_report: FrameReport | None = None  # the last report, if it said that the camera is lost
        self._camera: Address | None = None  # the camera that has shown the pitch. No other may stand in for it
        self.looped_at = time.monotonic()  # for the watchdog
        self._asking, self._sending = threading.Lock(), threading.Lock()
        self._to_capture: Connection | None = None
        self._reply, self._replied = CaptureReply(), threading.Event()

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        if process := self._process:
            process.kill()  # frees the thread even if it is in the middle of a message
        if self._thread.is_alive():
            self._thread.join()

    def restart(self) -> None:
        """Have the capture process replaced. No more of its messages are passed on."""
        self._restarting = True

    def change_teams(self) -> None:
        """Have the teams learnt afresh, with the camera left open and the calibration kept."""
        settings = self._config().settings
        self._send(NewTeamsRequest((settings.home, settings.away)))

    def ask(self, capture_request: CaptureRequest) -> CaptureReply:
        """Send a request and wait for the reply. One goes at a time, so that a hung process cannot fill the pipe."""
        with self._asking:
            if not self._replied.is_set():
                return CaptureReply()
            self._reply = CaptureReply()
            self._replied.clear()
            self._send(capture_request)
            self._replied.wait(REPLY_TIMEOUT_S)
            return self._reply

    def _send(self, capture_request: CaptureRequest | None) -> None:
        with self._sending, suppress(OSError):
            if self._to_capture:
                self._to_capture.send(capture_request)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def _supervise(self) -> None:
        if hasattr(signal, "pthread_sigmask"):
            # Ctrl-C reaches the whole process group, but is the server's to handle. Children inherit this mask.
            resource_tracker.ensure_running()  # first, since it clears the mask
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        quick_exits = 0
        try:
            if self._config().wait:  # the pages open at once, whatever the camera does
                self._has_started = True
                self._receive(FrameReport(CapturePhase.SEARCHING))
            while not self._stopping.is_set():
                started_at = time.monotonic()
                self._run_one()
                logger.info("the capture process ended after %.0f s", time.monotonic() - started_at)
                self._receive(
                    self._lost_report
                    or FrameReport(CapturePhase.SEARCHING if self._restarting else CapturePhase.INTERRUPTED)
                )
                quick_exits = 0 if self._restarting or time.monotonic() - started_at > HEALTHY_S else quick_exits
                longest = (
                    1 if self._lost_report else len(RESTART_WAITS_S) - 1
                )  # a loose cable is no reason to wait long
                self._stopping.wait(RESTART_WAITS_S[min(quick_exits, longest)])
                quick_exits += 1
        except Failure as failure:
            self._receive(failure)
        except Exception as error:  # a page that went on showing old verdicts would be worse than none
            self._receive(Failure(f"judging stopped: {error!r}"))
            raise

    def _run_one(self) -> None:
        """Start a capture process, and return when it has ended."""
        spawn = multiprocessing.get_context("spawn")
        from_capture, to_server = spawn.Pipe(duplex=False)
        from_server, to_capture = spawn.Pipe(duplex=False)
        self._restarting = False
        config = self._config()
        config = replace(config, source=self._camera or config.source)
        process = spawn.Process(target=_capture_main, args=(config, to_server, from_server), daemon=True)
        with from_capture, to_capture:
            with to_server, from_server:
                process.start()
            self._process, self._to_capture = process, to_capture
            self._replied.set()
            try:
                with suppress(EOFError, ConnectionError):
                    self._relay(from_capture)
            finally:
                process.kill()  # it holds nothing that needs saving
                process.join()
                with self._sending:
                    self._to_capture = None
        if not (self._has_started or self._restarting or self._stopping.is_set()):
            raise Failure("the capture process could not start")

    def _relay(self, from_capture: Connection) -> None:
        """Pass on messages until the process ends, fails or hangs, or is no longer wanted."""
        phase, heard_at, asked_at, asked = CapturePhase.SEARCHING, time.monotonic(), 0.0, False
        while not (self._stopping.is_set() or self._restarting):
            if from_capture.poll(POLL_S) and not self._restarting:
                try:
                    message = from_capture.recv()
                except OSError:  # it died in the middle of a message
                    return
                if isinstance(message, Failure):
                    if not self._has_started:
                        raise message
                    if isinstance(message, CameraLost):
                        self._lost_report = FrameReport(CapturePhase.CAMERA_LOST, warnings=(str(message),))
                        return
                    # The match goes on by hand.
                    self._receive(FrameReport(CapturePhase.INTERRUPTED, warnings=(str(message),)))
                    return
                if isinstance(message, FrameReport):
                    phase, heard_at = message.phase, time.monotonic()
                    self._camera = message.camera or self._camera
                    self._lost_report = message if phase is CapturePhase.CAMERA_LOST else None
                    if self._lost_report and not self._has_started:
                        raise CameraLost(message.warnings[0])
                elif isinstance(message, PreviewPicture):
                    asked = False
                elif isinstance(message, CaptureReply):
                    self._reply = message
                    self._replied.set()
                self._has_started = True
                self._receive(message)
            now = self.looped_at = time.monotonic()
            if now - heard_at > (HUNG_SEARCHING_S if phase in SLOW_PHASES else HUNG_S):
                return
            if now - heard_at > SILENT_S and phase is CapturePhase.PLAYING:
                phase = CapturePhase.INTERRUPTED
                self._receive(FrameReport(phase))
            # One request at a time, so this write can never fill the pipe and wait.
            if not asked and now - asked_at > PICTURE_EVERY_S and self._wants_picture():
                self._send(None)
                asked, asked_at = True, now


def _capture_main(config: CaptureConfig, to_server: Connection, from_server: Connection) -> None:
    """Run in the capture process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    start_logging()
    outbox = Outbox(to_server, from_server)
    from service.capture.main import capture  # here, so that the server never loads vision

    try:
        capture(config, outbox, outbox.errors)
    except Failure as failure:
        outbox.post(failure)
        threading.Event().wait()  # the server ends this process once it has read that
