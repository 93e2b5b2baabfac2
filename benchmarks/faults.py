"""Whether a decision that was acknowledged is ever lost without a word, over seeded kills, full disks and damaged logs.

    python -m benchmarks.faults [--faults 1000] [--first 0]

For each seed, one process referees up to three matches with a real log, and meets one fault. A second then opens the
same folder, and reads and resumes every match. A full disk is a limit on the size of files, so the system itself
refuses the writes. Power cuts are not simulated. Needs Linux. The exit status is 1 if any fault ends badly.
A seed fixes the decisions and the kind of fault. Ids and times differ between runs, and so may the byte that is hit.
"""

from __future__ import annotations

import argparse
import json
import logging
import os
import random
import resource
import signal
import sqlite3
import string
import sys
import tempfile
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from rules.values.events import Tick
from rules.values.terms import Draw, Terms
from service.capture.messages import CaptureConfig, CaptureReply, CaptureRequest
from service.failures import Failure
from service.settings import Settings
from service.settings.address import Address
from service.storage.event_log import SCHEMA
from service.storage.recent_rows import HEADER
from service.storage.sqlite_pages import PAGE
from service.table.consent import Consent
from service.table.declines import Declined, Unconfirmed
from service.table.history import MatchHistory
from service.table.referee_actions import RefereeActions
from service.table.schemas import CallWithFate, LossView, SheetView, TapView
from service.table.session import TableSession

CONFIG = CaptureConfig(Address(), Settings())
FAULTS = {  # each with its share of the seeds
    "kill": 4,
    "full disk, then stop": 2,
    "full disk, then kill": 2,
    "zeroed page": 3,
    "changed letter": 3,
    "cut short": 1,
    "emptied or deleted": 1,
    "damage while running": 1,
    "damaged second copy": 1,
    "first release's log": 2,
}
OUTCOMES = ("nothing lost", "lost, and said so", "silent loss", "false alarm", "traceback")
RESULT = ("score", "goals", "cards", "shots", "final")
ADAPTERS: dict[Any, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (list[SheetView], list[CallWithFate], list[TapView], list[LossView])
}

Note = dict[str, Any]
Report = Callable[[Note], None]


class AbsentCamera:
    def ask(self, capture_request: CaptureRequest) -> CaptureReply:
        return CaptureReply()

    def restart(self) -> None:
        pass

    def change_teams(self) -> None:
        pass


def in_a_process(job: Callable[[Report], None]) -> list[Note]:
    """Run a job in a process of its own, and return what it reported before it ended or was killed."""
    reading, writing = os.pipe()

    def report(note: Note) -> None:
        os.write(writing, json.dumps(note).encode() + b"\n")

    if not (pid := os.fork()):
        try:
            job(report)
        except Failure as failure:
            report({"message": str(failure)})
        except BaseException:
            report({"traceback": traceback.format_exc()})
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        notes = [json.loads(line) for line in pipe if line.endswith(b"\n")]
    os.waitpid(pid, 0)
    return notes


def kill() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def referee(folder: Path, fault: str, chance: random.Random, report: Report) -> None:
    """Make decisions, report each receipt, and end as the fault says."""
    session = TableSession(CONFIG, folder)
    actions, steps = RefereeActions(session, AbsentCamera()), chance.randint(15, 70)
    strikes_at, breaks = chance.randrange(1, steps), {0, *chance.sample(range(steps), 2)}
    for step in range(steps):
        if step == strikes_at and fault == "kill":
            threading.Timer(chance.uniform(0, 0.01), kill).start()
        elif step == strikes_at and fault.startswith("full disk"):
            # With the lower limits, not even the space that log.recent has taken can be written.
            limit = chance.choice([0, 40_000, *[(folder / "log.sqlite-wal").stat().st_size] * 2])
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        elif step == strikes_at and fault == "damage while running":
            zero_a_page(folder / "log.sqlite-wal", chance)
        tap = f"tap-{step:05}"
        if step in breaks:
            details = replace(session.default_details(), home=f"Rovers {step}", away="United")
            begun = actions.new_match(tap, Terms(draw=Draw.SHOOT_OUT), details)
            report({"tap": tap, "match": begun["id"], "index": None, "saved": begun["saved"]})
        else:
            decide(session, actions, tap, chance, report)
        with session.locked() as match:
            for _ in range(chance.randrange(8)):  # as the camera's entries come between decisions
                match.match.add(Tick(match.now()))
            match.advance_clock()
    if fault.endswith("kill") or (chance.random() < 0.5 and not fault.startswith(("full", "first"))):
        kill()
    session.close()


