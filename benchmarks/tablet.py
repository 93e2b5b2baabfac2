"""How soon a call reaches the viewers, and how much they and replay slow analysis.

    python benchmarks/tablet.py [--rounds 4] [--pages 4] [--viewers 50]

It plays the demo clip, which is synthetic, through both real processes on loopback: by turns with no replay and no
viewers, and with replay and a crowd, of which one viewer never reads. Further playings add the referee's page in
Chromium, which is left out of the slowing since a real one has a processor of its own. A call counts as decided when
its frame's analysis ends, so the delay includes the rules and the log. Replay gives way to analysis, so the share of
frames that it kept is told too. Needs the `test` extra and idle cores.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import multiprocessing
import os
import shutil
import socket
import statistics
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads

from websockets.asyncio.client import connect

from rules.values.facts import Fact
from rules.values.position import Position
from service.capture.messages import CaptureConfig, CaptureMessage, CapturePhase, FrameReport
from service.cli.serving import SWITCH_S
from service.pipeline import frame_processor
from service.recording.segments import VideoSegment
from service.sources.demo import CLIP, SETTINGS
from service.table.session import TableSession
from service.table.supervisor import Supervisor
from service.web.app import create_app
from service.web.server import listen, web_server
from service.web.shell import serve_page_files
from vision import Frame

TIMES = "FLICKREF_BENCHMARK_TIMES"  # names the file in which the capture process leaves its times
# Noted once the page has handled the message, and so has started its sound.
NOTE_CALLS = """window.came = [];
window.WebSocket = class extends WebSocket {
  set onmessage(handle) {
    super.onmessage = handle && ((event) => {
      handle(event);
      if (event.data.startsWith('{"type":"calls"'))
        for (const call of JSON.parse(event.data).calls) came.push([call.number, Date.now() / 1000]);
    });
  }
};"""


class TimedFrameProcessor(frame_processor.FrameProcessor):
    spent_s, busy_s, frames = 0.0, 0.0, -1  # the first is the calibration

    def process(self, frame: Frame, hurry: bool = False) -> Position | None:
        start, used = time.monotonic(), time.thread_time()
        position = super().process(frame, hurry)
        self.spent_s += (time.monotonic() - start) * (self.frames >= 0)
        self.busy_s += (time.thread_time() - used) * (self.frames >= 0)
        self.frames += 1
        return position

    def take_facts(self, ended: bool = False) -> tuple[Fact, ...]:
        if ended:
            each_ms = [1000 * s / self.frames for s in (self.spent_s, self.busy_s)]
            Path(os.environ[TIMES]).write_text(json.dumps([*each_ms, self.frames + 1]))
        return super().take_facts(ended)


frame_processor.FrameProcessor = TimedFrameProcessor  # type: ignore[misc]  # the capture process imports this file too


@dataclass
class Playing:
    frame_ms: float
    processor_ms: float
    dropped: int
    filmed: float  # the share of analysed frames that replay kept
    calls: int
    delays_ms: list[float]


def crowd(port: int, count: int, parent: Connection) -> None:
    came: list[tuple[int, float]] = []
    messages, finished = [0, 0], asyncio.Event()  # to the referee's socket, and to its stalled twin

    async def view(query: str, stalled: bool = False) -> None:
        link = socket.socket()
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096 if stalled else 2**18)
        link.connect(("127.0.0.1", port))
        async with connect(f"ws://127.0.0.1:{port}/api/v1/live?{query}", sock=link, ping_interval=None) as viewer:
            if stalled:
                viewer.transport.pause_reading()
                await finished.wait()
                viewer.transport.resume_reading()
            async for text in viewer:
                messages[stalled] += query == "rate=25"
                if not stalled and isinstance(text, str) and text.startswith('{"type":"calls"'):
                    came.extend((call["number"], time.monotonic()) for call in json.loads(text)["calls"])

    async def all_view() -> None:
        views = [view("rate=25"), view("rate=25", stalled=True)]
        views += [view("topics=match,calls,pitch,position") for _ in range(count - 2)]  # as /watch asks
        viewing = asyncio.gather(*views)
        parent.send(None)
        await asyncio.to_thread(parent.recv)
        finished.set()
        await asyncio.sleep(0.5)
        # Had the buffers swallowed all that it was sent, the server would never have felt the stall.
        parent.send(came if messages[True] < messages[False] / 2 else [])
        await viewing

    asyncio.run(all_view())


def page(port: int, count: int, parent: Connection) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.add_init_script(NOTE_CALLS)
        tab.goto(f"http://127.0.0.1:{port}/")
        tab.get_by_text("Turn on sound").click()
        parent.send(None)
        parent.recv()
        came = [(number, t - time.time() + time.monotonic()) for number, t in tab.evaluate("came")]
    parent.send(came)


def play(viewers: int, with_page: bool = False) -> Playing:
    spawn, ended = multiprocessing.get_context("spawn"), threading.Event()
    decided: dict[int, float] = {}
    filmed: list[float] = []
    with tempfile.TemporaryDirectory() as folder, listen("127.0.0.1", 0) as listener:
        os.environ[TIMES] = str(times := Path(folder, "times"))
        session = TableSession(CaptureConfig(CLIP, replace(SETTINGS, replay_mb=2000 if viewers else 0)), Path(folder))

        def receive(message: CaptureMessage) -> None:
            session.receive(message)
            if isinstance(message, VideoSegment):
                filmed.extend(message.times)
            if isinstance(message, FrameReport):
                for call in session.logged_match.calls[len(decided) :]:
                    decided[call["number"]] = message.uptime
                if message.phase is CapturePhase.ENDED:
                    ended.set()

        with closing(session), closing(Supervisor(session.config, receive, lambda: False)) as supervisor:
            server = web_server(app := create_app(session, supervisor, None))
            serve_page_files(app, "desk")  # as the desk link would
            (serving := threading.Thread(target=server.run, args=([listener],))).start()
            audiences = []
            for audience in [crowd] * bool(viewers) + [page] * with_page:
                ours, theirs = spawn.Pipe()
                process = spawn.Process(target=audience, args=(listener.getsockname()[1], viewers, theirs))
                process.start()
                audiences.append((process, ours))
                ours.recv()
            session.start()
            supervisor.start()
            ended.wait()
            time.sleep(1)
            dropped, came, felt = session.status()["dropped_frames"], [], True
            for process, ours in audiences:
                ours.send(None)
                came = ours.recv()
                felt &= bool(came)
                with suppress(ProcessLookupError):
                    process.kill()
            server.should_exit = True
            serving.join()
        if not felt:
            raise SystemExit("no call arrived, or the stalled viewer never filled its buffers")
        expected = len(decided) * (1 if with_page else max(viewers - 1, 0))
        if len(came) != expected or (viewers and not any(Path(folder, "replays").iterdir())):
            raise SystemExit(f"{len(came)} of {expected} calls arrived, or no replay was kept")
        frame_ms, processor_ms, frames = json.loads(times.read_text())
        delays_ms = [1000 * (t - decided[n]) for n, t in came]
        return Playing(frame_ms, processor_ms, dropped, len(filmed) / frames, len(decided), delays_ms)


def summary(playings: list[Playing], whom: str) -> str:
    delays_ms = [ms for each in playings for ms in each.delays_ms]
    high = statistics.quantiles(delays_ms, n=20, method="inclusive")[-1]
    return (
        f"{sum(each.calls for each in playings)} calls to {whom}: median {statistics.median(delays_ms):.0f} ms, "
        f"95% within {high:.0f} ms, worst {max(delays_ms):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=4, help="pairs of playings, alone and with the crowd")
    parser.add_argument("--pages", type=int, default=4, help="playings with the referee's page as well")
    parser.add_argument("--viewers", type=int, default=50)
    args = parser.parse_args()
    if args.viewers < 2:
        parser.error("--viewers must be 2 or more, since one is stalled")
    sys.setswitchinterval(SWITCH_S)
    rounds = []
    for _ in range(args.rounds):
        alone, busy = play(0), play(args.viewers)
        rounds.append((alone, busy))
        print(
            f"analysis: {alone.frame_ms:.2f} ms a frame alone, {busy.frame_ms:.2f} ms with replay and viewers "
            f"({busy.frame_ms / alone.frame_ms - 1:+.0%}; "
            f"processor time {busy.processor_ms / alone.processor_ms - 1:+.0%}); "
            f"{alone.dropped} and {busy.dropped} frames dropped; replay kept {busy.filmed:.0%}",
            flush=True,
        )
    if rounds:
        slowing = sum(busy.frame_ms for _, busy in rounds) / sum(alone.frame_ms for alone, _ in rounds) - 1
        print(f"analysis slows by {slowing:.1%} over all rounds")
        print(summary([busy for _, busy in rounds], f"{args.viewers - 1} viewers"), flush=True)
    if paged := [play(args.viewers, with_page=True) for _ in range(args.pages)]:
        print(summary(paged, "the referee's page in Chromium"))


if __name__ == "__main__":
    main()
