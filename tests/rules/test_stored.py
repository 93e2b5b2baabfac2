"""The JSON form of a log. format-1.jsonl has one record of each type, and must open in every release."""

import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from rules.match.fold import HANDLERS
from rules.values.events import Correct, Entry, Undo
from rules.values.facts import Crossing, Roll
from rules.values.pitch import End, Side
from rules.values.position import Outline
from rules.values.stored import TYPES, InvalidRecord, call_from, entry_from, terms_from, to_record

RECORDS = [json.loads(line) for line in Path(__file__).with_name("format-1.jsonl").read_text().splitlines()]
PLACE = {"x": 1, "y": 2, "radius": 11}


def within(old, new):
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items() if key != "format")
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def test_every_kind_of_entry_has_a_stored_name_and_an_example():
    assert {*HANDLERS, Undo, Correct} == {kind for kind in TYPES.values() if issubclass(kind, get_args(Entry))}
    assert {record["type"] for record in RECORDS} == set(TYPES)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["type"])
def test_format_1_opens_whole(record):
    read = {"call": call_from, "terms": terms_from}.get(record["type"], entry_from)
    assert within(record, to_record(read(record)))


@pytest.mark.parametrize("line", [End.RIGHT, Side.TOP])
def test_an_end_is_not_read_back_as_a_side(line):
    crossing = Crossing(t=1.0, place=Outline(0, 0, 11), line=line, across="yes", into_goal="no")
    assert entry_from(to_record(crossing)).line is line


def test_numpy_s_numbers_become_plain_ones():
    roll = Roll(t=np.float32(1.5), place=Outline(np.float64(2), np.int64(3), 11), seen=np.bool_(True))
    assert entry_from(json.loads(json.dumps(to_record(roll)))) == roll


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "must be a JSON object"),
        ({"type": "tick", "t": 1}, "format must be"),
        ({"format": 2, "type": "tick", "t": 1}, "later release"),
        ({"format": 1, "type": "whistle"}, "cannot be of type 'whistle'"),
        ({"format": 1, "type": "terms"}, "cannot be of type 'terms'"),
        ({"format": 1, "type": "tick"}, "tick.t is missing"),
        ({"format": 1, "type": "tick", "t": 1, "at": 2}, "no field 'at'"),
        ({"format": 1, "type": "tick", "t": "1"}, "tick.t must be a finite number"),
        ({"format": 1, "type": "tick", "t": float("nan")}, "tick.t must be a finite number"),
        ({"format": 1, "type": "tick", "t": 10**400}, "tick.t must be a finite number"),
        ({"format": 1, "type": "undo", "entry": True}, "undo.entry must be a whole number"),
        ({"format": 1, "type": "award_goal", "t": 1, "team": "red"}, "team must be one of home, away"),
        ({"format": 1, "type": "roll", "t": 1, "place": PLACE | {"x": None}}, "roll.place.x must be"),
        (
            {"format": 1, "type": "penalise", "t": 1, "team": "home", "rule": "1.1.1", "at": [1]},
            "at has the wrong shape",
        ),
        ({"format": 1, "type": "correct", "entry": 0, "instead": {"type": "undo", "entry": 0}}, "instead cannot be"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(record, message):
    with pytest.raises(InvalidRecord, match=message):
        entry_from(record)
