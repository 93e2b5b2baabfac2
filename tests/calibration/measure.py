"""Measures calibration alone on benchmark photos: python -m tests.calibration.measure FOLDER"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from calibration import Hints, calibrate, rescale
from rules.values.pitch import End, Side

BALL_RADIUS_MM = 11


def edge_errors(table, ball):
    """The ball's true place and margins pin the painted edges. Gives each error and its sigma."""
    x, y, pitch = ball["x"], ball["y"], table.pitch
    end, side = End(1 if x > 0 else -1), Side(1 if y > 0 else -1)

    def beyond(line, sign, across, along):
        margin = sign * (across - line.middle_at(along)) - line.width_mm / 2 - BALL_RADIUS_MM
        return margin, np.hypot(line.sigma_at(along), table.place_sigma_mm)

    margins = {
        "shootable": beyond(pitch.shooting_lines[end], end, x, y),
        "out": max(beyond(pitch.goal_lines[end], end, x, y), beyond(pitch.touchlines[side], side, y, x)),
    }
    return [(abs(margin - ball[name]), sigma) for name, (margin, sigma) in margins.items() if name in ball]


def main(folder):
    cv2.setNumThreads(1)
    rows = defaultdict(lambda: defaultdict(list))
    for path in sorted(Path(folder).glob("*.json")):
        truth = json.loads(path.read_text())
        options = dict(zip(truth["options"][::2], truth["options"][1::2], strict=True))
        length, width = map(float, options["--pitch"].split("x"))
        given = Hints((length, width), float(options.get("--camera-height", 0)) or None)
        rgb = cv2.cvtColor(cv2.imread(str(path.with_name(truth["file"]))), cv2.COLOR_BGR2RGB)
        for mode, hints in (("options", given), ("none", Hints())):
            start = time.process_time()
            table = calibrate(rgb, hints)
            row = rows[mode, truth["rig"]]
            row["cpu"].append(time.process_time() - start)
            if mode == "none":
                table = rescale(table, length / table.pitch.length_mm, 0.0, hints)
            row["edges"] += edge_errors(table, truth["positions"][0]["ball"])
            row["height"].append(abs(table.camera.position_mm[2] / truth["camera"]["position"][2] - 1))
            row["paint"].append(abs(table.pitch.centre_line.width_mm - truth["line_width"]))
            row["width"].append(abs(table.pitch.width_mm - width))
    for (mode, rig), row in sorted(rows.items()):
        errors, sigmas = np.array(row["edges"]).T
        print(
            f"{mode:8}{rig:7} edge p95 {np.percentile(errors, 95):.2f} mm, {(errors < 2 * sigmas).sum()}/{len(errors)}"
            f" in 2 sigma; worst: height {max(row['height']):.1%}, line width {max(row['paint']):.2f} mm,"
            f" pitch width {max(row['width']):.1f} mm, {max(row['cpu']):.2f} s"
        )


if __name__ == "__main__":
    main(sys.argv[1])
