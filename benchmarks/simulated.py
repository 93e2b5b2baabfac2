"""Compares the match engine's calls with an independent referee's, over hours of simulated play."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from rules.values.terms import Mode
from simulation.agreement import OFFENCES, WAYS_OUT, Agreement, calls_on, calls_through, compare
from simulation.detector import SimulatedDetector
from simulation.game import SimulatedGame

GAME_S = 900.0


def judged(seed: int, fps: float | None) -> Agreement:
    """Play and judge one game: in assist mode for an even seed, and in auto for an odd one."""
    game, mode = SimulatedGame(seed, GAME_S), Mode.AUTO if seed % 2 else Mode.ASSIST
    if fps is None:
        return compare(game, calls_on(game, mode))
    detector = SimulatedDetector(game.table.history, seed, fps)
    return compare(game, calls_through(detector, game, mode), detector.hidden_play)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10.0)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--fps", type=float, help="of simulated detections. Without it, the facts are exact")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + round(options.hours * 3600 / GAME_S))
    with ProcessPoolExecutor() as pool:
        games = dict(zip(seeds, pool.map(partial(judged, fps=options.fps), seeds), strict=True))
    columns = {name: Counter[str]() for name in ("sure", "wrong", "referred", "needless", "due", "untold")}
    for name, counts in columns.items():
        for game in games.values():
            counts.update(each.kind for each in getattr(game, name))
    print(" " * 12, *(f"{name:>8}" for name in columns))
    for kind in (*WAYS_OUT, *OFFENCES, "keeper", "shootable", "possession", "touch"):
        print(f"{kind:12}", *(f"{counts[kind]:8}" for counts in columns.values()))
    for seed, game in games.items():
        for call in (call for call in game.wrong if options.fps is None or not call.kind.commentary):
            print(f"seed {seed} at {call.t:.2f} s: {call.kind} {call.team} {call.restart or ''} {call.rule}")
    return int(bool(columns["wrong"]))


if __name__ == "__main__":
    sys.exit(main())
