"""Films stretches of a simulated game, and counts how the real detector fails on them. The simulator uses the rates."""

from __future__ import annotations

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import median

from calibration import Hints
from simulation.bodies import Bodies
from simulation.detector import FAST_MM_S
from simulation.filming import film
from simulation.game import SimulatedGame
from simulation.physics import KEEPERS
from simulation.studio import Studio
from vision import Frame, Kits, VisionPipeline

FPS, FROM_S = 30.0, 30.0
SAME_MM, OUTLIER_MM = 12.0, 2.0


def counted(seed: int, seconds: float) -> tuple[Counter[str], list[float]]:
    """Count the detector's faults in one stretch. Only pieces on the cloth with no hand near them count as in view."""
    history, stage = SimulatedGame(seed, FROM_S + seconds).table.history, Studio.build(seed, (1728, 1152))
    observer = VisionPipeline(Hints((1200, 800), stage.camera.position_mm[2]), Kits((255, 0, 0), (0, 0, 255)))
    counts, errors, found_at = Counter[str](), list[float](), dict[int, float]()
    for t, rgb in film(history, Bodies(history, Random(seed)), stage, FROM_S, FROM_S + seconds, FPS):
        observer.observe(Frame.from_rgb(rgb, t))
        frame, truth = observer.detections, {piece: history.at(piece, FROM_S + t) for piece in history.samples}
        found, places = [complex(*each.place) for each in frame.found], [s.place for s in truth.values() if s.place]
        counts["ghosts"] += sum(all(abs(each - place) > 2 * SAME_MM for place in places) for each in found)
        for piece, (_, place, height, lying) in truth.items():
            before = history.at(piece, FROM_S + t - 1 / FPS).place
            if place is None or before in (None, place) or height or lying or piece in KEEPERS.values():
                found_at[piece] = t if before == place else found_at.get(piece, -1.0)
                continue
            postponed = any(abs(complex(*at) - place) < 100 for at in frame.postponed)
            error = min((abs(each - place) for each in found), default=SAME_MM)
            if frame.occlusion.overlaps((place.real, place.imag)) or (postponed and error >= SAME_MM):
                found_at[piece] = t if postponed else found_at.get(piece, -1.0)
                continue
            fast = before is not None and abs(place - before) * FPS > FAST_MM_S
            kind = "first" if t - found_at.get(piece, -1.0) > 2.5 / FPS else "fast" if fast else "slow"
            counts.update({kind: 1, f"{kind} misses": error >= SAME_MM})
            if error < SAME_MM:
                found_at[piece] = t
                errors.append(error)
    return counts, errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=10.0, help="of each")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        games = [*pool.map(partial(counted, seconds=options.seconds), range(options.games))]
    counts, errors = sum((each for each, _ in games), Counter[str]()), [error for _, each in games for error in each]
    for kind in ("slow", "fast", "first"):
        print(f"{kind} misses: {counts[f'{kind} misses']} of {counts[kind]}")
    print(f"outliers: {sum(mm > OUTLIER_MM for mm in errors)} of {len(errors)}; median error {median(errors):.2f} mm")
    print(f"ghosts a second: {counts['ghosts'] / options.games / options.seconds:.2f}")


if __name__ == "__main__":
    main()
