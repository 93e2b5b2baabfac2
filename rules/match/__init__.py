"""The match engine. docs/match.md describes how it is used."""

from rules.match.flow.answers import Answer
from rules.match.log import Approval, Match, Voided
from rules.match.offences.costs import COSTS
from rules.match.placement_guide import PlacementGuide
from rules.match.sheet import ScoreSheet
from rules.match.standing import Standing

OFFENCES = tuple(sorted(COSTS, key=lambda rule: [*map(int, rule.split("."))]))  # the clauses that `Penalise` takes

__all__ = ["OFFENCES", "Answer", "Approval", "Match", "PlacementGuide", "ScoreSheet", "Standing", "Voided"]
