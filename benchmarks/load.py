"""The processor time of `analyze --no-report`, start-up included, against that of decoding the same video alone.

The two run side by side, so that a busy machine slows both alike. Options after the video go to `analyze`.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from service.sources.files.video import time_decoding


def main() -> None:
    video, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "service", "analyze", video, *options, "--no-report", "--out", out]
        process, decodings = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), []
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            decodings.append(time_decoding(Path(video), 0, None))
    _, status, usage = ended
    if status:
        sys.exit("analyze failed")
    analysis_s = usage.ru_utime + usage.ru_stime
    print(f"analyze {analysis_s:.1f} s and {usage.ru_maxrss / 1024:.0f} MB; decoding alone {mean(decodings):.1f} s")
    print(f"ratio {analysis_s / mean(decodings):.2f}")


if __name__ == "__main__":
    main()
