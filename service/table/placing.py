"""Tracks which pieces have been put on their targets, for the placement guide."""

from __future__ import annotations

from rules.match import PlacementGuide
from rules.values.placings import Target
from service.table.schemas import GuideView
from service.table.views import MatchDetails, fault_view, place_view

HYSTERESIS_MM = 2.5  # a piece that has come within 2 mm stays there up to this, or noise would make it blink


class PlacingTracker:
    def __init__(self) -> None:
        self._there: set[Target] = set()

    def view(self, guide: PlacementGuide | None, details: MatchDetails) -> GuideView:
        """Return the guide. A piece that has reached its target stays there while a hand hides it."""
        if guide is None:
            return {"places": [], "faults": []}
        self._there = {
            each.target
            for each in guide.places
            if each.there or (each.target in self._there and each.target.place and (each.left_mm or 0) <= HYSTERESIS_MM)
        }
        return {
            "places": [place_view(each, each.target in self._there) for each in guide.places],
            "faults": [fault_view(fault, details) for fault in guide.faults],
        }
