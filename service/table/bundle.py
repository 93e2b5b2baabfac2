"""A wrong call, with all that is needed to judge it again."""

from __future__ import annotations

import base64
import io
import json
import zipfile

from service.storage.records import Record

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


def bundle(replay: bytes, call: Record, answer: str, note: str) -> bytes:
    kept = json.loads(replay)
    files: dict[str, str | bytes] = {"clip.mp4": base64.b64decode(kept["video"])}
    for t, crop in zip(kept["times"], kept["crops"], strict=True):
        if crop:
            files[f"crops/{t:06.3f}.jpg"] = base64.b64decode(crop)
    if trace := kept.get("trace"):
        files["clip.trace"] = base64.b64decode(trace)
    command = "flickref analyze clip.mp4"
    if calibration := kept["calibration"]:
        table = calibration["table"]
        scale = kept["size_px"][0] / table["camera"]["size_px"][0]
        corners = ",".join(f"{part * scale:.0f}" for corner in table["corners_px"] for part in corner)
        command += f" --settings settings.toml --corners={corners}"
        files |= {"settings.toml": calibration["settings"], "table.json": json.dumps(table, indent=1)}
    wrong = {"format": FORMAT, "call": call, "t_in_clip": kept["moment"], "answer": answer, "note": note}
    files |= {"call.json": json.dumps(wrong, indent=1), "README.txt": README.format(command=command)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # with no date: a Pi's may be one that ZIP refuses
    return packed.getvalue()
