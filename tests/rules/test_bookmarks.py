import weakref

from hypothesis import given
from hypothesis import strategies as st

from rules.match.bookmarks import EVERY, Bookmarks


class State:
    def __init__(self, folded):
        self.folded = folded


def marked(pages):
    """The bookmarks, and the states that are still in memory."""
    bookmarks, alive = Bookmarks(State(0)), weakref.WeakSet()
    for folded in range(EVERY // 2, pages * EVERY + 1, EVERY // 2):
        alive.add(state := State(folded))
        bookmarks.offer(folded, state)
    return bookmarks, alive


def test_ten_times_the_log_keeps_only_a_few_more_states():
    both = marked(200), marked(2000)
    hour, day = (alive for _, alive in both)
    assert 0 < len(hour) <= 20
    assert len(hour) < len(day) <= len(hour) + 8


@given(st.integers(1, 200), st.floats(0, 1))
def test_a_refold_begins_not_long_before_the_entry_that_changed(pages, share):
    length = pages * EVERY
    index = int(share * (length - 1))
    start, state = marked(pages)[0].before(index)
    assert state.folded == start <= index
    assert index - start <= 2 / 3 * (length - index) + EVERY
