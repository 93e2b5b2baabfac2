"""Holds the match engine's sure calls against an independent referee, over hours of simulated play on the fly."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from rules.values.terms import Mode
from simulation.agreement import OFFENCES, WAYS_OUT, Agreement, calls_on, compare
from simulation.game import Game

GAME_S = 900.0


def judged(seed: int) -> Agreement:
    """Even seeds are judged in assist, and odd ones in auto."""
    game = Game(seed, GAME_S)
    return compare(game, calls_on(game, Mode.AUTO if seed % 2 else Mode.ASSIST))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10.0)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + round(options.hours * 3600 / GAME_S))
    with ProcessPoolExecutor() as pool:
        games = dict(zip(seeds, pool.map(judged, seeds), strict=True))
    columns = {name: Counter[str]() for name in ("sure", "wrong", "referred", "needless", "due", "untold")}
    for name, counts in columns.items():
        for game in games.values():
            counts.update(each.kind for each in getattr(game, name))
    print(" " * 12, *(f"{name:>8}" for name in columns))
    for kind in (*WAYS_OUT, *OFFENCES, "keeper", "shootable", "possession", "touch"):
        print(f"{kind:12}", *(f"{counts[kind]:8}" for counts in columns.values()))
    for seed, game in games.items():
        for call in game.wrong:
            print(f"seed {seed} at {call.t:.2f} s: {call.kind} {call.team} {call.restart or ''} {call.rule}")
    return int(bool(columns["wrong"]))


if __name__ == "__main__":
    sys.exit(main())
