"""Asks the referee first, when a decision would do more than they may mean it to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rules.match import Voided
from rules.values.calls import Card
from rules.values.events import AwardGoal, Book, Correct, Entry, Forfeit, Penalise, Undo
from rules.values.refusals import Refused
from service.table.declines import Declined, Unconfirmed
from service.table.logged_match import LoggedMatch


@dataclass(frozen=True)
class Consent:
    """What the sender of a decision has agreed to. Each method raises Unconfirmed if that is not enough."""

    interactive: bool = False  # a person is there to be asked
    confirm: str | None = None

    def require_to_overturn(self, match: LoggedMatch, entry: Entry) -> None:
        """Ask a person before a red card, which ends the match, and before a decision that could change a result."""
        late, red_card = match.standing.over, isinstance(entry, Book) and entry.card is Card.RED
        if self.interactive and (late or red_card) and isinstance(entry, AwardGoal | Book | Forfeit | Penalise):
            try:
                match.match.check(entry)
            except Refused as refusal:  # there is no point in asking
                raise Declined(refusal.reason) from None
            self._require(Unconfirmed("after_full_time" if late else "red_card"))

    def require_to_void(self, match: LoggedMatch, entry: Entry, voided: Sequence[Voided]) -> None:
        """A program is stopped only if its undo or correction would take something else off the score sheet."""
        off_the_sheet = any(each.call and not each.moved_to for each in voided)
        if self.interactive or (isinstance(entry, Undo | Correct) and off_the_sheet):
            self._require(Unconfirmed("would_void", [*map(match.voided_view, voided)]))

    def _require(self, question: Unconfirmed) -> None:
        if self.confirm != question.confirm:
            raise question


UNATTENDED = Consent()