def decide(session: TableSession, actions: RefereeActions, tap: str, chance: random.Random, report: Report) -> None:
    match, team = session.logged_match, chance.choice(["home", "away"])
    earlier = chance.choice([each["index"] for each in match.view["taps"]] or [0])
    goal: Note = {"type": "award_goal", "team": match.view["shooter"] or team}
    decision = chance.choice(
        [
            *[goal] * 4,
            {"type": "start_period" if match.view["next_period"] else "end_period"},
            {"type": "start_period"},
            {"type": "book", "team": team, "card": "yellow"},
            {"type": "undo", "entry": earlier},
            {"type": "correct", "entry": earlier, "instead": goal},
        ]
    )
    report({"sending": match.id})
    with suppress(Declined):
        try:
            receipt = actions.decide(match.id, tap, decision)
        except Unconfirmed as question:
            receipt = actions.decide(match.id, tap, decision, consent=Consent(confirm=question.confirm))
        result = {name: dict(match.sheet)[name] for name in RESULT}
        report({"tap": tap, "match": match.id, "decision": decision, "result": result, **receipt})


def zero_a_page(path: Path, chance: random.Random) -> None:
    with path.open("r+b") as file:
        file.seek(chance.randrange(max(path.stat().st_size // PAGE, 1)) * PAGE)
        file.write(bytes(PAGE))


def change_a_letter(path: Path, chance: random.Random, letters: str) -> None:
    data = bytearray(path.read_bytes())
    at = next(at for at in iter(lambda: chance.randrange(len(data)), None) if chr(data[at]) in letters)
    data[at] = ord(chance.choice(letters.replace(chr(data[at]), "")))
    path.write_bytes(data)


def as_the_first_release(folder: Path) -> None:
    """Rewrite the log with no checksums, and remove the second copy."""
    log = folder / "log.sqlite"
    with closing(sqlite3.connect(log)) as db:
        rows = db.execute("SELECT match, kind, body, t, boot, uptime, tap FROM log WHERE kind != 'retimed'").fetchall()
    for path in folder.glob("log.*"):
        path.unlink()
    with closing(sqlite3.connect(log)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript(SCHEMA).executemany("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)
        db.commit()


def damage(folder: Path, fault: str, chance: random.Random) -> None:
    if fault == "first release's log":
        as_the_first_release(folder)
        fault, letters = chance.choice(["zeroed page", "changed letter"]), string.ascii_lowercase
    else:
        letters = string.ascii_lowercase + string.digits
    files, recent = [folder / "log.sqlite", *folder.glob("log.sqlite-wal")], folder / "log.recent"
    path = chance.choice(files)
    if fault == "zeroed page":
        zero_a_page(path, chance)
    elif fault == "changed letter":
        change_a_letter(path, chance, letters)
    elif fault == "cut short":
        os.truncate(path, chance.randrange(path.stat().st_size))
    elif fault == "emptied or deleted":
        for each in chance.choice([files, [path]]):
            each.unlink() if chance.random() < 0.5 else os.truncate(each, 0)
    elif fault == "damaged second copy":
        return chance.choice([recent.unlink, lambda: change_a_letter(recent, chance, letters)])()
    else:
        return None
    if recent.exists() and chance.random() < 0.5:  # as for rows so old that their copies have been overwritten
        os.truncate(recent, HEADER)
    return None


def answered(kind: Any, answer: object) -> Any:
    """Return an answer as JSON. Like the API, it raises an error if the answer does not fit its description."""
    return ADAPTERS[kind].dump_python(ADAPTERS[kind].validate_python(answer), mode="json")


def recover(folder: Path, report: Report) -> None:
    """Start again, and report the sheets, every match's decisions and what is said to be lost."""
    with closing(TableSession(CONFIG, folder)) as session:
        history, actions = MatchHistory(session), RefereeActions(session, AbsentCamera())
        sheets, decisions = {sheet["id"]: sheet for sheet in answered(list[SheetView], history.sheets())}, {}
        for match in sheets:
            answered(list[CallWithFate], history.calls(match))
        for match in sheets:
            actions.resume(match, f"resume-{match}")
            decisions[match] = answered(list[TapView], session.logged_match.decisions())
            assert session.logged_match.view["score"] == history.sheet(match)["score"]
        assert actions.new_match("after-the-fault", Terms(), session.default_details())["saved"]
        shown, losses = "log_damaged" in session.status()["troubles"], answered(list[LossView], session.losses.views())
        report({"sheets": sheets, "decisions": decisions, "losses": losses, "shown": shown})


def outcome(fault: str, before: list[Note], after: list[Note]) -> str:
    if any("traceback" in note for note in before + after) or "sheets" not in after[0]:
        return "traceback"
    sheets, losses = after[0]["sheets"], after[0]["losses"]
    receipts = [note for note in before if "tap" in note]

    def kept(receipt: Note) -> bool:
        if receipt["index"] is None:
            return receipt["match"] in sheets
        sent = {name: value for name, value in receipt["decision"].items() if name != "instead"}
        found = after[0]["decisions"].get(receipt["match"], [])
        return any(each["index"] == receipt["index"] and sent.items() <= each.items() for each in found)

    lost = [receipt for receipt in receipts if not kept(receipt)]
    results = {receipt["match"]: receipt["result"] for receipt in receipts if "result" in receipt}
    if fault == "kill" and "sending" in before[-1]:  # a decision that was on its way may count or not
        results.pop(before[-1]["sending"], None)
    changed = [match for match in results if match in sheets and not results[match].items() <= sheets[match].items()]
    if not (lost or changed):
        return "false alarm" if losses and fault in ("kill", "damaged second copy") else "nothing lost"
    counts = [loss["decisions"] for loss in losses]
    counted = None in counts or sum(counts) >= len(lost)
    marked = all(sheets[match]["damaged"] for match in changed)
    if after[0]["shown"] and counted and marked:
        return "lost, and said so"
    # With no byte writable nothing can be recorded, so the receipts and the message on stopping must have said it.
    warned = lost and not any(receipt["saved"] for receipt in lost)
    stopped_quietly = fault.endswith("stop") and "message" not in before[-1]
    return "lost, and said so" if warned and not stopped_quietly else "silent loss"


def run(seed: int) -> tuple[str, str]:
    """Return the fault of a seed, and how it ended."""
    chance, deck = random.Random(seed), [fault for fault, share in FAULTS.items() for _ in range(share)]
    fault = deck[seed % len(deck)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        before = in_a_process(lambda report: referee(folder, fault, chance, report))
        damage(folder, fault, chance)
        after = in_a_process(lambda report: recover(folder, report))
    ended = outcome(fault, before, after)
    if ended not in OUTCOMES[:2]:
        errors = (note.get("traceback") or note.get("message", "") for note in before + after)
        print(f"seed {seed}, {fault}: {ended}", *filter(None, errors), after[0].get("losses"), sep="\n", flush=True)
    return fault, ended


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    counts = Counter(map(run, range(arguments.first, arguments.first + arguments.faults)))
    print(f"| Fault | {' | '.join(OUTCOMES)} |\n|---|{'---|' * len(OUTCOMES)}")
    for fault in FAULTS:
        print(f"| {fault} | {' | '.join(str(counts[fault, ended]) for ended in OUTCOMES)} |")
    return int(any(ended not in OUTCOMES[:2] for _, ended in counts))


if __name__ == "__main__":
    sys.exit(main())
