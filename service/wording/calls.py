"""Builds the sentence for a call or a placing fault. The rules themselves produce no text."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from rules.match.offences.costs import COSTS
from rules.values.calls import ANY_BACK, Call, Sanction
from rules.values.placings import Fault
from rules.values.position import Team
from service.wording.catalogue import Catalogue

RULES_CATALOGUE = Catalogue(Path(__file__).parent)

TeamNames = Mapping[Team, str | None] | None  # a team with no name is called "home" or "away" in the reader's language


def call_text(call: Call, language: str = "en", names: TeamNames = None) -> str:
    """Return the call as one sentence. A referred call is a question, followed by what to check."""
    messages = RULES_CATALOGUE.messages[language]
    template = _call_template(call, messages)
    return (template[0].upper() + template[1:]).format(
        team=call.team and _team_name(call.team, names, messages),
        other=call.team and _team_name(call.team.opponent, names, messages),
        taker=call.taker and _team_name(call.taker, names, messages),
        restart=call.restart and messages[f"restarts.{call.restart}"],
        period=call.period and messages[f"periods.{call.period}"],
        card=call.card and messages[f"cards.{call.card}"],
    )


def fault_text(fault: Fault, language: str = "en", names: TeamNames = None) -> str:
    """Return what is wrong with a piece's place, as a question if it is not sure."""
    messages = RULES_CATALOGUE.messages[language]
    team = _team_name(fault.team, names, messages) if fault.team else "?"
    figure = messages["figure"].format(number=fault.figure, team=team)
    sentence = messages[f"flaws.{fault.flaw}"].format(figure=figure, team=team)
    return sentence if fault.sure else f"{sentence}?"


def offence_names(rule: str) -> dict[str, str]:
    """Return the name of a clause's offence in every language."""
    return RULES_CATALOGUE.translations(f"offences.{rule}")


def distinct_offence_names(rule: str) -> dict[str, str]:
    """Return a name that no other clause has, for a list of them all. A call uses the shorter `offence_names`."""
    catalogues = RULES_CATALOGUE.messages.items()
    return {language: each.get(f"offencesInFull.{rule}", each[f"offences.{rule}"]) for language, each in catalogues}


def sanction_names(rule: str) -> dict[str, str]:
    """Return all that an offence may cost, in every language."""
    costs = dict.fromkeys((*COSTS[rule].attacker, *COSTS[rule].defender))
    keys = [f"restarts.{cost.restart}" if cost.restart else f"sanctions.{cost.sanction}" for cost in costs]
    keys = [{"sanctions.goal": "awardedGoal", "sanctions.retake": "retake"}.get(key, key) for key in keys]
    return {language: " / ".join(each[key] for key in keys) for language, each in RULES_CATALOGUE.messages.items()}


def _call_template(call: Call, messages: Mapping[str, str]) -> str:
    question = call.query and f"? {messages[f'queries.{call.query}']}"
    if call.sanction and call.rule == ANY_BACK:
        return messages["anyBack"]
    if call.sanction:
        offence = messages["offenceCall"].replace("{offence}", messages[f"offences.{call.rule}"])
        retaken = call.sanction is Sanction.RETAKE and call.restart
        sanction = messages["restartRetaken"] if retaken else messages[f"sanctions.{call.sanction}"]
        return offence + (question or f": {sanction}")
    general = messages[f"calls.{call.kind}"]
    if question:
        return messages.get(f"referredCalls.{call.kind}", general) + question
    return messages.get(f"callsByClause.{call.kind}.{call.rule}", general)


def _team_name(team: Team, names: TeamNames, messages: Mapping[str, str]) -> str:
    return (names and names[team]) or messages[f"teams.{team}"]
