"""Scripted samples for the events, with no pictures."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

from calibration import Table
from rules.values.facts import Crossing
from rules.values.judgement import Verdict
from rules.values.pitch import Pitch
from rules.values.position import Ball, Figure, Outline, Position, Role, Team
from simulation.scene.cameras import aimed
from simulation.studio import path
from vision.events.event_detector import EventDetector, TrackStatus
from vision.events.trajectory import ApparentSize

CAMERA = aimed((2304, 1296), 1.3, 1350)
TABLE = Table(CAMERA, Pitch.regular(), 0.1, 0.1, 0.02, "given", "given")
YES, NO, CLOSE = Verdict.YES, Verdict.NO, Verdict.CLOSE
RATES = pytest.mark.parametrize("fps", [30, 56, 60])
PHASES = pytest.mark.parametrize("phase", [0.0, 0.004, 0.009, 0.013])


def never(t, point):
    return False


@dataclass
class Piece:
    where: object
    hidden: object = never
    handled: object = never
    role: Role = Role.FIELD
    lying: object = never

    def at(self, t):
        return (*(self.where(t) if callable(self.where) else self.where), 0.0)[:3]


def detect_events(ball, *figures, fps=56, seconds=2.5, phase=0.0, dropped=lambda t: False, sized=False):
    rng, events, facts, known, gone = np.random.default_rng(1), EventDetector(TABLE), [], {}, {}
    for t in (np.arange(round(seconds * fps)) / fps + phase).tolist():
        if dropped(t):
            continue
        outlines, glimpses = {}, {}
        for n, piece in enumerate((ball, *figures)):
            x, y, lift = point = piece.at(t)
            height, radius = (11, 11.0) if n == 0 else (6, 10.0)
            seen = not piece.hidden(t, point) and max(abs(x) - 600, abs(y) - 400) < 190
            lately = (*np.arange(t - 1 / fps, t - 0.2, -1 / fps), t - 0.2)
            still = all(math.dist(point, piece.at(then)) < 0.3 for then in reversed(lately))
            resting = still and not piece.hidden(t - 0.2, piece.at(t - 0.2))
            if seen:
                noise = 0 if resting else rng.normal(0, 0.25, 2)
                looks = CAMERA.to_cloth(CAMERA.to_pixels((x, y), height + lift), height) + noise
                known[n] = Outline(*looks.tolist(), radius, 0.35)
            handled = piece.handled(t, (known[n].x, known[n].y))
            gone[n] = not seen and (gone.get(n) or not handled)
            size = ApparentSize(radius / (1 - lift / CAMERA.position_mm[2]), 0.2) if sized and n == 0 else None
            outlines[n], glimpses[n] = (known[n], seen), TrackStatus(t, handled, resting, gone[n], size=size)
        team = [
            Figure(n, Team.HOME, outlines[n][0], piece.role, piece.lying(t, None), outlines[n][1])
            for n, piece in enumerate(figures, 1)
        ]
        facts += events.update(Position(t, Ball(*outlines[0]), tuple(team)), glimpses[0], glimpses.get)
    return facts + events.finish()


def only(kind, facts):
    return [fact for fact in facts if isinstance(fact, kind)]


def crossings(facts):
    return [(fact.line, fact.across, fact.into_goal) for fact in only(Crossing, facts)]


def shot(start, *legs):
    """The ball struck at 0.5 s, then (speed, point[, "roll"]) legs, and the figure that strikes it."""
    samples, t = [(0.5, start)], 0.5
    for ball_speed, point, *manner in legs:
        t += math.dist(samples[-1][1][:2], point[:2]) / ball_speed * (2 if manner else 1)
        samples.append((t, point, *manner))
    heading = np.subtract(legs[0][1][:2], start) / math.dist(legs[0][1][:2], start)
    behind, contact, after = (tuple(start + heading * gap) for gap in (-90, -21, 15))
    run = 69 / max(legs[0][0] * 0.6, 300)
    return Piece(path(*samples)), Piece(path((0.5 - run, behind), (0.5, contact), (0.9, after, "roll")))
