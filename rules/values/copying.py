"""A `dataclasses.replace` at a tenth of the cost, since the engine copies its state several times for each fact.

It skips `__init__`, so use it only on frozen classes that neither validate nor cache anything.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(value, /, **changes):
        copy, fields = object.__new__(type(value)), value.__dict__ | changes
        if len(fields) != len(value.__dict__):
            raise TypeError(f"{type(value).__name__} has no field {', '.join(changes.keys() - value.__dict__.keys())}")
        object.__setattr__(copy, "__dict__", fields)
        return copy
