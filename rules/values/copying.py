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
        copy = object.__new__(type(value))
        object.__setattr__(copy, "__dict__", value.__dict__ | changes)
        return copy
