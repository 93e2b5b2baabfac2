"""Referees scripted whole matches, and sets the calls beside the truth: python -m benchmarks.whole_match facts|video

`facts` plays full-length matches as motion facts, whole and with one fact in twenty dropped. `video` renders a
two-minute match with the scene generator, and judges the film. It exits 1 on a wrong score or a false alert.
"""

from __future__ import annotations

import argparse
import json
import random
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from rules.match import Match
from rules.values.calls import Call
from rules.values.stored import to_record
from rules.values.terms import FULL_HALF_S, Mode, Terms
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.judge import Judge
from service.settings import Settings
from service.sources.files.opening import open_file
from service.wording.calls import call_text
from simulation.filming import write_video
from simulation.scripted.film import film
from simulation.scripted.marking import marked, refereed, true_score
from simulation.scripted.script import Script
from simulation.studio import Studio

MOST_TAPS = 10
SHORT_HALF_S, FPS = 44.0, 30


def as_facts(matches: int, drops: int) -> bool:
    totals = {0.0: Counter[str](), 0.05: Counter[str]()}
    for seed in range(1, matches + 1):
        script = Script(seed, FULL_HALF_S)
        facts = script.table.facts()
        for run, share in enumerate([0.0] * 2 + [0.05] * drops):
            rng, match = random.Random(f"{seed} {run}"), Match(Terms(mode=Mode.AUTO if run % 2 else Mode.ASSIST))
            calls, taps = refereed(script, match, [fact for fact in facts if rng.random() >= share])
            marks, total = marked(script, calls), totals[share]
            total.update({"runs": 1, "wrong scores": match.score_sheet().score != true_score(script)})
            total.update({name: len(found) for name, found in vars(marks).items()} | {"taps": len(taps)})
            total["most taps"] = max(total["most taps"], len(taps))
            for call in marks.false:
                print(f"match {seed}, run {run}: false at {_describe(call)}")
    for share, total in totals.items():
        print(f"{share:.0%} dropped: " + ", ".join(f"{count:d} {name}" for name, count in total.items()))
    return not any(each["wrong scores"] or each["false"] or each["most taps"] > MOST_TAPS for each in totals.values())


def as_video(path: Path, stage_seed: int, log: Path | None) -> bool:
    script = Script(7, SHORT_HALF_S, FPS, slips=0.05, shots=("floor", "save", "goal", "goal"))
    stage = Studio.build(stage_seed)
    if not path.exists():
        write_video(path, film(script.table, stage), stage, FPS)
    settings = Settings((1200, 800), float(stage.camera.position_mm[2]), home=(255, 0, 0), away=(0, 0, 255))
    source, match, calls = open_file(path, settings), Match(Terms(half_s=SHORT_HALF_S)), list[Call]()
    processor, judge = FrameProcessor(source, settings), Judge(settings, match)
    with closing(source.frames):
        for frame in source.frames:
            if position := processor.process(frame):
                judge.judge(position, processor.table.pitch)
                calls += judge.calls(processor.take_facts(), processor.table.pitch)
    if log:
        log.write_text("".join(json.dumps(to_record(entry)) + "\n" for entry in match.entries))
    marks, standing = marked(script, calls), match.standing()
    print(f"{script.table.t:.0f} s of video: {', '.join(script.episodes)}")
    for call in (call for call in calls if not call.kind.commentary):
        print(_describe(call) + "   FALSE" * (call in marks.false))
    print(f"Score {[*standing.score.values()]}, truly {[*true_score(script).values()]}, with no tap")
    print(", ".join(f"{len(found)} {name}" for name, found in vars(marks).items()))
    return standing.over and standing.score == true_score(script) and not marks.false


def _describe(call: Call) -> str:
    return f"{call.t:7.2f} s  {call_text(call)} ({call.rule})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("form", choices=["facts", "video"])
    parser.add_argument("--matches", type=int, default=3, help="facts: how many are scripted")
    parser.add_argument("--drops", type=int, default=10, help="facts: runs of each with facts dropped")
    parser.add_argument("--table", type=int, default=101, help="video: the seed of the cloth, kit and light")
    parser.add_argument("--film", type=Path, help="video: keep the film here, and use it again")
    parser.add_argument("--log", type=Path, help="video: write the match's log here, as JSON lines")
    args = parser.parse_args()
    if args.form == "facts":
        return not as_facts(args.matches, args.drops)
    with tempfile.TemporaryDirectory() as scratch:
        return not as_video(args.film or Path(scratch, "match.mp4"), args.table, args.log)


if __name__ == "__main__":
    raise SystemExit(main())
