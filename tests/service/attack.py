"""One generated clip: home plays the ball into the shooting area, and scores."""

from functools import cache

import cv2

from simulation.studio import Actor, Studio, path

FPS, SECONDS = 50, 2.2
SHOT_S, GOAL_S = 1.3, 1.42
SIZE_PX = (1440, 960)
OPTIONS = ["--pitch", "1200x800", "--camera-height", "1350", "--home", "red", "--away", "blue", "--home-end", "left"]
HOME_NAME, AWAY_NAME = "=1+1;@Città", "</title><img src=x>"
NAMES = ["--home-name", HOME_NAME, "--away-name", AWAY_NAME]
HOME = [(-480, 20), (-350, -150), (-330, 180), (-150, 40), (-40, -250), (-60, 300), (-220, -320), (20, 150), (120, 260)]
AWAY = [(430, 290), (380, -300), (220, 330), (100, -120), (-90, 170), (-200, -100), (-260, 310), (20, -20)]
AWAY += [(-400, -300), (470, -190)]
BALL = path((0.3, (230, 40)), (0.9, (370, 30), "roll"), (SHOT_S, (370, 30)), (1.43, (629, -25)), (1.6, (624, -28)))
PASS = (0.18, (155, 45)), (0.3, (209, 41.5)), (0.7, (295, 46), "roll")
SHOT = (1.22, (295, 46)), (SHOT_S, (349.5, 34.4)), (1.6, (385, 27), "roll")
ACTORS = [
    Actor("ball", BALL),
    Actor("home", path(*PASS, *SHOT)),
    *(Actor("home", place) for place in HOME),
    *(Actor("away", place) for place in AWAY),
    Actor("keeper", (-590, 10)),
    Actor("keeper", (588, 40)),
]


@cache
def stage():
    return Studio.build(1, SIZE_PX)


@cache
def pictures():
    """Return the clip's frames as I420 planes in BT.601, which take half the memory of RGB."""
    return [cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420) for _, rgb in stage().film(ACTORS, SECONDS, FPS)]
