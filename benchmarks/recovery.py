"""How soon a stalled camera is shown as lost, and how soon it is back: python benchmarks/recovery.py

It uses the tests' fake Pi camera, and exits 1 if "camera lost" ever takes over 2 s to reach a viewer.
"""

from __future__ import annotations

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from hour import direct, served
from websockets.sync.client import ClientConnection, connect

FAULTS: dict[str, dict[str, Any]] = {
    "stalls": {"silent": True},
    "stalls, and will not stop": {"silent": True, "stop_hangs": True},
    "is unplugged": {"model": None},
}
TIMES, AWAY_S, MOST_S = 3, 3.0, 2.0


def until(socket: ClientConnection, phase: str, after_s: float = 0.0) -> float:
    began = time.monotonic()
    while json.loads(socket.recv(60)).get("phase") != phase or time.monotonic() - began < after_s:
        pass
    return time.monotonic() - began


def main() -> int:
    worst_s = 0.0
    print(f"{'The camera':28}{'lost after s':>14}{'back after s':>14}   (the worst of {TIMES})")
    with (
        tempfile.TemporaryDirectory() as name,
        served(Path(name)) as (_, address),
        connect(address, proxy=None) as link,
    ):
        for fault, world in FAULTS.items():
            lost, back = [], []
            for _ in range(TIMES):
                until(link, "playing", 1.0)
                direct(Path(name), False, **world)
                lost.append(until(link, "camera_lost"))
                until(link, "camera_lost", AWAY_S)
                direct(Path(name), False)
                back.append(until(link, "playing"))
            print(f"{fault:28}{max(lost):14.2f}{max(back):14.1f}", flush=True)
            worst_s = max(worst_s, *lost)
    return int(worst_s > MOST_S)


if __name__ == "__main__":
    sys.exit(main())
