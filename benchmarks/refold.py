"""Times the refolding of a match log: python -m benchmarks.refold"""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Callable, Sequence
from statistics import median

from rules.match import Match
from rules.values.events import Entry, Tick, Undo
from rules.values.facts import Fact, Roll
from rules.values.stored import entry_from, to_record
from rules.values.terms import FULL_HALF_S, Terms
from simulation.scripted.script import Script

EVENTS = 5000


def seconds(work: Callable[[], object], runs: int) -> float:
    """Return the median CPU time of some runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def report(name: str, log: Sequence[Entry], runs: int) -> None:
    match, lines = Match(Terms(), log), [json.dumps(to_record(entry)) for entry in log]
    refold_s = seconds(lambda: Match(Terms(), log), runs)
    read_s = seconds(lambda: [entry_from(json.loads(line)) for line in lines], 1)
    undo_s = seconds(lambda: match.add(Undo(len(match.entries) - 1)), runs)
    print(
        f"{name:28}{len(log):8}{refold_s:10.3f}{1e6 * refold_s / len(log):10.1f}{1e3 * undo_s:9.1f}"
        f"{read_s:10.2f}{sum(map(len, lines)) / 1e6:9.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    script = Script(seed=1, half_s=FULL_HALF_S)
    ticks = [Tick(float(t)) for t in range(int(script.table.t))]
    log: list[Fact | Tick] = [*script.table.facts(), *ticks]
    log.sort(key=lambda event: event.t)
    print(f"{'':28}{'events':>8}{'refold s':>10}{'us each':>10}{'undo ms':>9}{'read s':>10}{'JSON MB':>9}")
    report("as the camera tells it", log[:EVENTS], runs)
    report("with no rolling ball", [event for event in log if not isinstance(event, Roll)][:EVENTS], runs)
    report("two whole halves", log, runs)


if __name__ == "__main__":
    main()
