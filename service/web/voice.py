"""Records the spoken alerts with eSpeak NG, into pages/voice/: `python -m service.web.voice [LANGUAGE...]`."""

from __future__ import annotations

import io
import subprocess
import sys
from pathlib import Path

import av
import numpy as np

from service.web.shell import CATALOGUE, PAGES

VOICES = {"en": "en-gb"}  # eSpeak's voice, where its name is not the language's code
PRONUNCIATIONS = {("it", "Back"): "bèk"}  # as Italian referees say it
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


def record_language(language: str) -> None:
    for key, word in CATALOGUE.messages[language].items():
        group, _, kind = key.partition(".")
        if group == "callKinds":
            path = PAGES / "voice" / f"{language}-{kind}.mp3"
            record(PRONUNCIATIONS.get((language, word), word), VOICES.get(language, language), path)


if __name__ == "__main__":
    for code in sys.argv[1:] or CATALOGUE.messages:
        record_language(code)
