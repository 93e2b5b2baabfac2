"""Converts log entries, calls and terms to JSON values and back. docs/match.md describes the format."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, IntEnum
from functools import cache
from math import isfinite
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from rules.values import events as e
from rules.values import facts as f
from rules.values.calls import Call
from rules.values.terms import Terms

__all__ = ["FORMAT", "InvalidRecord", "call_from", "entry_from", "terms_from", "to_record"]

FORMAT = 1
# These names are stored, so they never change, whatever the classes come to be called.
TYPES: Mapping[str, type] = {
    "flick": f.Flick,
    "touch": f.Touch,
    "contact": f.Contact,
    "rebound": f.Rebound,
    "roll": f.Roll,
    "crossing": f.Crossing,
    "rest": f.Rest,
    "picked_up": f.PickedUp,
    "placed": f.Placed,
    "stood_up": f.StoodUp,
    "near_miss": f.NearMiss,
    "occluded": f.Occluded,
    "cut": f.Cut,
    "tick": e.Tick,
    "surveyed": e.Surveyed,
    "look": e.Look,
    "blackout": e.Blackout,
    "accept": e.Accept,
    "dismiss": e.Dismiss,
    "advantage": e.Advantage,
    "set_possession": e.SetPossession,
    "award_goal": e.AwardGoal,
    "award_restart": e.AwardRestart,
    "award_back": e.AwardBack,
    "penalise": e.Penalise,
    "ask_distance": e.AskDistance,
    "fell_off": e.FellOff,
    "toss": e.Toss,
    "swap_ends": e.SwapEnds,
    "set_ends": e.SetEnds,
    "start_period": e.StartPeriod,
    "end_period": e.EndPeriod,
    "stop": e.Stop,
    "play": e.Play,
    "set_clock": e.SetClock,
    "allow_flicks": e.AllowFlicks,
    "cue": e.Cue,
    "missed": e.Missed,
    "book": e.Book,
    "forfeit": e.Forfeit,
    "set_mode": e.SetMode,
    "set_scope": e.SetScope,
    "restated": e.Restated,
    "undo": e.Undo,
    "correct": e.Correct,
    "call": Call,
    "terms": Terms,
}
NAMES = {kind: name for name, kind in TYPES.items()}
LARGEST = 1e12  # no time or length comes near this, and its square does not overflow

JsonObject = dict[str, Any]


class InvalidRecord(ValueError):
    """A stored record cannot be read. The message names the field at fault."""


def to_record(value: e.Entry | Call | Terms) -> JsonObject:
    return {"format": FORMAT, **_plain(value)}


def entry_from(record: object) -> e.Entry:
    entry: e.Entry = _typed(_versioned(record), "entry", lambda kind: kind not in (Call, Terms))
    return entry


def call_from(record: object) -> Call:
    call: Call = _typed(_versioned(record), "call", lambda kind: kind is Call)
    return call


def terms_from(record: object) -> Terms:
    terms: Terms = _typed(_versioned(record), "terms", lambda kind: kind is Terms)
    return terms


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):  # an end and a side are equal as numbers, and differ by name
        return value.name.lower() if isinstance(value, IntEnum) else value.value
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, tuple | list):
        return [*map(_plain, value)]
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if not is_dataclass(value):
        return bool(value)  # a NumPy bool
    name = NAMES.get(type(value))
    return ({"type": name} if name else {}) | {each.name: _plain(getattr(value, each.name)) for each in fields(value)}


def _versioned(record: object) -> JsonObject:
    if not isinstance(record, dict):
        raise InvalidRecord("a record must be a JSON object")
    version = record.get("format")
    if type(version) is not int or version < 1:
        raise InvalidRecord(f"format must be a whole number from 1, not {version!r:.40}")
    if version > FORMAT:
        raise InvalidRecord(f"format {version} is from a later release; this one reads up to {FORMAT}")
    return {key: value for key, value in record.items() if key != "format"}


def _typed(record: object, where: str, allowed: Callable[[type], bool]) -> Any:
    name = record.get("type") if isinstance(record, dict) else None
    kind = TYPES.get(name) if isinstance(name, str) else None
    if kind is None or not isinstance(record, dict) or not allowed(kind):
        raise InvalidRecord(f"{where} cannot be of type {name!r:.40}")
    return _built(kind, {key: value for key, value in record.items() if key != "type"}, str(name))


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _built(kind: Any, record: object, where: str) -> Any:
    if not isinstance(record, dict):
        raise InvalidRecord(f"{where} must be an object")
    hints = _hints(kind)
    if unknown := record.keys() - hints.keys():
        raise InvalidRecord(f"{where} has no field {min(map(str, unknown))!r:.40}")
    for each in fields(kind):
        if each.name not in record and each.default is MISSING and each.default_factory is MISSING:
            raise InvalidRecord(f"{where}.{each.name} is missing")
    values = {name: _read(hints[name], value, f"{where}.{name}") for name, value in record.items()}
    try:
        return kind(**values)
    except ValueError as error:
        raise InvalidRecord(f"{where}: {error}") from error


def _read(hint: Any, value: Any, where: str) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if hint == e.Event:
        return _typed(value, where, lambda kind: issubclass(kind, e.Event))
    if origin is UnionType:
        return None if value is None and NoneType in parts else _one_of(parts, value, where)
    if origin is tuple and isinstance(value, list) and (parts[-1] is ... or len(parts) == len(value)):
        return tuple(_read(parts[0], each, f"{where}[{n}]") for n, each in enumerate(value))
    if origin is Mapping and isinstance(value, dict):
        return {_read(parts[0], key, where): _read(parts[1], each, f"{where}.{key}") for key, each in value.items()}
    if origin:
        raise InvalidRecord(f"{where} has the wrong shape")
    return _built(hint, value, where) if is_dataclass(hint) else _simple(hint, value, where)


def _one_of(hints: tuple[Any, ...], value: Any, where: str) -> Any:
    *others, last = (hint for hint in hints if hint is not NoneType)
    for hint in others:
        try:
            return _read(hint, value, where)
        except InvalidRecord:
            continue
    return _read(last, value, where)


def _simple(hint: Any, value: Any, where: str) -> Any:
    if issubclass(hint, Enum):
        members = {_plain(member): member for member in hint}
        if isinstance(value, str) and value in members:
            return members[value]
        raise InvalidRecord(f"{where} must be one of {', '.join(members)}, not {value!r:.40}")
    if hint is float and type(value) in (int, float) and abs(value) < LARGEST and isfinite(value):
        return float(value)
    if hint is not float and type(value) is hint:
        return value
    kind = {float: "a finite number", int: "a whole number", bool: "true or false", str: "text"}[hint]
    raise InvalidRecord(f"{where} must be {kind}, not {value!r:.40}")
