"""A whole 1080p60 match with its report: processor time against decoding alone, memory, and the report in a browser.

    python benchmarks/match.py [--minutes 30] [--keep DIR]

The match is the synthetic demo clip, encoded at 1080p60 with a key frame each second as phones do, and played over
and over. That gives a goal every 15 seconds, far more than a real report has to show. Needs the `test` extra and
Chromium. Exits 1 if a bar is missed. Linux and macOS only.
"""

from __future__ import annotations

import argparse
import math
import multiprocessing
import shutil
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

from photo import DEMO_OPTIONS, run

MOST_RATIO, MOST_MB, MOST_REPORT_MB = 2.5, 700, 20
MOST_LOAD_S, MOST_CLICK_S = 5.0, 1.0
SIZE_PX, FPS = (1920, 1080), 60
DECODE = """
import av, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_count = 1
    for frame in container.decode(video=0):
        pass
"""
UNTIL_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def film(path: Path, minutes: float) -> None:
    import av
    from splicing import splice

    from service.demo import CLIP

    passage = path.with_name("passage.mp4")
    with av.open(str(CLIP)) as clip, av.open(str(passage), "w") as container:
        stream = container.add_stream("libx264", FPS, {"crf": "20", "preset": "veryfast", "g": str(FPS)})
        stream.width, stream.height = SIZE_PX
        for number, frame in enumerate(clip.decode(video=0)):
            smaller = frame.reformat(*SIZE_PX)
            smaller.pts, smaller.time_base = number, Fraction(1, FPS)
            smaller.pict_type = av.video.frame.PictureType.NONE
            container.mux(stream.encode(smaller))
        container.mux(stream.encode())
    splice([passage] * math.ceil(minutes * 60 * FPS / (number + 1)), path)


def browse(report: Path) -> dict[str, float]:
    """Seconds until each step is on the screen."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        start = time.perf_counter()
        page.goto(report.absolute().as_uri())
        page.evaluate(UNTIL_PAINTED)
        seconds = {"opening": time.perf_counter() - start}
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
        print(f"{page.title()}. {page.locator('.call').count()} calls, {page.locator('video').count()} replays.")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--keep", type=Path, help="a folder for the results")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        match, results = Path(scratch, "match.mp4"), args.keep or Path(scratch, "results")
        maker = multiprocessing.Process(target=film, args=(match, args.minutes))
        maker.start()  # apart, because a child's peak memory counts what its parent held when it forked
        maker.join()
        # A shared machine changes speed, so the reference is taken on both sides.
        before = run(["-c", DECODE, str(match)])
        analysis = run(["-m", "service", "analyze", str(match), *DEMO_OPTIONS, "--out", str(results)])
        decoding_s = (before.cpu_s + run(["-c", DECODE, str(match)]).cpu_s) / 2
        ratio, report_mb = analysis.cpu_s / decoding_s, (results / "report.html").stat().st_size / 1e6
        print(f"{args.minutes:g} minutes: decoding {decoding_s:.0f} CPU s, analysis with report {analysis.cpu_s:.0f}.")
        print(f"Ratio {ratio:.2f}. Peak memory {analysis.peak_mb:.0f} MB. Report {report_mb:.1f} MB.")
        seconds = browse(results / "report.html")
    print("In Chromium: " + ", ".join(f"{step} {took:.2f} s" for step, took in seconds.items()) + ".")
    slow = seconds.pop("opening") > MOST_LOAD_S or max(seconds.values()) > MOST_CLICK_S
    return ratio > MOST_RATIO or analysis.peak_mb > MOST_MB or report_mb > MOST_REPORT_MB or slow


if __name__ == "__main__":
    sys.exit(int(main()))
