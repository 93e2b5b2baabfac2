"""`dataclasses.replace`, at a tenth of its cost. The fold copies its state several times for each fact.

It runs no `__init__`, so it is only for frozen classes that neither check nor cache anything.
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
