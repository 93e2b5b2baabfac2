"""Short plays on generated tables, each with the calls that it must give. Home is red, and attacks positive x."""

import math
from typing import NamedTuple

import numpy as np

from simulation.studio import Actor, path

STRUCK_S, SECONDS = 0.4, 1.7
HOME = [(-480, 20), (-350, -150), (-330, 180), (-150, 40), (-40, -250), (-60, 300), (-220, -320), (20, 150)]
AWAY = [
    (430, 290),
    (380, -300),
    (220, 330),
    (100, -120),
    (-90, 170),
    (-200, -100),
    (-260, 310),
    (20, -20),
    (-400, -300),
]


class Play(NamedTuple):
    actors: list
    calls: list  # kind, and team where it matters
    seed: int
    fps: int = 56
    tilt_degrees: float = 2.0


def stroke(start, *legs):
    """The ball, along (speed, point[, "roll"]) legs, and the figure that is flicked at it."""
    steps, t = [(STRUCK_S, start)], STRUCK_S
    for pace, point, *manner in legs:
        t += math.dist(steps[-1][1][:2], point[:2]) / pace * (2 if manner else 1)
        steps.append((t, point, *manner))
    heading = np.subtract(legs[0][1][:2], start) / math.dist(legs[0][1][:2], start)
    behind, contact, after = (tuple(start + heading * gap) for gap in (-75, -21, 5))
    run_s = 54 / max(legs[0][0] * 0.6, 400)
    striker = path((STRUCK_S - run_s, behind), (STRUCK_S, contact), (STRUCK_S + 0.3, after, "roll"))
    return [Actor("ball", path(*steps)), Actor("home", striker)]


def play(moving, calls, seed, forward=(120, 260), **how):
    others = [
        *(Actor("home", place) for place in (*HOME, forward)),
        *(Actor("away", place) for place in (*AWAY, (470, -190))),
        Actor("keeper", (-590, 10)),
        Actor("keeper", (588, 40)),
    ]
    return Play([*moving, *others], calls, seed, **how)


def in_the_net(y):
    return (150, (624, y), "roll")


PLAYS = {
    "a 7 m/s goal": play(stroke((370, 30), (7000, (629, -25)), in_the_net(-28)), [("goal", "home")], 1),
    "a chip under the bar": play(
        stroke((400, -60), (2500, (520, -45, 30)), (2500, (629, -30, 20)), in_the_net(-25)), [("goal", "home")], 2
    ),
    "a shot from too far": play(
        stroke((270, 10), (4000, (629, -25)), in_the_net(-20)), [("no_goal", "home")], 3, fps=30, tilt_degrees=25
    ),
    "off the post": play(stroke((400, -20), (3500, (586, -63)), (700, (420, -120), "roll")), [], 4),
    "wide": play(stroke((400, -20), (3000, (678, -135)), (200, (650, -150), "roll")), [("out", "away")], 5),
    "over the touchline": play(stroke((150, -250), (550, (190, -450), "roll")), [("out", "away")], 6, fps=30),
    "into the area": play(stroke((180, 60), (500, (360, 90), "roll")), [("shootable", None)], 7),
    "offside": play(stroke((240, 100), (900, (540, 150), "roll")), [("offside", "home")], 8, forward=(520, -120)),
}
