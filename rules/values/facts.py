"""Facts: what the camera saw happen. They name pieces and places, and know nothing of possession or sanctions.

They arrive in the order in which they happened, a little after the frame that shows them.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Outline, Position


@dataclass(frozen=True, kw_only=True)
class Fact:
    t: float
    place: Outline  # of the piece concerned, or of the ball if it is one of two
    seen: bool = True  # false when inferred from what came before and after, or not probable enough to be sure of
    probability: float = 1.0  # that it happened as reported


@dataclass(frozen=True, kw_only=True)
class Flick(Fact):
    """A figure set off from `place`, neither knocked nor carried."""

    figure: int
    before: Position


@dataclass(frozen=True, kw_only=True)
class Incident(Fact):
    """A fact on which a call may be made at once, before all that happened with it is known."""

    unaccounted: tuple[int, ...] = ()  # figures that were moving out of sight, or whose movement is not yet reported


@dataclass(frozen=True, kw_only=True)
class Touch(Incident):
    """The ball met a figure or a goalkeeper."""

    figure: int | None  # None when it was struck out of sight, and no one figure can be named
    struck: bool  # the figure was moving
    position: Position  # at that instant


@dataclass(frozen=True, kw_only=True)
class Contact(Incident):
    """A moving figure ran into another."""

    figure: int
    other: int


@dataclass(frozen=True, kw_only=True)
class NearMiss(Fact):
    """A figure passed so near another piece that they may have touched. `probability` is the chance that they did."""

    figure: int
    other: int | None  # None for the ball


@dataclass(frozen=True, kw_only=True)
class Occluded(Fact):
    """A piece went out of sight while it rolled or slid. `place` is where it would be by now, if it met nothing."""

    figure: int | None  # None for the ball
    position: Position


class Obstacle(StrEnum):
    GOAL_FRAME = "goal_frame"
    NET = "net"
    BARRIER = "barrier"


@dataclass(frozen=True, kw_only=True)
class Rebound(Fact):
    off: Obstacle
    figure: int | None = None  # None for the ball. A figure's `place` is where it left the playing area


@dataclass(frozen=True, kw_only=True)
class Roll(Fact):
    """One measurement of the freely moving ball. Its sigma allows for a fast ball being in the air."""


@dataclass(frozen=True, kw_only=True)
class Crossing(Incident):
    """The ball went wholly across a boundary line at `place`, or may have. Reported once each time that it leaves."""

    line: End | Side  # tell them apart with isinstance: as integers they compare equal
    across: Verdict  # YES, or CLOSE when it cannot be settled
    into_goal: Verdict  # between the posts and under the bar: YES, NO or CLOSE


@dataclass(frozen=True, kw_only=True)
class Rest(Fact):
    """A piece stopped. Also reported for the ball when it is first seen, and when it is measured again."""

    figure: int | None  # None for the ball
    position: Position


@dataclass(frozen=True, kw_only=True)
class PickedUp(Fact):
    figure: int | None  # None for the ball


@dataclass(frozen=True, kw_only=True)
class Placed(Fact):
    """A hand put a piece down. It is at rest; no `Rest` follows."""

    figure: int | None  # None for the ball
    position: Position


@dataclass(frozen=True, kw_only=True)
class StoodUp(Fact):
    figure: int


@dataclass(frozen=True, kw_only=True)
class Cut(Fact):
    """The video has a cut, so what follows may be any time later. `place` is where the ball was just before it."""
