"""Put it back: which pieces are at their targets."""

from __future__ import annotations

from rules.match import PlacementGuide
from rules.values.placings import Target
from service.storage.records import Record
from service.table.views import MatchDetails, fault_view, place_view

STAYS_MM = 2.5  # a piece that has come within 2 mm stays there up to this, or noise would make it blink


class PlacingTracker:
    def __init__(self) -> None:
        self._there: set[Target] = set()

    def view(self, guide: PlacementGuide, fixture: MatchDetails) -> Record:
        """A piece also stays there while the hand that placed it hides it."""
        self._there = {
            each.target
            for each in guide.places
            if each.there or (each.target in self._there and each.target.place and (each.left_mm or 0) <= STAYS_MM)
        }
        return {
            "places": [place_view(each, each.target in self._there) for each in guide.places],
            "faults": [fault_view(fault, fixture) for fault in guide.faults],
        }
