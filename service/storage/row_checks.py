"""Checks the rows of the first release, which have no checksum, by the shape of their bodies."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from rules.values import stored
from service.storage import schemas
from service.storage.log_rows import DamagedRow, LogRow, StoredRow

Rgb = tuple[int, int, int]
SHAPES: Mapping[str, Any] = {
    "call": schemas.IssuedCall,
    "fixture": schemas.FixtureRecord,
    "colours": tuple[Rgb, Rgb],
    "fates": schemas.CallStatusesRecord,
    "sheet": schemas.SheetRecord,
    "set_up": schemas.SetUpRecord,
    "game": schemas.TableGameRecord,
    "cue": schemas.ObeyedCueRecord,
}


def checked(row: StoredRow) -> LogRow:
    """Decode a row of a table's log, or raise DamagedRow."""
    decoded = row.decoded()
    if row.crc is None:
        try:
            _validator(row.kind)(decoded.body)
            if row.kind == "set_up":
                _check_measures(decoded.body)
        except (ValueError, KeyError, stored.InvalidRecord) as error:
            raise DamagedRow(f"row {row.seq} is no {row.kind}") from error
    return decoded


@cache
def _validator(kind: str) -> Callable[[Any], object]:
    if kind in ("entry", "terms"):
        return stored.entry_from if kind == "entry" else stored.terms_from
    return TypeAdapter(SHAPES[kind]).validate_python


def _check_measures(record: schemas.SetUpRecord) -> None:
    if not record["given"].keys() <= record["over"].keys() <= schemas.MeasuresRecord.__optional_keys__:
        raise ValueError("a measure has an unknown name")
