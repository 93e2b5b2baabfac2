"""Calls, faults and refusals in plain words. Nothing else in the rules words anything."""

from __future__ import annotations

from collections.abc import Mapping

from rules.values.calls import Call, Kind, Sanction
from rules.values.placings import Fault
from rules.values.position import Team
from rules.values.refusals import Reason
from rules.wording.english import ENGLISH
from rules.wording.italian import ITALIAN
from rules.wording.phrasebook import Phrasebook

__all__ = ["LANGUAGES", "fault_words", "offence_words", "refusal_words", "words"]

_BOOKS = {"en": ENGLISH, "it": ITALIAN}
LANGUAGES = tuple(_BOOKS)

Names = Mapping[Team, str] | None  # by default "home" and "away"


def words(call: Call, language: str = "en", names: Names = None) -> str:
    """One sentence. A referred call is a question, followed by what to check."""
    book = _book(language)
    named = names or book.teams
    fields = {
        "team": call.team and named[call.team],
        "other": call.team and named[call.team.opponent],
        "taker": call.taker and named[call.taker],
        "restart": call.restart and book.restarts[call.restart],
        "period": call.period and book.periods[call.period],
        "card": call.card and book.cards[call.card],
    }
    if call.sanction:
        retaken = call.sanction is Sanction.RETAKE and call.restart
        pattern = book.against.replace("{offence}", book.offences[call.rule])
        pattern += "" if call.query else f": {book.retaken if retaken else book.sanctions[call.sanction]}"
    elif call.query:
        pattern = book.referred.get(call.kind, book.sure[call.kind])
    else:
        scored = call.kind in (Kind.GOAL, Kind.NO_GOAL)
        pattern = (book.by_clause.get((call.kind, call.rule)) if scored else None) or book.sure[call.kind]
    if call.query:
        pattern += f"? {book.queries[call.query]}"
    return (pattern[0].upper() + pattern[1:]).format_map(fields)


def offence_words(rule: str, language: str = "en") -> str:
    """The name of an offence, as on a button."""
    return _book(language).offences[rule]


def fault_words(fault: Fault, language: str = "en", names: Names = None) -> str:
    book = _book(language)
    team = (names or book.teams)[fault.team] if fault.team else "?"
    figure = book.figure.format(number=fault.figure, team=team)
    sentence = book.flaws[fault.flaw].format(figure=figure, team=team)
    return sentence if fault.sure else f"{sentence}?"


def refusal_words(reason: Reason, language: str = "en") -> str:
    return _book(language).reasons[reason]


def _book(language: str) -> Phrasebook:
    if language not in _BOOKS:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    return _BOOKS[language]
