"""Memory and processor time of `analyze --no-report` on a video, and on the same video many times over.

    python benchmarks/length.py [--times 10] [VIDEO [analyze options]]

With no video, it takes the demo clip, which is synthetic. Exits 1 if a bar is missed. Linux and macOS only.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from photo import DEMO_OPTIONS, run
from splicing import splice

from service.sources.demo import CLIP

MOST_MB = 500
MOST_GROWTH = 1.1  # of peak memory; the allocator alone varies by a few per cent
MOST_SLOWING = 1.25  # of the time for each playing; every join moves all the pieces at once, which costs a little


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("video", type=Path, nargs="?")
    parser.add_argument("options", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    video, options = (args.video, args.options) if args.video else (CLIP, DEMO_OPTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        films = (
            splice([video], folder / "start.mp4", most_frames=1),
            video,
            splice([video] * args.times, folder / "long.mp4"),
        )
        analyze = ["-m", "service", "analyze", "--no-report", "--out", str(folder / "results"), *options]
        start_up, once, long = (run([*analyze, str(film)]) for film in films)
    print(f"{'':12}{'CPU s':>8}{'peak MB':>9}")
    for name, cost in (("one frame", start_up), ("once", once), (f"{args.times} times", long)):
        print(f"{name:12}{cost.cpu_s:8.1f}{cost.peak_mb:9.0f}")
    growth, time_ratio = long.peak_mb / once.peak_mb, (long.cpu_s - start_up.cpu_s) / (once.cpu_s - start_up.cpu_s)
    print(f"{args.times} times the footage takes {growth:.2f} times the memory and {time_ratio:.1f} times the time.")
    return max(once.peak_mb, long.peak_mb) > MOST_MB or growth > MOST_GROWTH or time_ratio > MOST_SLOWING * args.times


if __name__ == "__main__":
    sys.exit(int(main()))
