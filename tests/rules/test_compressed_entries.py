import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from rules.match.compressed_entries import PAGE, CompressedEntries
from rules.values.events import Look, Tick
from rules.values.position import Figure, Outline, Position, Team

places = st.integers(-5 * PAGE, 5 * PAGE)
lengths = st.sampled_from([0, 1, PAGE - 1, PAGE, PAGE + 1, 3 * PAGE, 3 * PAGE + 7])


@given(
    lengths, lengths, places, st.builds(slice, st.none() | places, st.none() | places, st.sampled_from([None, 2, -1]))
)
def test_it_reads_as_a_list_does(given_at_first, added, index, part):
    plain = [Tick(float(n)) for n in range(given_at_first + added)]
    entries = CompressedEntries(plain[:given_at_first])
    for entry in plain[given_at_first:]:
        entries.append(entry)
    assert ([*entries], len(entries), entries[part]) == (plain, len(plain), plain[part])
    if -len(plain) <= index < len(plain):
        assert entries[index] == plain[index]


def test_a_long_log_takes_a_fraction_of_the_memory():
    def held(log):
        tracemalloc.start()
        for n in range(12 * PAGE):
            log.append(
                Look(
                    n, Position(n, None, tuple(Figure(i, Team.HOME, Outline(i / 3, n // 9 / 7, 10)) for i in range(3)))
                )
            )
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    assert held(CompressedEntries()) < held([]) / 5
