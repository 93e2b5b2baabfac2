"""The entries of the desk's log. A field that an earlier release did not write has a default."""

from __future__ import annotations

from pydantic import BaseModel, RootModel

from rules.match.team.signals import Signal
from rules.tournament.matches import Pair, Result, Slot
from rules.values.position import Team
from rules.values.terms import Draw
from service.desk.protocol.messages import WirePairing
from service.desk.server.competition.schemas import CompetitionPlan
from service.desk.server.schemas import HistoryItem, NamePair, Shooters, WaitingRound
from service.storage.schemas import ScoreRecord


class SeatEntry(BaseModel):
    table: int
    device: str | None  # None when the table is removed


class LeftEntry(BaseModel):
    """A table's referee has taken it from the desk, or it is back. It keeps its number meanwhile."""

    table: int
    left: bool


class CompetitionPlace(BaseModel):
    """Which match of which competition a game is. `home` and `away` are the ids of entries."""

    competition: str
    slot: Slot
    home: int
    away: int
    knock_out: bool


class PairedGame(BaseModel):
    table: int
    pairing: WirePairing
    teams: NamePair | None
    place: CompetitionPlace | None = None


class RoundEntry(RootModel[list[PairedGame]]):
    pass


class WaitingEntry(RootModel[WaitingRound]):
    """The games of a round that have yet to be sent, in place of any that were logged before."""


class SignalEntry(BaseModel):
    id: str
    bouts: list[str]  # the stored name for fixtures' ids, here and below
    signal: Signal
    ago_s: float


class RulingEntry(BaseModel):
    bout: str
    goals: list[str]
    first: Team | None
    by_clock: bool


class ShootersEntry(BaseModel):
    bout: str
    shooters: Shooters


class ScoreEntry(BaseModel):
    """A result by hand, as folders from before there was a history hold it. It is read, and never written."""

    bout: str
    table: int
    score: ScoreRecord | None  # None when it is taken back


class HandResult(BaseModel):
    """A result that the organiser entered. In a team match, `score` is that of the two halves."""

    score: ScoreRecord
    golden_goal: Team | None = None
    shoot_out_winner: Team | None = None
    shots: ScoreRecord | None = None
    forfeited_by: Team | None = None
    swapped: bool = False  # its home is the pairing's away, as the table then had them
    names: NamePair | None = None  # as the organiser saw them, for a pairing that is not the competition's
    overrules: Result | None = None  # the table's own final result, as the organiser saw it

    def with_players_swapped(self) -> HandResult:
        """Return a team game's result for players who have changed teams. A shoot-out is the team's, and stays."""
        swapped = {
            "score": ScoreRecord(home=self.score["away"], away=self.score["home"]),
            "golden_goal": self.golden_goal and self.golden_goal.opponent,
            "forfeited_by": self.forfeited_by and self.forfeited_by.opponent,
            "overrules": self.overrules and self.overrules.reversed(),
        }
        return self.model_copy(update=swapped)


class CorrectionEntry(BaseModel):
    """A change to one result, which is named by its pairing's id, or else its match's key.

    `history` says which change it is, and so which of the other fields counts.
    """

    result: str
    history: HistoryItem
    by_hand: HandResult | None = None
    names: NamePair | None = None
    teams: NamePair | None = None
    draw: Draw | None = None
    table_keeps_sides: bool = False  # `names` swap a team game's players, and its table may have goals of theirs


class Walkover(BaseModel):
    """A match that has a result and no sheet, since a player withdrew before it was sent."""

    competition: str | None
    round: int  # from 1
    group: str | None
    names: NamePair
    score: ScoreRecord
    games: ScoreRecord | None = None  # if they are teams


class CompetitionEntry(BaseModel):
    competition: CompetitionPlan | None  # None when it is closed
    at: str
    walkovers: list[Walkover] = []  # those of the competition that this closes


class DrawnRoundEntry(BaseModel):
    """The pairs of a round that depends on results, fixed when its first match is sent."""

    round: int
    pairs: list[Pair]


ENTRY_TYPES: dict[str, type[BaseModel]] = {  # by the kind of the log's row
    "seat": SeatEntry,
    "left": LeftEntry,
    "round": RoundEntry,
    "waiting": WaitingEntry,
    "signal": SignalEntry,
    "ruling": RulingEntry,
    "shooters": ShootersEntry,
    "by_hand": ScoreEntry,
    "correction": CorrectionEntry,
    "competition": CompetitionEntry,
    "drawn_round": DrawnRoundEntry,
}
ENTRY_KINDS = {entry_type: kind for kind, entry_type in ENTRY_TYPES.items()}
