"""A table on which pieces are moved by script. Places are complex numbers, in millimetres from the centre spot."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple

from rules.values.facts import Fact, Flick, PickedUp, Placed, Rest, Roll, Touch
from rules.values.pitch import End
from rules.values.position import Ball, Figure, Outline, Position, Role, Team

BALL, HAND, SPARE = 0, -1, 23
FIGURES = {Team.HOME: range(1, 11), Team.AWAY: range(11, 21)}
KEEPERS = {End.LEFT: 21, End.RIGHT: 22}
CONTACT_MM = 21.0  # between the centres of the ball and a base
SIGMA_MM = 0.3


class Motion(NamedTuple):
    start: float
    stop: float
    origin: complex | None  # None while it is off the table, or inside a hand
    to: complex | None
    slowing: bool = False

    def at(self, t: float) -> complex | None:
        if t >= self.stop:
            return self.to
        if self.origin is None or self.to is None:
            return None
        share = (t - self.start) / (self.stop - self.start)
        return self.origin + (self.to - self.origin) * (1 - (1 - share) ** 2 if self.slowing else share)


class ScriptedTable:
    def __init__(self, places: dict[int, complex], fps: float) -> None:
        self.t, self.fps = 0.0, fps
        self._motions = {n: [Motion(-1.0, -1.0, None, places.get(n))] for n in {*places, HAND, SPARE}}
        self._reported: list[tuple[float, type[Fact], int, dict[str, Any]]] = []
        self.report(0.0, Rest, BALL)

    @property
    def pieces(self) -> list[int]:
        return sorted(self._motions)

    def at(self, piece: int, t: float) -> complex | None:
        motions = self._motions[piece]
        return motions[max(bisect_right(motions, t, key=lambda motion: motion.start) - 1, 0)].at(t)

    def __getitem__(self, piece: int) -> complex:
        """Return where the piece is at the end of the script so far."""
        place = self._motions[piece][-1].to
        assert place is not None, piece
        return place

    def standing(self) -> dict[int, complex]:
        return {n: place for n, motions in self._motions.items() if (place := motions[-1].to) is not None}

    def clear(self, origin: complex, to: complex, but: Iterable[int], room_mm: float = 30.0) -> bool:
        """Whether no other piece's centre comes within `room_mm` of the straight path."""
        way, ignored = to - origin or 1e-9, {*but, HAND}
        for piece, place in self.standing().items():
            share = min(max(((place - origin) / way).real, 0.0), 1.0)
            if piece not in ignored and abs(origin + share * way - place) < room_mm:
                return False
        return True

    def slide(self, piece: int, t: float, to: complex, mm_s: float, slowing: bool = True) -> float:
        """Slide a piece to a place, and return when it arrives."""
        origin = self[piece]
        stop = t + max(abs(to - origin), 0.1) / mm_s * (2 if slowing else 1)
        self._motions[piece].append(Motion(t, stop, origin, to, slowing))
        for frame in range(int(t * self.fps) + 1, int(stop * self.fps) + 1) if piece == BALL else ():
            self.report(frame / self.fps, Roll, BALL)
        return stop

    def appear(self, piece: int, t: float, place: complex | None) -> None:
        self._motions[piece].append(Motion(t, t, None, place))

    def lift(self, piece: int, t: float) -> None:
        self.report(t - 1e-3, PickedUp, piece)
        self.appear(piece, t, None)

    def put(self, piece: int, t: float, place: complex) -> None:
        self.appear(piece, t, place)
        self.report(t + 0.1, Placed, piece)

    def carry(self, piece: int, to: complex | None) -> None:
        """Move a hand in from the near side, pick up the piece if it is on the table, and put it at `to`."""
        origin = self.standing().get(piece)
        first = origin if origin is not None else to
        assert first is not None
        self.appear(HAND, self.t, complex(first.real, -700))
        t = self.slide(HAND, self.t, first, 3000)
        if origin is not None:
            self.lift(piece, t + 0.1)
        if to is not None:
            t = self.slide(HAND, t + 0.15, to, 2500)
            self.put(piece, t + 0.1, to)
        self.t = self.slide(HAND, t + 0.15, complex(self[HAND].real, -700), 1500, slowing=False)
        self.appear(HAND, self.t, None)
        self.t += 0.2

    def report(self, t: float, kind: type[Fact], piece: int, **fields: Any) -> None:
        self._reported.append((t, kind, piece, fields))

    def facts(self) -> list[Fact]:
        """Return the facts that a perfect camera would report."""
        return sorted((self._fact(*each) for each in self._reported), key=lambda fact: fact.t)

    def position(self, t: float) -> Position:
        places = {n: place for n in self.pieces if n != HAND and (place := self.at(n, t)) is not None}
        ball = Ball(_outline(BALL, places.pop(BALL))) if BALL in places else None
        return Position(t, ball, tuple(_figure(number, place) for number, place in places.items()))

    def _fact(self, t: float, kind: type[Fact], piece: int, fields: dict[str, Any]) -> Fact:
        place = self.at(piece, t)
        assert place is not None, (t, kind, piece)
        if kind in (Flick, Rest, PickedUp, Placed):
            fields = {"figure": piece or None, **fields}
        if kind in (Flick, Rest, Placed, Touch):
            fields = {"before" if kind is Flick else "position": self.position(t), **fields}
        return kind(t=t, place=_outline(piece, place), **fields)


def _outline(piece: int, place: complex) -> Outline:
    return Outline(place.real, place.imag, 11.0 if piece == BALL else 10.0, SIGMA_MM)


def _figure(number: int, place: complex) -> Figure:
    if number <= FIGURES[Team.AWAY][-1]:
        return Figure(number, Team.HOME if number in FIGURES[Team.HOME] else Team.AWAY, _outline(number, place))
    role, end = Role.SPARE if number == SPARE else Role.KEEPER, End.RIGHT if place.real > 0 else End.LEFT
    return Figure(number, None, _outline(number, place), role, keeps=end)
