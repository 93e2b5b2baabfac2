"""The read-only view of one tracked piece, for every stage after the tracker."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from calibration.camera import Floats
from vision.values.detection import Detection, Place


class TimedDetection(NamedTuple):
    t: float
    detection: Detection
    at_a_hand: bool


class Track(Protocol):
    @property
    def id(self) -> int:
        """The track's number, which never changes. A piece whose identity is lost gets a new track."""

    @property
    def revision(self) -> int:
        """A count that goes up with anything that could change how the piece is reported."""

    @property
    def confirmed(self) -> bool:
        """Whether it has been detected often enough to be no false detection."""

    @property
    def place(self) -> Place:
        """Where it was last seen."""

    @property
    def first_place(self) -> Place: ...

    @property
    def sigma(self) -> float: ...

    @property
    def velocity(self) -> complex:
        """The filtered velocity, in mm/s."""

    @property
    def speed(self) -> float: ...

    @property
    def seen(self) -> bool: ...

    @property
    def seen_at(self) -> float: ...

    @property
    def measured_at(self) -> float:
        """When it last had a detection. A piece that is seen not to have changed needs none."""

    @property
    def missing_since(self) -> float | None:
        """Since when its place has been in plain view, and empty."""

    @property
    def moving(self) -> bool:
        """Whether its newest detection was in a new place."""

    @property
    def resting(self) -> bool:
        """Whether it has been in one place for long enough to have stopped."""

    @property
    def left_at(self) -> float:
        """When it last set off, or last turned."""

    @property
    def probabilities(self) -> tuple[float, ...]:
        """The probability of each kind, averaged over its recent detections."""

    @property
    def chance(self) -> float:
        """The probability that it is a piece at all."""

    @property
    def kind(self) -> int: ...

    @property
    def proven(self) -> int | None:
        """The kind that it last plainly was."""

    @property
    def was_credible_ball(self) -> bool: ...

    @property
    def appearance(self) -> Floats: ...

    @property
    def appearance_noise(self) -> float: ...

    @property
    def last(self) -> Detection: ...

    @property
    def best(self) -> Detection:
        """The clearest detection in this place."""

    @property
    def clear(self) -> Detection:
        """The newest plain detection, if there has been one."""

    @property
    def backlog(self) -> Sequence[TimedDetection]:
        """The detections before its newest that were made while it was not yet known to be this piece."""

    def expected(self, t: float) -> Place: ...

    def predicted_sigma(self, t: float) -> float:
        """Return the sigma of `expected`, if it meets nothing."""
