"""Saves each call that the referee marks as wrong in a ZIP, with all that is needed to judge it again."""

from __future__ import annotations

import base64
import io
import json
import threading
import zipfile
from pathlib import Path

from service.storage.file_store import FileStore
from service.storage.schemas import IssuedCall, ReplayRecord
from service.table.declines import Declined
from service.table.history import MatchHistory

FORMAT = 1
README = """\
A call that the referee marked as wrong. To judge the clip again, in this folder:

    {command}

clip.mp4       the seconds round the call, as kept for replay
crops/         the ball at the camera's full size, named by the time in the clip
clip.trace     what the table detected in the 20 s up to the clip's end. To judge that again, with no pictures:
               flickref analyze clip.trace --verbose
settings.toml  the pitch, the camera's height, the colours, the ends and the readings at the time
table.json     the calibration at the time, in pixels of the camera's full picture
call.json      the call as it was issued, its time in the clip, and the referee's answer
"""


class WrongCallStore:
    def __init__(self, folder: Path, history: MatchHistory) -> None:
        self._files, self._history, self._lock = FileStore(folder / "wrong-calls"), history, threading.Lock()

    def mark(self, match_id: str, number: int, answer: str, note: str) -> None:
        """Save a call's bundle, unless the very same one is there already."""
        replay, name = json.loads(self._history.replay(match_id, number)), bundle_name(match_id, number)
        bundle = _bundle(replay, self._history.call(match_id, number), answer, note)
        try:
            with self._lock:
                if bundle != self._files.get(name):
                    self._files.put(name, bundle)
        except OSError:
            raise Declined("disk_full") from None

    def bundle(self, match_id: str, number: int) -> bytes:
        if bundle := self._files.get(bundle_name(match_id, number)):
            return bundle
        raise Declined("not_found")


def bundle_name(match_id: str, number: int) -> str:
    return f"wrong-call-{match_id}-{number}.zip"


def _bundle(replay: ReplayRecord, call: IssuedCall, answer: str, note: str) -> bytes:
    files: dict[str, str | bytes] = {"clip.mp4": base64.b64decode(replay["video"])}
    for t, crop in zip(replay["times"], replay["crops"], strict=True):
        if crop:
            files[f"crops/{t:06.3f}.jpg"] = base64.b64decode(crop)
    if trace := replay.get("trace"):
        files["clip.trace"] = base64.b64decode(trace)
    command = "flickref analyze clip.mp4"
    if calibration := replay["calibration"]:
        table = calibration["table"]
        scale = replay["size_px"][0] / table["camera"]["size_px"][0]
        corners = ",".join(f"{part * scale:.0f}" for corner in table["corners_px"] for part in corner)
        command += f" --settings settings.toml --corners={corners}"
        files |= {"settings.toml": calibration["settings"], "table.json": json.dumps(table, indent=1)}
    wrong = {"format": FORMAT, "call": call, "t_in_clip": replay["moment"], "answer": answer, "note": note}
    files |= {"call.json": json.dumps(wrong, indent=1), "README.txt": README.format(command=command)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # with no date: a Pi's may be one that ZIP refuses
    return packed.getvalue()
