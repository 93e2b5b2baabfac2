"""Records the spoken words of the alerts with eSpeak NG, into the pages' folder: `python -m service.web.voice`."""

from __future__ import annotations

import io
import re
import subprocess
from pathlib import Path

import av
import numpy as np

PAGES = Path(__file__).with_name("pages")
VOICES = {"en": "en-gb", "it": "it"}
SOUNDED = {("it", "Back"): "bèk"}  # as Italian referees say it
RATE = 22_050  # eSpeak's own


def record(word: str, voice: str, path: Path) -> None:
    spoken = subprocess.run(["espeak-ng", "-v", voice, "-s", "165", "--stdout", word], capture_output=True, check=True)
    with av.open(io.BytesIO(spoken.stdout), "r") as wave:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in wave.decode(audio=0)]).astype(np.float32)
    samples *= 0.95 / np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.005)
    frame = av.AudioFrame.from_ndarray(samples[None, loud[0] : loud[-1]], "fltp", "mono")
    frame.sample_rate = RATE
    with av.open(str(path), "w") as clip:
        stream = clip.add_stream("mp3", RATE, layout="mono", bit_rate=48_000)
        clip.mux([*stream.encode(frame), *stream.encode()])


def main() -> None:
    for language, voice in VOICES.items():
        kinds = (PAGES / "words" / f"{language}.js").read_text("utf-8").partition("kinds: {")[2].partition("}")[0]
        for kind, word in re.findall(r'(\w+): "(.+?)"', kinds):
            record(SOUNDED.get((language, word), word), voice, PAGES / "voice" / f"{language}-{kind}.mp3")


if __name__ == "__main__":
    main()
