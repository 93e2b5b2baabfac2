"""What must hold for every position. Hypothesis draws a seed, and the scene is built to crowd the close calls."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.conditions.assessment import assess
from rules.values.ends import Ends
from rules.values.pitch import End, Line, Pitch, Side
from rules.values.position import Ball, BlindSpot, Figure, Outline, Position, Role, Team
from rules.values.readings import Readings

seeds = st.integers(0, 2**32).map(random.Random)
ENDS = Ends(End.LEFT)
READINGS = Readings()


def some_pitch(rng):
    def line(middle):
        return Line((-300.0, 0.0, 300.0), tuple(middle + rng.uniform(-2, 2) for _ in range(3)), (0.1, 0.4, 0.2), 2.5)

    return Pitch(
        1200.0,
        800.0,
        {end: line(end * 599) for end in End},
        {end: line(end * 300) for end in End},
        {side: line(side * 399) for side in Side},
        line(0),
        scale_sigma=rng.choice([0, 0.02]),
    )


def some_outline(rng, radius, marks):
    x = rng.choice([-1, 1]) * (rng.choice(marks) + rng.uniform(-4, 4) if rng.random() < 0.6 else rng.uniform(0, 600))
    y = rng.choice([rng.uniform(-420, 420), rng.uniform(-80, 80), rng.choice([-1, 1]) * rng.uniform(407, 415)])
    return Outline(x, y, radius, rng.choice([0.2, 0.5, 3.0]))


def clear_position(rng):
    """Every piece in plain sight."""
    figures = [Figure(n, [*Team][n % 2], some_outline(rng, 10.0, [289, 311, 450, 560])) for n in range(20)]
    # A shallow defence, or there would hardly ever be an offside.
    depth = rng.choice([292, 453])
    figures = [
        replace(f, outline=replace(f.outline, x=f.outline.x / 3)) if f.team is Team.AWAY and f.outline.x > depth else f
        for f in figures
    ]
    if rng.random() < 0.3:
        figures.append(Figure(20, Team.AWAY, some_outline(rng, 10.0, [450]), Role.SPARE, keeps=End.RIGHT))
    return Position(0.0, Ball(some_outline(rng, 11.0, [312, 450, 611, 630])), tuple(figures))


def obscured(rng, position, pitch):
    """The same table with less of it known: hands over pieces, doubtful colours, lines not found."""
    figures, spots = [], []
    for figure in position.figures:
        luck, (x, y) = rng.random(), (figure.outline.x, figure.outline.y)
        if luck < 0.1 and figure.role is Role.FIELD:
            spot = BlindSpot(
                x - rng.uniform(0, 60), x + rng.uniform(0, 60), y - rng.uniform(0, 60), y + rng.uniform(0, 60)
            )
            spots.append(spot)
            if luck < 0.05:  # remembered, but the hand has moved it
                figures.append(replace(figure, seen=False, outline=replace(figure.outline, x=spot.x_min)))
        elif luck < 0.15 and figure.role is Role.FIELD:
            figures.append(replace(figure, team=rng.choice([*Team]), team_sure=False))
        else:
            figures.append(figure)
    ball = position.ball if rng.random() < 0.9 else None
    kept = {
        name: {at: line for at, line in getattr(pitch, name).items() if rng.random() < 0.9}
        for name in ("goal_lines", "shooting_lines", "touchlines")
    }
    return replace(position, ball=ball, figures=tuple(figures), blind_spots=tuple(spots)), replace(pitch, **kept)


def some_scene(rng):
    position, pitch = clear_position(rng), some_pitch(rng)
    return obscured(rng, position, pitch) if rng.random() < 0.6 else (position, pitch)


def some_readings(rng):
    return Readings(rng.uniform(2, 3), *(rng.random() < 0.7 for _ in range(5)))


def judgements(position, pitch, ends=ENDS, readings=READINGS):
    assessment = assess(position, pitch, ends, readings)
    told = {name: getattr(assessment, name) for name in ("shootable", "in_goal", "out")}
    return told | {(name, n): j for name in ("offside", "distance") for n, j in getattr(assessment, name).items()}


def assert_same(before, after):
    assert {key: j.verdict for key, j in before.items()} == {key: j.verdict for key, j in after.items()}
    assert {key: j.margin_mm for key, j in before.items()} == pytest.approx({k: j.margin_mm for k, j in after.items()})


def mirrored(position, pitch, sx, sy):
    def outline(o):
        return replace(o, x=sx * o.x, y=sy * o.y)

    def lines(found, kind, across, along):
        return {
            kind(across * at): Line(
                tuple(along * s for s in line.stations_mm)[::along],
                tuple(across * m for m in line.middles_mm)[::along],
                line.sigmas_mm[::along],
                line.width_mm,
            )
            for at, line in found.items()
        }

    spots = [
        BlindSpot(*sorted([sx * s.x_min, sx * s.x_max]), *sorted([sy * s.y_min, sy * s.y_max]))
        for s in position.blind_spots
    ]
    return replace(
        position,
        ball=position.ball and replace(position.ball, outline=outline(position.ball.outline)),
        figures=tuple(
            replace(f, outline=outline(f.outline), keeps=f.keeps and End(sx * f.keeps)) for f in position.figures
        ),
        blind_spots=tuple(spots),
    ), replace(
        pitch,
        goal_lines=lines(pitch.goal_lines, End, sx, sy),
        shooting_lines=lines(pitch.shooting_lines, End, sx, sy),
        touchlines=lines(pitch.touchlines, Side, sy, sx),
    )


def test_the_scenes_reach_every_verdict_of_every_condition():
    reached = {
        (key if isinstance(key, str) else key[0], judgement.verdict)
        for seed in range(150)
        for key, judgement in judgements(*some_scene(random.Random(seed))).items()
    }
    assert len(reached) == 5 * 4


@given(seeds, st.sampled_from([(-1, 1), (1, -1), (-1, -1)]))
def test_mirroring_the_table_changes_no_verdict(rng, signs):
    scene, readings = some_scene(rng), some_readings(rng)
    after = judgements(*mirrored(*scene, *signs), Ends(End(signs[0] * ENDS.home)), readings)
    assert_same(judgements(*scene, ENDS, readings), after)


@given(seeds)
def test_swapping_the_teams_changes_no_verdict(rng):
    (position, pitch), readings = some_scene(rng), some_readings(rng)
    swapped = replace(position, figures=tuple(replace(f, team=f.team.opponent) for f in position.figures))
    assert_same(judgements(position, pitch, ENDS, readings), judgements(swapped, pitch, Ends(End.RIGHT), readings))


@given(seeds)
def test_the_order_of_the_figures_changes_no_verdict(rng):
    position, pitch = some_scene(rng)
    shuffled = replace(position, figures=tuple(rng.sample(position.figures, len(position.figures))))
    assert_same(judgements(position, pitch), judgements(shuffled, pitch))


@given(seeds)
def test_goalkeepers_and_parked_spares_change_no_verdict(rng):
    position, pitch = clear_position(rng), some_pitch(rng)
    idle = [
        Figure(30, Team.AWAY, Outline(590, 0, 10), Role.KEEPER),
        Figure(31, Team.HOME, Outline(-640, 150, 10), Role.SPARE, parked=True),
    ]
    before, after = (
        judgements(position, pitch),
        judgements(replace(position, figures=(*position.figures, *idle)), pitch),
    )
    assert_same(before, {key: after[key] for key in before})


@given(seeds)
@settings(max_examples=400)
def test_seeing_less_never_gives_a_verdict_that_the_clear_view_contradicts(rng):
    position, pitch = clear_position(rng), some_pitch(rng)
    clear = judgements(position, pitch)
    for key, judgement in judgements(*obscured(rng, position, pitch)).items():
        if judgement.verdict in ("yes", "no") and clear[key].margin_mm is not None:
            assert (judgement.verdict == "yes") == (clear[key].margin_mm > 0), key


@given(seeds)
def test_errors_within_the_sigmas_never_give_a_wrong_verdict(rng):
    def shaken(outline):
        slip = outline.sigma  # on each axis and in each of two pieces, so 2 sigma of a margin at the most
        return replace(outline, x=outline.x + rng.uniform(-slip, slip), y=outline.y + rng.uniform(-slip, slip))

    true, pitch = clear_position(rng), some_pitch(rng)
    figures = tuple(replace(figure, outline=shaken(figure.outline)) for figure in true.figures)
    truth = judgements(true, pitch)
    for key, judgement in judgements(Position(0.0, Ball(shaken(true.ball.outline)), figures), pitch).items():
        if judgement.verdict in ("yes", "no") and truth[key].margin_mm is not None:
            assert (judgement.verdict == "yes") == (truth[key].margin_mm > 0), key


@given(seeds)
def test_verdict_margin_and_sigma_agree(rng):
    readings = some_readings(rng)
    told = judgements(*some_scene(rng), ENDS, readings)
    for judgement in told.values():
        assert (judgement.verdict == "unseen") == (judgement.doubt is not None)
        if judgement.margin_mm is None:
            assert judgement.verdict in ("no", "unseen")
        elif abs(judgement.margin_mm) <= readings.sure_sigmas * judgement.sigma_mm:
            assert judgement.verdict == "close"
        else:
            assert judgement.verdict == ("yes" if judgement.margin_mm > 0 else "no")
    assert told["in_goal"].verdict != "yes" or told["out"].verdict == "yes"
