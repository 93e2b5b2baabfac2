"""The largest files that `analyze` takes, and some just over its limits, each under a 2 GB cap on address space.

    python benchmarks/largest.py

They are a frame of the synthetic demo clip, enlarged. Making them needs the `test` extra and about 4 GB of memory.
Exits 1 if one ends otherwise than it should. Linux only.
"""

from __future__ import annotations

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from photo import DEMO_OPTIONS

CAP_BYTES = 2 * 10**9
PHONE_PX, TOO_MANY_PX = (16320, 12240), (17600, 13200)  # 200 and 232 megapixels
CASES = {  # size, and the exit status that is due
    "200mp.jpg": (PHONE_PX, 0),
    "200mp-progressive.jpg": (PHONE_PX, 0),
    "200mp.png": (PHONE_PX, 0),
    "200mp.heic": (PHONE_PX, 0),
    "63mp.webp": ((9216, 6912), 0),
    "63mp.avif": ((9216, 6912), 0),
    "8k.mp4": ((7680, 4320), 0),
    "232mp.jpg": (TOO_MANY_PX, 3),
    "232mp.png": (TOO_MANY_PX, 3),
    "108mp.webp": ((12000, 9000), 3),
    "16k.mp4": ((15360, 8640), 3),
    "16k.ts": ((15360, 8640), 3),
}


def make(path: Path, size_px: tuple[int, int]) -> None:
    import av
    import cv2
    import numpy as np
    from PIL import Image

    from service.sources.demo import CLIP, SETTINGS
    from service.sources.files.opening import open_file

    rgb = next(open_file(CLIP, SETTINGS).frames).rgb()
    border = round(rgb.shape[1] * size_px[1] / size_px[0] - rgb.shape[0]) // 2
    large = np.asarray(
        cv2.resize(cv2.copyMakeBorder(rgb, border, border, 0, 0, cv2.BORDER_CONSTANT), size_px), np.uint8
    )
    if path.suffix in (".mp4", ".ts"):
        with av.open(str(path), "w") as container:
            stream = container.add_stream("libx264", 30, {"preset": "ultrafast", "threads": "1"})
            stream.width, stream.height = size_px
            frame = av.VideoFrame.from_ndarray(large, "rgb24").reformat(format="yuv420p")
            for frame.pts in range(30 if size_px[0] < 10_000 else 2):
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
    elif path.suffix == ".heic":
        import pillow_heif

        pillow_heif.register_heif_opener(grid_tile_size=512)  # in tiles, as phones write them
        Image.fromarray(large).save(path, enc_params={"preset": "ultrafast"})
    else:
        Image.fromarray(large).save(path, progressive="progressive" in path.name, compress_level=1, method=0, speed=10)


def main() -> int:
    missed = False
    print(f"{'':24}{'status':>7}{'CPU s':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (size_px, due) in CASES.items():
            if sys.argv[1:] and name not in sys.argv[1:]:
                continue
            maker = multiprocessing.Process(target=make, args=(path := Path(scratch, name), size_px))
            maker.start()  # apart, because a child's peak memory counts what its parent held when it forked
            maker.join()
            child = subprocess.Popen(
                [sys.executable, "-m", "service", "analyze", path, *DEMO_OPTIONS, "--out", Path(scratch, "results")],
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)),
            )
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            cpu_s = usage.ru_utime + usage.ru_stime
            print(f"{name:24}{child.returncode:7}{cpu_s:8.1f}{usage.ru_maxrss / 976.6:9.0f}")
            missed |= child.returncode != due or maker.exitcode != 0
    return missed


if __name__ == "__main__":
    sys.exit(int(main()))
