"""Caching judgements between positions must never change them."""

from dataclasses import replace

from hypothesis import given

from rules.conditions.assessment import Assessor, assess
from tests.rules.test_properties import ENDS, obscured, seeds, some_outline, some_readings, some_scene


def changed(rng, position, pitch):
    figures, n = [*position.figures], rng.randrange(len(position.figures))
    match rng.choice(["ball", "ball", "figure", "seen", "gone", "spots", "spots", "steady"]):
        case "ball":
            ball = position.ball and replace(position.ball, outline=some_outline(rng, 11.0, [312, 450]))
            return replace(position, ball=ball)
        case "spots":
            return replace(position, blind_spots=obscured(rng, position, pitch)[0].blind_spots)
        case "steady":
            return replace(position, steady=rng.random() < 0.7)
        case "figure":
            figures[n] = replace(figures[n], outline=some_outline(rng, 10.0, [311, 450]))
        case "seen":
            figures[n] = replace(figures[n], seen=not figures[n].seen)
        case "gone":
            del figures[n]
    return replace(position, figures=tuple(figures))


@given(seeds)
def test_each_of_a_run_of_positions_is_judged_as_it_would_be_alone(rng):
    (position, pitch), readings = some_scene(rng), some_readings(rng)
    assessor = Assessor(pitch, ENDS, readings)
    for _ in range(8):
        assert assessor.assess(position) == assess(position, pitch, ENDS, readings)
        position = changed(rng, position, pitch)
