"""The names and colours that stand for the teams."""

from __future__ import annotations

import numpy as np
from PIL import ImageColor

from rules.values.calls import Call
from rules.values.position import Team
from service.settings import Colour, Settings
from service.wording.calls import call_text

PLAIN: dict[Team, Colour] = {Team.HOME: (255, 105, 170), Team.AWAY: (130, 175, 255)}  # as on the live page
COLOUR_WORDS = ("white", "black", "grey", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
LEAST_APART = 70  # levels; teams that look more alike than this get the plain colours


def team_colours(settings: Settings, seen: dict[Team, Colour]) -> dict[Team, Colour]:
    """Return the teams' colours as given, or else as seen. If those are missing or alike, return the plain ones."""
    home, away = settings.home or seen.get(Team.HOME), settings.away or seen.get(Team.AWAY)
    if home and away and np.linalg.norm(np.subtract(home, away)) > LEAST_APART:
        return {Team.HOME: home, Team.AWAY: away}
    return PLAIN


def team_names(settings: Settings) -> dict[Team, str]:
    return {Team.HOME: settings.home_name, Team.AWAY: settings.away_name}


def home_in_words(settings: Settings, seen: tuple[Colour | None, Colour | None]) -> str:
    """Return a word for home that an onlooker would use: its colour, if that differs from away's."""
    home, away = (given or found for given, found in zip((settings.home, settings.away), seen, strict=True))
    word = home and _colour_word(home)
    return word if word and word != (away and _colour_word(away)) else Team.HOME


def _colour_word(colour: Colour) -> str:
    return min(COLOUR_WORDS, key=lambda word: float(np.linalg.norm(np.subtract(ImageColor.getrgb(word), colour))))


def call_words(call: Call, settings: Settings) -> str:
    """Return a call's text with the teams' names. "Home" and "Away" are not names, so they get no capital."""
    names = {team: str(team) if name.lower() == team else name for team, name in team_names(settings).items()}
    return call_text(call, names=names)
