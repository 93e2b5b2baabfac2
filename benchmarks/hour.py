"""An hour of looped footage through the live path: python -m benchmarks.hour [--minutes 60] [--out FOLDER]

`flickref serve` takes the synthetic demo clip from the tests' fake Pi camera, at 2304x1296 and 56 fps, with replay and
recording on and one viewer. Memory is the resident set of all its processes, added up. Delay is from the exposure of
the frame in which a goal was scored, by the fake's own stamp, to that call on the socket. It exits 1 if memory passes
700 MB or grows by a tenth, or the delay drifts by 50 ms, between the second tenth of the run and the last. The time
of a fixed job is shown too, since a shared machine's own speed drifts.

A camera needs no decoding, so the clip is unpacked beforehand, into 4 GB of /dev/shm. Linux only.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import av
from websockets.sync.client import connect

from service.sources.demo import CLIP

ROOT = Path(__file__).parents[1]
OPTIONS = ["--pitch", "1180x760", "--camera-height", "1350", "--home", "pink", "--away", "blue", "--mode", "auto"]
OPTIONS += ["--source", "pi", "--record", "yes", "--half-minutes", "90", "--port", "0"]
IN_MEMORY = "/dev/shm"  # a disk would stall the camera now and then
GOAL_S = 14.86  # in the clip
MOST_MB, MOST_GROWTH, MOST_DRIFT_MS = 700, 1.1, 50
MOST_UNFILMED = 0.01
WORKING = 0.9  # of the goals must be called, and of the time must nothing be shed: an idle table would be flat too

Series = list[tuple[float, float]]  # seconds into the run, and a reading


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory_mb(pid: int, parents_command: bytes | None = None) -> float:
    """Return the memory of a process and its children.

    A child that has yet to start its own program shows its parent's memory, and is left out.
    """
    total = 0.0
    with suppress(OSError):
        if (command := Path(f"/proc/{pid}/cmdline").read_bytes()) == parents_command:
            return 0.0
        total = resident_mb(pid)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(memory_mb(int(child), command) for child in children.read_text().split())
    return total


def fixed_job_us() -> float:
    """Time a fixed piece of work, to show whether the machine itself has slowed."""
    began = time.thread_time()
    sorted(map(str, range(3000)))
    return 1e6 * (time.thread_time() - began)


def medians(readings: Series, run_s: float) -> list[float]:
    """Return the median of each tenth of the run."""
    return [median([v for t, v in readings if int(10 * t / run_s) == n] or [float("nan")]) for n in range(10)]


def show_tenth(n: int, series: dict[str, Series], run_s: float) -> None:
    shown = (f"{name} {medians(readings, run_s)[n]:.0f}" for name, readings in series.items())
    print(f"Tenth {n + 1:2}, medians:", " | ".join(shown), flush=True)


def watch(pid: int, address: str, folder: Path, clip: Path, run_s: float) -> tuple[dict[str, Series], Counter[str]]:
    names = ("memory MB", "of it, server", "goal delay ms", "frame delay ms", "fps", "fixed job µs")
    series: dict[str, Series] = {name: [] for name in names}
    counts: Counter[str] = Counter()
    began, phase, shown = None, "", 0
    with connect(address, proxy=None) as socket:
        while shown < 10:
            message, now = json.loads(socket.recv(60)), time.monotonic()
            if message["type"] == "status":
                health, counts["dropped frames"] = message["health"], message["dropped_frames"]
                counts["unfilmed frames"] = health["unfilmed_frames"]
                counts["interruptions"] += phase == "playing" != message["phase"]
                phase = message["phase"]
                if health["fps"] and began is None:
                    began = now
                    direct(folder, playing=True, clip=clip)
                if health["fps"] and began is not None:
                    counts["heartbeats with work shed"] += bool(health["shed"])
                    readings = {"memory MB": memory_mb(pid), "of it, server": resident_mb(pid)}
                    readings |= {"frame delay ms": health["delay_ms"], "fps": health["fps"]}
                    readings["fixed job µs"] = fixed_job_us()
                    for name, value in readings.items():
                        series[name].append((now - began, value))
            for call in message.get("calls", []) if message["type"] == "calls" and began else []:
                counts[f"{call['kind']} {call['verdict']}"] += 1
                if call["kind"] == "goal":
                    goals = [float(stamp) + GOAL_S for stamp in (folder / "stamps").read_text().split()]
                    delay_s = min((now - goal for goal in goals), key=abs)
                    series["goal delay ms"].append((now - (began or 0), 1000 * delay_s))
            if began is not None and now - began >= (shown + 1) * run_s / 10:
                show_tenth(shown, series, run_s)
                shown += 1
    counts["heartbeats"] = len(series["fps"])
    counts["playings"] = len((folder / "stamps").read_text().split())
    return series, counts


def unpack(path: Path) -> None:
    """Write the demo clip as raw video, which costs nothing to decode."""
    with av.open(str(CLIP)) as clip, av.open(str(path), "w") as container:
        film = clip.streams.video[0]
        stream = container.add_stream("rawvideo", film.average_rate, width=film.width, height=film.height)
        for frame in clip.decode(film):
            container.mux(stream.encode(frame))


def direct(folder: Path, playing: bool, *, clip: Path = CLIP, **faults: object) -> None:
    """Tell the fake camera what to show, and which faults to have."""
    world = {"clip": str(clip), "loop": True, "playing": playing, "stamps": str(folder / "stamps"), **faults}
    (folder / "draft").write_text(json.dumps(world))
    (folder / "draft").replace(folder / "camera.json")


@contextmanager
def served(folder: Path, clip: Path = CLIP) -> Iterator[tuple[int, str]]:
    """The server's process, and the address of its socket."""
    direct(folder, playing=False, clip=clip)
    paths = os.pathsep.join(map(str, (ROOT / "tests/service/sources/fake", ROOT)))
    environment = {"PYTHONPATH": paths, "FAKE_CAMERA": str(folder / "camera.json"), "FLICKREF_HOME": str(folder)}
    command = [sys.executable, "-m", "service", "serve", *OPTIONS]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (port := server.stdout and re.search(r":(\d+)/", server.stdout.readline())):
                sys.exit("the table did not start")
            yield server.pid, f"ws://127.0.0.1:{port[1]}/api/v1/live"
        finally:
            server.terminate()


