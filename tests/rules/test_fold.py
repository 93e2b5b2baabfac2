"""What must hold for any facts at all, in any order."""

from dataclasses import replace

from hypothesis import given

from rules.match.fold import fold
from rules.match.state import Phase, State
from rules.match.wording import QUERIES, words
from rules.values.calls import Kind, Query
from rules.values.facts import Touch
from tests.rules.moves import GROUND, Move
from tests.rules.test_properties import seeds, some_scene


def some_facts(rng):
    position, pitch = some_scene(rng)
    figures = [figure for figure in position.figures if figure.id < 21]
    move = Move(200, *figures, blind_spots=position.blind_spots)
    for _ in range(40):
        number, other = (rng.choice([*move.figures]) for _ in range(2))
        x, y = rng.uniform(-600, 600), rng.uniform(-400, 400)
        step, *arguments = rng.choice(
            [
                *[(move.play, number), (move.roll, (x, y))] * 3,
                (move.flick, number),
                (move.strike, rng.choice([number, None, 99]), rng.random() < 0.5),
                (move.knock, number, other),
                (move.stop, number, x, y),
                (rng.choice([move.rest, move.put]), x, y),
                (move.lift,),
                (move.post, x),
                (move.wait, rng.uniform(-0.2, 2)),
                (move.cross, *rng.choice([(x, 411), (611, y), (-611, y)]), rng.choice([True, False, None]), x > -300),
            ]
        )
        step(*arguments)
    return [fact for fact in move.facts if rng.random() < 0.9], replace(GROUND, pitch=pitch)


@given(seeds)
def test_every_call_has_words_and_a_dead_ball_gets_none_until_it_is_struck(rng):
    facts, ground = some_facts(rng)
    state = State()
    for fact in facts:
        dead = state.phase is not Phase.LIVE
        state, calls = fold(state, fact, ground)
        if dead and not isinstance(fact, Touch):
            assert not calls
        if any(call.kind in (Kind.GOAL, Kind.NO_GOAL, Kind.OUT) for call in calls):
            assert state.phase is not Phase.LIVE
        for call in calls:
            assert "None" not in words(call)
            assert ("?" in words(call)) == (call.query is not None)


def test_every_query_has_words():
    assert set(QUERIES) == set(Query)
