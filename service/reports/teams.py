"""The names and colours that stand for the teams."""

from __future__ import annotations

from collections.abc import Mapping
from colorsys import rgb_to_hsv

import numpy as np

from rules.values.calls import Call
from rules.values.position import Team
from service.reports.drawing.shapes import INK, LEAST_APART, NO_TEAM, WHITE, RingColours, lightness
from service.reports.words import ENGLISH, Words, capital
from service.settings import Colour, Settings
from service.wording.calls import RULES_CATALOGUE, call_text

PLAIN: dict[Team, Colour] = {Team.HOME: (255, 105, 170), Team.AWAY: (130, 175, 255)}  # as on the live page
HUES = ((15, "red"), (42, "orange"), (70, "yellow"), (170, "green"), (258, "blue"), (305, "purple"), (342, "pink"))


def team_colours(settings: Settings, seen: Mapping[Team, Colour]) -> dict[Team, Colour]:
    """Return the teams' colours as given, or else as seen. If those are missing or alike, return the plain ones."""
    home, away = settings.home or seen.get(Team.HOME), settings.away or seen.get(Team.AWAY)
    if home and away and np.linalg.norm(np.subtract(home, away)) > LEAST_APART:
        return {Team.HOME: home, Team.AWAY: away}
    return PLAIN


def known_colours(settings: Settings, seen: Mapping[Team, Colour]) -> dict[Team, Colour]:
    """Return the colour of each team that has one: as given, or else as seen."""
    given = {Team.HOME: settings.home, Team.AWAY: settings.away}
    return {team: colour for team in Team if (colour := given[team] or seen.get(team))}


def ring_colours(settings: Settings, seen: Mapping[Team, Colour]) -> RingColours:
    """Return the teams' own colours. If those are missing or alike, return white for the lighter team, and black."""
    known = known_colours(settings, seen)
    if not telling_colours(known):  # a photo's page then speaks of home as ringed in white
        return RingColours()
    home, away = (known.get(team, NO_TEAM) for team in (Team.HOME, Team.AWAY))
    if team_colours(settings, seen) is not PLAIN:
        return RingColours(home, away)
    return RingColours(INK, WHITE) if lightness(home) < lightness(away) else RingColours()


def seen_colours(kits: tuple[Colour | None, Colour | None], swapped: bool) -> dict[Team, Colour]:
    """Return the measured colours by team. `swapped` says that the match takes the camera's home for away."""
    return {team: colour for team, colour in zip(Team, kits[::-1] if swapped else kits, strict=True) if colour}


def team_names(settings: Settings) -> dict[Team, str]:
    return {Team.HOME: settings.home_name, Team.AWAY: settings.away_name}


def given_names(settings: Settings) -> dict[Team, str | None]:
    """Return each team's name, or None if it was given none."""
    return {team: None if name.lower() == team else name for team, name in team_names(settings).items()}


def shown_names(names: Mapping[Team, str | None], colours: Mapping[Team, Colour], words: Words) -> dict[Team, str]:
    """Name each team: by its own name, or else by its colour if that differs from the other's, or else by its side."""
    told = telling_colours(colours)
    return {
        team: names.get(team) or capital(words(f"colours.{told[team]}") if team in told else words.side(team))
        for team in Team
    }


def telling_colours(colours: Mapping[Team, Colour]) -> dict[Team, str]:
    """Return the names of the teams' colours, or nothing if both have the same."""
    named = {team: colour_word(colour) for team, colour in colours.items()}
    return named if len({*named.values()}) == len(named) else {}


def home_in_words(settings: Settings, seen: Mapping[Team, Colour], words: Words = ENGLISH) -> str:
    """Return a word for home that an onlooker would use: its colour, if that differs from away's."""
    home, away = settings.home or seen.get(Team.HOME), settings.away or seen.get(Team.AWAY)
    word = home and colour_word(home)
    return words(f"colours.{word}") if word and word != (away and colour_word(away)) else words.side(Team.HOME)


def colour_word(colour: Colour) -> str:
    """Return the everyday name of a colour. It goes by hue, since a camera darkens or pales the bases."""
    hue, saturation, value = rgb_to_hsv(*(level / 255 for level in colour))
    if value < 0.2 or saturation < 0.2:
        return "black" if value < 0.3 else "grey" if value < 0.65 else "white"
    word = next((word for below, word in HUES if 360 * hue < below), "red")
    if word == "red" and saturation < 0.45 and value > 0.6:
        return "pink"
    return "brown" if word == "orange" and value < 0.55 else word


def call_words(call: Call, names: Mapping[Team, str], language: str = "en") -> str:
    """Return a call's text with the teams' names. "Home" and "Away" are not names, so they get no capital."""
    sides = RULES_CATALOGUE.messages[language]
    own = {team: None if name.lower() == sides[f"teams.{team}"] else name for team, name in names.items()}
    return call_text(call, language, own)


def css_colour(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
