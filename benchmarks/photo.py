"""Times `flickref analyze` on a photo, from command to exit: wall time, CPU time and peak memory.

    python benchmarks/photo.py [PHOTO [analyze options]]

With no photo, it takes a 3-megapixel frame of the demo clip, which is synthetic. Linux and macOS only.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

RUNS = 5
LIBRARIES = "import cv2, lap, numpy, onnxruntime, PIL.Image, typer"
DEMO_OPTIONS = ["--pitch", "1180x760", "--camera-height", "1350", "--home", "pink", "--away", "blue"]
# In a process of its own, because a child's peak memory counts what its parent held when it forked.
SAVE_DEMO_FRAME = """
import sys
from PIL import Image
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
frame = next(frame for frame in open_file(CLIP, SETTINGS).frames if frame.t > 14.3)
Image.fromarray(frame.rgb()).save(sys.argv[1], quality=92)
"""


class ResourceUse(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(arguments: list[str]) -> ResourceUse:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            output.seek(0)
            sys.exit(output.read())
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return ResourceUse(wall_s, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        photo = sys.argv[1:]
        if not photo:
            photo = [str(Path(scratch) / "frame.jpg"), *DEMO_OPTIONS]
            run(["-c", SAVE_DEMO_FRAME, photo[0]])
        analyze = ["-m", "service", "analyze", *photo, "--out", str(Path(scratch) / "results")]
        commands = {
            "loading the libraries alone": ["-c", LIBRARIES],
            "analyze --no-report": [*analyze, "--no-report"],
            "analyze": analyze,
        }
        # In turn, so that a busy spell of the machine falls on all of them alike.
        rounds = [[run(arguments) for arguments in commands.values()] for _ in range(RUNS)]
    print(f"{f'median of {RUNS} runs':28}{'wall s':>8}{'CPU s':>8}{'CPU ratio':>11}{'peak MB':>9}")
    reference_s = median(costs[0].cpu_s for costs in rounds)
    for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall_s, cpu_s, peak_mb = map(median, zip(*costs, strict=True))
        print(f"{name:28}{wall_s:8.2f}{cpu_s:8.2f}{cpu_s / reference_s:11.1f}{peak_mb:9.0f}")


if __name__ == "__main__":
    main()
