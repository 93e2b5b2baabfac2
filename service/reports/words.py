"""The words of the reports, in a reader's language."""

from __future__ import annotations

from pathlib import Path

from rules.values.judgement import Judgement, Limit
from rules.values.position import Team
from service.wording.calls import RULES_CATALOGUE
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).parent)
WHOLE_MM_ABOVE = 30  # tenths mean nothing in a wider margin
ROUGH_SIGMA_MM = 3


class Words:
    def __init__(self, language: str) -> None:
        self.language, self.messages = language, CATALOGUE.messages[language]

    def __call__(self, key: str, /, **values: object) -> str:
        """Return a message with its placeholders filled. The value `count` chooses among plural forms."""
        if key not in self.messages:
            key += ".one" if values.get("count") == 1 else ".other"
        return self.messages[key].format_map(values)

    def counted(self, key: str, count: int) -> str:
        """Return a message that has a number in it, with a small number spelt out."""
        return self(key, count=count, number=self.messages.get(f"numbers.{count}", count))

    def side(self, team: Team) -> str:
        """Return "home" or "away", in lower case."""
        return RULES_CATALOGUE.messages[self.language][f"teams.{team}"]

    def decimal(self, value: float, digits: int = 1) -> str:
        return f"{value:.{digits}f}".replace(".", self("decimalSeparator"))

    def measurement(self, judgement: Judgement, distance: bool = False) -> str:
        """Return a verdict's margin in words, or why it has none. `distance` is for the 90 mm from the ball."""
        if judgement.doubt:
            return capital(self(f"doubts.{judgement.doubt}"))
        if judgement.limit is Limit.GOAL_FRAME:
            return self("besideTheNet")
        against = "distance" if distance else judgement.limit
        if judgement.margin_mm is None or f"margins.{against}.positive" not in self.messages:
            return ""
        sign = "positive" if judgement.margin_mm > 0 else "negative"
        return capital(self(f"margins.{against}.{sign}", amount=self.amount(judgement)))

    def amount(self, judgement: Judgement) -> str:
        margin, sigma = abs(judgement.margin_mm or 0), judgement.sigma_mm or 0
        if margin > WHOLE_MM_ABOVE:
            return f"{margin:.0f} mm" if sigma < ROUGH_SIGMA_MM else self("aboutMm", mm=f"{margin:.0f}")
        return f"{self.decimal(margin)} ± {self.decimal(max(sigma, 0.1))} mm"

    def clause(self, rule: str) -> str:
        """Explain a clause of the rules, or failing that the section or the rule that it is in."""
        parts = rule.split(".")
        keys = ("clauses." + "_".join(parts[:length]) for length in range(len(parts), 0, -1))
        return next((self.messages[key] for key in keys if key in self.messages), "")


ENGLISH = Words("en")  # of the terminal, and of pictures that pages in either language share


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
