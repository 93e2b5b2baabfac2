"""A whole 1080p60 match with its report: processor time against decoding alone, memory, and the report in a browser.

    python benchmarks/match.py [--minutes 30] [--megabits 20] [--keep DIR]

The match is the synthetic demo clip, encoded at 1080p60 with a key frame each second, and played over and over. That
gives a goal every 15 seconds, far more than a real report has to show. The clip is so clean that it needs only about
2 Mbit/s, and decodes very quickly; `--megabits` adds sensor noise and encodes at a phone's rate. A shared machine
changes speed, so decoding is timed on one playing at intervals all through the analysis.

Needs the `test` extra and Chromium. Exits 1 if a bar is missed, a goal is lost, or a call is made that the clip does
not hold. Linux and macOS only.
"""

from __future__ import annotations

import argparse
import json
import math
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import mean

from photo import DEMO_OPTIONS, run

from service.sources.demo import CLIP

MOST_RATIO, MOST_MB, MOST_REPORT_MB = 2.5, 700, 20
MOST_LOAD_S, MOST_CLICK_S = 5.0, 1.0
SIZE_PX, FPS, CLIP_FRAMES = (1920, 1080), 60, 926
REFERENCE_EVERY_S = 45
NOISE_LEVELS = 2.0
DECODE = """
import av, sys, time
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_count, start = 1, time.process_time()
    for frame in container.decode(video=0):
        pass
print(time.process_time() - start)
"""
UNTIL_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def film(passage: Path, match: Path, playings: int, megabits: float | None) -> None:
    import av
    import numpy as np
    from splicing import splice

    rate = {"b": f"{megabits}M"} if megabits else {"crf": "20"}
    rows = SIZE_PX[1] * 3 // 2
    noise = np.random.default_rng(0).normal(0, NOISE_LEVELS * bool(megabits), (2 * rows, SIZE_PX[0])).round()
    specks, shifts = noise.astype(np.int16), np.random.default_rng(1)
    with av.open(str(CLIP)) as clip, av.open(str(passage), "w") as container:
        stream = container.add_stream("libx264", FPS, {**rate, "preset": "veryfast", "g": str(FPS)})
        stream.width, stream.height = SIZE_PX
        for frame in clip.decode(video=0):
            planes = frame.reformat(*SIZE_PX).to_ndarray() + specks[shifts.integers(rows) :][:rows]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes.clip(0, 255).astype(np.uint8), "yuv420p")))
        container.mux(stream.encode())
    splice([passage] * playings, match)


def browse(report: Path) -> dict[str, float]:
    """Open the report in a browser, and return the seconds until each step is on the screen."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        start = time.perf_counter()
        page.goto(report.absolute().as_uri())
        page.evaluate(UNTIL_PAINTED)
        seconds = {"opening": time.perf_counter() - start}
        print(f"{page.title()}. {page.locator('.call').count()} calls, {page.locator('video').count()} replays.")
        for step, target in {
            "dismissing a goal": "button[value=dismissed]",
            "showing every call": "label[for=show-all]",
            "going to the last goal": ".mark >> nth=-1",
            "opening a replay": "summary",
        }.items():
            found = page.locator(target).first.element_handle()
            start = time.perf_counter()
            found.dispatch_event("click")
            page.evaluate(UNTIL_PAINTED)
            seconds[step] = time.perf_counter() - start
    return seconds


def miscalled(calls: Path, playings: int) -> bool:
    """Return whether the calls are wrong. Each playing must give one sure goal and no offence."""
    made = [json.loads(line) for line in calls.read_text(encoding="utf-8").splitlines()]
    goals = sum((call["kind"], call["verdict"], call["team"]) == ("goal", "yes", "home") for call in made)
    others = sum(call["kind"] not in ("start", "touch", "shootable") for call in made) - goals
    print(f"Goals: {goals} of {playings}. False calls and referrals: {others}.")
    return goals != playings or others > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--megabits", type=float)
    parser.add_argument("--keep", type=Path, help="a folder for the results")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        passage, match = Path(scratch, "passage.mp4"), Path(scratch, "match.mp4")
        results, playings = args.keep or Path(scratch, "results"), math.ceil(args.minutes * 60 * FPS / CLIP_FRAMES)
        maker = multiprocessing.Process(target=film, args=(passage, match, playings, args.megabits))
        maker.start()  # apart, because a child's peak memory counts what its parent held when it forked
        maker.join()
        references: list[float] = []
        with ThreadPoolExecutor() as threads:
            work = threads.submit(run, ["-m", "service", "analyze", str(match), *DEMO_OPTIONS, "--out", str(results)])
            while not wait([work], REFERENCE_EVERY_S if references else 0).done:
                references.append(float(subprocess.check_output([sys.executable, "-c", DECODE, passage])))
        analysis, decoding_s = work.result(), mean(references) * playings
        minutes = playings * CLIP_FRAMES / FPS / 60
        print(f"{minutes:.1f} minutes at {match.stat().st_size * 8 / minutes / 60e6:.1f} Mbit/s.")
        ratio, report_mb = analysis.cpu_s / decoding_s, (results / "report.html").stat().st_size / 1e6
        print(f"CPU s: decoding {decoding_s:.0f} (from {len(references)} playings), analysis {analysis.cpu_s:.0f}.")
        print(f"Ratio {ratio:.2f}. Peak memory {analysis.peak_mb:.0f} MB. Report {report_mb:.1f} MB.")
        wrong, seconds = miscalled(results / "calls.jsonl", playings), browse(results / "report.html")
    print("In Chromium: " + ", ".join(f"{step} {took:.2f} s" for step, took in seconds.items()) + ".")
    slow = seconds.pop("opening") > MOST_LOAD_S or max(seconds.values()) > MOST_CLICK_S
    return ratio > MOST_RATIO or analysis.peak_mb > MOST_MB or report_mb > MOST_REPORT_MB or slow or wrong


if __name__ == "__main__":
    sys.exit(int(main()))
