"""A file played as a camera would deliver it, and the queue in front of analysis."""

import threading
import time
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

from service.capture.frame_queue import FrameQueue
from service.capture.reader import MAX_LAG_S, FrameReader
from service.failures import Unreadable
from vision import Frame

PLANE = np.zeros((10, 10), np.uint8)
ROOM = 24  # frames


def frame_at(t):
    return Frame(t, PLANE, PLANE, PLANE)


def looked_at(cost_s, frames=500):
    """When each frame of a 50 fps camera is looked at, on a make-believe clock."""
    queue, free_at, looked = FrameQueue(ROOM * 3 * PLANE.nbytes, max_lag_s=MAX_LAG_S), 0.0, {}
    for number in range(frames):
        now = number / 50
        queue.put(frame_at(now), now)
        assert len(queue) <= ROOM
        while queue and free_at < now + 0.02:
            t = queue.get(0)
            looked[t] = max(free_at, now)
            free_at = looked[t] + cost_s(round(t * 50))
    assert queue.dropped == frames - len(looked) - len(queue)
    return looked


def playing(frames, heartbeat=lambda: None):
    reader = FrameReader(frames, live=False)
    reader.start_playing(heartbeat)
    return closing(reader)


def longest_gap(times):
    return max(later - earlier for earlier, later in pairwise(times))


def test_a_slow_moment_is_caught_up_without_losing_a_frame():
    looked = looked_at(lambda number: 0.45 if number == 10 else 0.004)
    assert (len(looked), looked[9.0]) == (500, pytest.approx(9))


def test_a_longer_one_thins_the_frames_and_leaves_no_long_gap():
    looked = looked_at(lambda number: 0.8 if number == 10 else 0.004)
    assert 480 < len(looked) < 500
    assert longest_gap(looked) < 0.07


def test_a_slow_machine_drops_frames_and_keeps_the_pace():
    looked = looked_at(lambda number: 0.1)
    assert len(looked) == pytest.approx(100, abs=1)
    assert max(at - t for t, at in looked.items()) < MAX_LAG_S + 0.03


def test_no_frame_comes_early_and_a_long_one_is_no_hang():
    start, heartbeats = time.monotonic(), []
    with playing((frame_at(t) for t in (0.0, 0.1, 1.6)), lambda: heartbeats.append(True)) as reader:
        assert [time.monotonic() - start >= frame.t for frame in reader] == [True] * 3
    assert heartbeats


def test_reading_goes_on_while_analysis_is_stalled():
    read = threading.Event()

    def frames():
        yield from (frame_at(number / 50) for number in range(75))
        read.set()

    with playing(frames()) as reader:
        assert read.wait(60)
        times = [frame.t for frame in reader]
    assert (times[-1], reader.dropped) == (1.48, 75 - len(times))
    assert reader.dropped >= 24


def test_a_file_under_backpressure_loses_nothing():
    with playing(frame_at(number / 50) for number in range(75)) as reader:
        reader.queue.set_backpressure(True)
        time.sleep(1.6)
        reader.queue.set_backpressure(False)
        assert (len([*reader]), reader.dropped) == (75, 0)


def test_a_reader_s_failure_comes_after_its_frames():
    def frames():
        yield frame_at(0.0)
        raise Unreadable("gone")

    with playing(frames()) as reader:
        taken = iter(reader)
        assert next(taken).t == 0
        with pytest.raises(Unreadable, match="gone"):
            next(taken)


def test_a_file_is_read_on_demand_until_it_plays_and_no_frame_is_lost_at_the_change():
    read = []
    frames = (read.append(number) or frame_at(number / 50) for number in range(5))
    with closing(FrameReader(frames, live=False)) as reader:
        assert (next(iter(reader)).t, read) == (0, [0])
        reader.start_playing()
        assert [round(frame.t * 50) for frame in reader] == [1, 2, 3, 4]


def test_closing_frees_a_reader_that_waits_under_backpressure_and_closes_the_file():
    second_read, closed = threading.Event(), threading.Event()

    def frames():
        try:
            yield frame_at(0.0)
            second_read.set()
            yield from (frame_at(0.0) for _ in range(9))
        finally:
            closed.set()

    reader = FrameReader(frames(), live=False)
    reader.queue.set_backpressure(True)
    reader.start_playing()
    assert second_read.wait(60)
    reader.close()
    assert closed.is_set()
