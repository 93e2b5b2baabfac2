"""The library of a server that is already running: a photo's answer, and a large upload beside a match.

    python benchmarks/library.py [photo] [upload] [--gb 2] [--photo FILE]

The photo is a frame of the demo clip, which is synthetic, enlarged to 12 megapixels. The match is that clip, played
as a camera would give it: once alone, and once while the upload runs. Linux only. Exits 1 if the photo takes over 3 s,
if the upload adds over 100 MB to the server's memory, or if the calls differ.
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
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any

from photo import DEMO_OPTIONS, SAVE_DEMO_FRAME, run
from PIL import Image

from service.sources.demo import CLIP

MOST_PHOTO_S, MOST_ADDED_MB = 3.0, 100
PHOTO_PIXELS, PHOTO_RUNS = 12_000_000, 5
CHUNK_BYTES = 2 * 1024 * 1024  # as the page sends them
CLIP_S = 17.0
SAME_TIME_S = 0.25
ENTRIES = "/api/v1/library/entries"


class ServerProcess:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        self.pid, self._port = process.pid, int(re.findall(r":(\d+)/", process.stdout.readline())[0])

    def ask(self, method: str, path: str, body: bytes | dict[str, Any] | None = None) -> Any:
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as link:
            data = json.dumps(body) if isinstance(body, dict) else body
            link.request(method, path, data, {"Content-Type": "application/json"})
            answer = (response := link.getresponse()).read()
        if response.status >= 300:
            sys.exit(f"{path}: {answer.decode()}")
        return json.loads(answer) if answer.startswith((b"{", b"[")) else answer

    def begin(self, kind: str, size: int) -> str:
        entry = self.ask("POST", ENTRIES, {"kind": kind, "name": kind, "size": size, "key": str(time.time())})
        return f"{ENTRIES}/{entry['id']}"

    def memory_mb(self) -> float:
        return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1000

    def children_cpu_s(self) -> float:
        lists = Path(f"/proc/{self.pid}/task").glob("*/children")
        stats = [Path(f"/proc/{pid}/stat").read_text() for each in lists for pid in each.read_text().split()]
        return sum(int(n) for stat in stats for n in stat.rpartition(")")[2].split()[11:13]) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(*options: str) -> Iterator[ServerProcess]:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "service", "serve", "--port", "0", *options]
        environment = os.environ | {"FLICKREF_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield ServerProcess(process)
            finally:
                process.terminate()


def time_photo(path: Path | None) -> bool:
    with tempfile.TemporaryDirectory() as scratch, serving() as server:
        server.ask("GET", ENTRIES)  # as opening the page does
        if path is None:
            run(["-c", SAVE_DEMO_FRAME, str(path := Path(scratch, "frame.jpg"))])
        with Image.open(path) as small:
            scale = (PHOTO_PIXELS / (small.width * small.height)) ** 0.5
            large = small.resize((round(small.width * scale), round(small.height * scale)), Image.Resampling.BICUBIC)
        large.save(photo := Path(scratch, "large.jpg"), quality=95)
        data, times = photo.read_bytes(), []
        time.sleep(5)  # as taking the photo does
        for _ in range(PHOTO_RUNS):
            entry, cpu_s = server.begin("photo", len(data)), server.children_cpu_s()
            for offset in range(0, len(data), CHUNK_BYTES):
                arrived = time.perf_counter()
                server.ask("PUT", f"{entry}/file?offset={offset}", data[offset : offset + CHUNK_BYTES])
            while (found := server.ask("GET", entry))["state"] not in ("ready", "failed"):
                time.sleep(0.05)
            server.ask("GET", f"/library/{found['id']}")
            times.append((time.perf_counter() - arrived, server.children_cpu_s() - cpu_s))
    wall_s, cpu_s = map(median, zip(*times, strict=True))
    print(f"{large.width}x{large.height}: {found['result']}")
    print(f"from its last chunk to its page: median {wall_s:.2f} s, first {times[0][0]:.2f} s; job's CPU {cpu_s:.2f} s")
    return bool(wall_s <= MOST_PHOTO_S)


def play(upload_bytes: int) -> tuple[list[tuple[str, str, float]], float]:
    """Play the clip with an upload beside it. Return the calls, and the most that the server's memory grew."""
    with serving("--source", str(CLIP), *DEMO_OPTIONS, "--home-end", "left", "--mode", "auto") as server:
        before_mb = most_mb = server.memory_mb()
        entry = server.begin("video", upload_bytes + 1) if upload_bytes else ""  # never whole, so never judged
        chunk, began = b"\0\0\0\x18ftypmp42".ljust(CHUNK_BYTES, b"x"), time.monotonic()
        for offset in range(0, upload_bytes - CHUNK_BYTES + 1, CHUNK_BYTES):
            time.sleep(max(began + CLIP_S * offset / upload_bytes - time.monotonic(), 0))  # to last the whole clip
            server.ask("PUT", f"{entry}/file?offset={offset}", chunk)
            most_mb = max(most_mb, server.memory_mb())
        if upload_bytes:
            print(f"sent {upload_bytes / 1e9:.1f} GB in {time.monotonic() - began:.0f} s")
        while (state := server.ask("GET", "/api/v1/state"))["status"]["phase"] != "ended":
            time.sleep(0.5)
            most_mb = max(most_mb, server.memory_mb())
        calls = server.ask("GET", f"/api/v1/matches/{state['match']['id']}/calls")
    return [(call["kind"], call["verdict"], call["t"]) for call in calls], most_mb - before_mb


def measure_upload(size: int) -> bool:
    (alone, alone_mb), (beside, beside_mb) = play(0), play(size)
    same = len(alone) == len(beside) > 0 and all(
        a[:2] == b[:2] and abs((a[2] - alone[0][2]) - (b[2] - beside[0][2])) < SAME_TIME_S
        for a, b in zip(alone, beside, strict=True)
    )
    print(f"the server's memory grew by {alone_mb:.0f} MB with the match alone, and {beside_mb:.0f} MB with the upload")
    print(f"the same {len(alone)} calls" if same else f"the calls differ:\n{alone}\n{beside}")
    return same and beside_mb - alone_mb <= MOST_ADDED_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["photo", "upload"])
    parser.add_argument("--gb", type=float, default=2.0)
    parser.add_argument("--photo", type=Path)
    args = parser.parse_args()
    met = [time_photo(args.photo)] if "photo" in args.parts else []
    met += [measure_upload(round(args.gb * 1e9))] if "upload" in args.parts else []
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