def run(folder: Path, run_s: float) -> int:
    with tempfile.TemporaryDirectory(dir=IN_MEMORY) as scratch:
        unpack(clip := Path(scratch, "clip.nut"))
        with served(folder, clip) as (pid, address):
            series, counts = watch(pid, address, folder, clip, run_s)
    memory, delay = medians(series["memory MB"], run_s), medians(series["goal delay ms"], run_s)
    peak = max(mb for _, mb in series["memory MB"])
    recorded_mb = sum(path.stat().st_size for path in folder.glob("recordings/*")) / 1e6
    print(f"Peak memory {peak:.0f} MB. Recorded {recorded_mb:.0f} MB. {dict(sorted(counts.items()))}")
    flat = peak < MOST_MB and memory[-1] < MOST_GROWTH * memory[1] and abs(delay[-1] - delay[1]) < MOST_DRIFT_MS
    scored = counts["goal yes"] >= WORKING * (counts["playings"] - 1)
    filmed = counts["heartbeats with work shed"] <= (1 - WORKING) * counts["heartbeats"] and recorded_mb > 0
    filmed &= counts["unfilmed frames"] <= MOST_UNFILMED * run_s * median(fps for _, fps in series["fps"])
    return int(not (flat and scored and filmed) or counts["interruptions"] > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the table's data")
    args = parser.parse_args()
    if args.out:
        args.out.mkdir()
        return run(args.out, 60 * args.minutes)
    with tempfile.TemporaryDirectory() as folder:
        return run(Path(folder), 60 * args.minutes)


if __name__ == "__main__":
    sys.exit(main())
