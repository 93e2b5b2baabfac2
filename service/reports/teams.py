"""The names and colours that stand for the teams."""

from __future__ import annotations

import numpy as np

from rules.values.calls import Call
from rules.values.position import Role, Team
from rules.wording import words
from service.drawing import shapes
from service.reports.album import Still
from service.settings import Colour, Settings

PLAIN: dict[Team, Colour] = {Team.HOME: (255, 105, 170), Team.AWAY: (130, 175, 255)}  # as on the live page
RING = 0.8  # of a base's radius
LEAST_APART = 70  # levels; teams that look more alike than this get the plain colours


def ring_colours(still: Still) -> dict[Team, Colour]:
    frame, camera, colours = still.frame, still.table.camera, {}
    for team in Team:
        bases = [
            figure.outline
            for figure in still.assessment.position.figures
            if figure.team is team and figure.role is Role.FIELD and figure.seen and not figure.lying
        ]
        if bases:
            rings = np.concatenate([shapes.circle(base.x, base.y, RING * base.radius)[::8] for base in bases])
            shares = np.clip(camera.to_pixels(rings, shapes.RIM_HEIGHT_MM) / frame.size_px, 0, 0.9999)
            samples = [p[tuple((shares[:, ::-1] * p.shape).astype(int).T)] for p in (frame.y, frame.u, frame.v)]
            red, green, blue = frame.to_rgb(np.median(samples, axis=1).astype(np.uint8)[None, None])[0, 0].tolist()
            colours[team] = red, green, blue
    return colours


def team_colours(settings: Settings, seen: dict[Team, Colour]) -> dict[Team, Colour]:
    """As given, or else as seen."""
    home, away = settings.home or seen.get(Team.HOME), settings.away or seen.get(Team.AWAY)
    if home and away and np.linalg.norm(np.subtract(home, away)) > LEAST_APART:
        return {Team.HOME: home, Team.AWAY: away}
    return PLAIN


def team_names(settings: Settings) -> dict[Team, str]:
    return {Team.HOME: settings.home_name, Team.AWAY: settings.away_name}


def call_words(call: Call, settings: Settings) -> str:
    """With the teams' names. "Home" and "Away" are no names, and so have no capitals in a sentence."""
    names = {team: str(team) if name.lower() == team else name for team, name in team_names(settings).items()}
    return words(call, names=names)
