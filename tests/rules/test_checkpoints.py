import weakref

from hypothesis import given
from hypothesis import strategies as st

from rules.match.checkpoints import INTERVAL, Checkpoints


class FakeState:
    def __init__(self, folded):
        self.folded = folded


def checkpointed(pages):
    """The checkpoints, and the states that are still in memory."""
    checkpoints, alive = Checkpoints(FakeState(0)), weakref.WeakSet()
    for folded in range(INTERVAL // 2, pages * INTERVAL + 1, INTERVAL // 2):
        alive.add(state := FakeState(folded))
        checkpoints.offer(folded, state)
    return checkpoints, alive


def test_ten_times_the_log_keeps_only_a_few_more_states():
    both = checkpointed(200), checkpointed(2000)
    hour, day = (alive for _, alive in both)
    assert 0 < len(hour) <= 20
    assert len(hour) < len(day) <= len(hour) + 8


@given(st.integers(1, 200), st.floats(0, 1))
def test_a_refold_begins_not_long_before_the_entry_that_changed(pages, share):
    length = pages * INTERVAL
    index = int(share * (length - 1))
    start, state = checkpointed(pages)[0].before(index)
    assert state.folded == start <= index
    assert index - start <= 2 / 3 * (length - index) + INTERVAL
