"""No single mistake of the networks may give a sure verdict that is wrong."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration import Hints, calibrate
from rules.conditions.assessment import assess
from rules.match.sides import Sides
from rules.values.judgement import Verdict
from rules.values.pitch import Pitch
from rules.values.position import Ball, Figure, Outline, Position, Team
from rules.values.readings import Readings
from rules.values.terms import Terms
from simulation.scene.cameras import aimed
from simulation.studio import Actor
from tests.vision.tables import BLUE, KEEPERS, RED, apart, scattered, stage
from vision import Frame, Kits
from vision.estimator import Estimator
from vision.measuring import measurer
from vision.stopwatch import Stopwatch
from vision.values.detection import BALL, NOTHING, STANDING

SIDES = Sides.at_start(Terms())
SCENES = range(8)  # in the last four the camera sees only one end
HAND_AT = (400, -150, 30)
TINGE = np.array([0, 1.2, 1.2])


@cache
def calibrated(one_end=False):
    table = stage(1, 2.0, (1200, 800))
    if one_end:
        camera = aimed((900, 1200), 1.5, 520, tilt=0.3, bearing=0.2)
        table = replace(
            table, camera=replace(camera, position_mm=(camera.position_mm[0] + 390, *camera.position_mm[1:]))
        )
    return table, calibrate(table.photo([]), Hints((1200, 800), table.camera.position_mm[2]))


@cache
def scene(seed):
    """An attack on the right-hand goal, in which the last defenders matter. In odd ones an arm hides the deepest."""
    rng = np.random.default_rng(seed)
    near_goal = [
        Actor(team, (x + rng.uniform(-8, 8), y + rng.uniform(-20, 20)))
        for team, x, y in (("away", 470, 90), ("away", 370, 200), ("home", 420, 20), ("home", 500, 260))
    ]
    deepest = Actor("away", (530, -210) if seed % 2 else (330, -210))
    figures = [*near_goal, deepest, *scattered(seed, 8, 7, lambda x, y: x > 200)]
    ball = Actor("ball", (545, -200) if seed % 4 == 3 else (250, 60))
    hand = [Actor("hand", HAND_AT, from_angle=-0.4)] if seed % 2 else []
    if seed % 4 == 3:  # the arm hides the ball instead
        figures[4] = Actor("away", (330, -300))
    return figures, ball, Frame.from_rgb(calibrated(seed > 3)[0].photo([*figures, ball, *KEEPERS, *hand]))


def verdicts(position, pitch):
    return assess(SIDES.label(position), pitch, SIDES.ends, Readings())


def truth(figures, ball):
    kits = calibrated()[0].kits
    true = (Figure(n, Team(f.part), Outline(*f.where, kits[f.part].radius_mm)) for n, f in enumerate(figures))
    return verdicts(Position(0.0, Ball(Outline(*ball.where, 11.0)), tuple(true)), Pitch.regular(line_mm=2.2))


def as_kind(detection, kind, **changes):
    return replace(detection, probabilities=tuple(np.eye(NOTHING + 1)[kind] * 0.9999 + 0.00002), kind=kind, **changes)


def dropped(detection, opponent):
    return []


def doubled(detection, opponent, mm):
    return [detection, replace(detection, place=(detection.place[0] + mm, detection.place[1]))]


FAULTS = {
    "dropped": dropped,
    "doubled, overlapping": lambda *both: doubled(*both, 12),
    "doubled, on bare cloth": lambda *both: doubled(*both, 40),
    "given to the other team": lambda detection, opponent: [
        replace(detection, appearance=opponent.appearance, ring=opponent.ring)
    ],
    "of neither team's colours": lambda detection, opponent: [
        replace(detection, appearance=detection.appearance + TINGE)
    ],
    "taken for the ball": lambda detection, opponent: [as_kind(detection, BALL, radius=11.0, sigma=0.3)],
}


def seen_with(monkeypatch, seed, fault, victim):
    """The position when every detection of one piece suffers a fault."""
    figures, ball, frame = scene(seed)
    piece = [*figures, ball][victim]
    opponents = [figure.where for figure in figures if figure.part != piece.part]
    fit, known = measurer.fit_outlines, []

    def faulty(*arguments):
        detections = fit(*arguments)
        known.extend(s for s in detections if s.kind == STANDING and any(math.dist(s.place, p) < 3 for p in opponents))
        return [
            each
            for detection in detections
            for each in (fault(detection, known[0]) if math.dist(detection.place, piece.where) < 9 else [detection])
        ]

    monkeypatch.setattr(measurer, "fit_outlines", faulty)
    kits = Kits(RED, BLUE)
    return Estimator(
        kits, measurer.Measurer(calibrated(seed > 3)[1], Stopwatch()).scan_table(frame, kits, None)
    ).position


def sure_and_wrong(position, seed):
    told, true = verdicts(position, calibrated(seed > 3)[1].pitch), truth(*scene(seed)[:2])
    pairs = [(name, getattr(told, name), getattr(true, name)) for name in ("shootable", "in_goal", "out")]
    for real in true.position.figures:
        for figure in (f for f in told.position.figures if apart(f.outline, (real.outline.x, real.outline.y)) < 5):
            pairs += [
                (f"{name} of {real}", getattr(told, name)[figure.id], getattr(true, name)[real.id])
                for name in ("offside", "distance")
            ]
    ghosts = [
        f
        for f in told.position.figures
        if f.role == "field" and all(apart(f.outline, (r.outline.x, r.outline.y)) > 5 for r in true.position.figures)
    ]
    wrong = [name for name, said, real in pairs if {said.verdict, real.verdict} == {Verdict.YES, Verdict.NO}]
    return wrong + [
        f"offside of no figure: {ghost}" for ghost in ghosts if told.offside[ghost.id].verdict is Verdict.YES
    ]


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(seed=st.sampled_from(SCENES), fault=st.sampled_from(list(FAULTS)), victim=st.integers(0, 4) | st.integers(0, 20))
def test_no_single_fault_gives_a_sure_wrong_verdict(seed, fault, victim):
    with pytest.MonkeyPatch.context() as monkeypatch:
        assert sure_and_wrong(seen_with(monkeypatch, seed, FAULTS[fault], victim), seed) == []


@pytest.mark.parametrize(("seed", "victim"), [(0, 5), (0, 3), (1, 2)])
def test_a_figure_whose_colours_are_misread_is_not_taken_for_the_spare(monkeypatch, seed, victim):
    position = seen_with(monkeypatch, seed, FAULTS["of neither team's colours"], victim)
    assert sure_and_wrong(position, seed) == []
    assert [figure for figure in position.figures if figure.role == "spare"] == []


def test_the_view_of_one_end_gives_figures_and_a_verdict_to_go_wrong(monkeypatch):
    position = seen_with(monkeypatch, 4, lambda detection, opponent: [detection], 0)
    told = verdicts(position, calibrated(True)[1].pitch)
    assert calibrated(True)[1].partial
    assert told.shootable.verdict is Verdict.NO
    assert sum(apart(f.outline, each.where) < 5 for f in position.figures for each in scene(4)[0][:5]) == 5


def test_with_no_fault_the_same_positions_are_decided(monkeypatch):
    position = seen_with(monkeypatch, 0, lambda detection, opponent: [detection], 0)
    told = verdicts(position, calibrated()[1].pitch)
    assert sure_and_wrong(position, 0) == []
    assert {judgement.verdict for judgement in told.offside.values()} == {Verdict.YES, Verdict.NO}


@pytest.mark.parametrize(
    ("seed", "fault", "victim"),
    [
        (0, "dropped", 0),
        (0, "given to the other team", 0),
        (1, "doubled, on bare cloth", 1),
        (3, "taken for the ball", 6),
    ],
)
def test_each_fault_is_sure_and_wrong_without_the_second_opinion(monkeypatch, seed, fault, victim):
    assert sure_and_wrong(seen_with(monkeypatch, seed, FAULTS[fault], victim), seed) == []
    monkeypatch.undo()
    monkeypatch.setattr("vision.measuring.cloth_reader.ClothReader.scan_all", lambda *arguments: None)
    monkeypatch.setattr("vision.identity.roles.RoleAssigner._apply_verification", lambda *arguments: None)
    assert sure_and_wrong(seen_with(monkeypatch, seed, FAULTS[fault], victim), seed) != []
