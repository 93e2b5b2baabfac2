"""The processor time of `analyze --no-report`, start-up included, against that of decoding the same video alone.

The two run side by side, so that a busy machine slows both alike, and the mean of three runs is given.
Options after the video go to `analyze`.
"""

from __future__ import annotations

import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from service.sources.files.video import time_decoding

RUNS = 3


def analysed(video: str, options: Sequence[str]) -> resource.struct_rusage:
    """Run `analyze` RUNS times, and return what the runs used together."""
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as out:
            command = [sys.executable, "-m", "service", "analyze", video, *options, "--no-report", "--out", out]
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN)


def main() -> None:
    video, *options = sys.argv[1:]
    with ThreadPoolExecutor() as pool:
        analysis, decodings = pool.submit(analysed, video, options), []
        while not analysis.done():
            decodings.append(time_decoding(Path(video), 0, None))
    usage, decoding_s = analysis.result(), mean(decodings[:-1])  # the last had the machine to itself for a while
    analysis_s = (usage.ru_utime + usage.ru_stime) / RUNS
    print(f"analyze {analysis_s:.1f} s and {usage.ru_maxrss / 1024:.0f} MB; decoding alone {decoding_s:.1f} s")
    print(f"ratio {analysis_s / decoding_s:.2f}")


if __name__ == "__main__":
    main()
