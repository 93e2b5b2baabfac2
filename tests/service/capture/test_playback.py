"""A file played as a camera would deliver it, and the queue in front of analysis."""

import threading
import time
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

from service.capture.frame_queue import LONGEST_LAG_S, FrameQueue
from service.capture.playback import Playback
from service.failures import Unreadable
from vision import Frame

PLANE = np.zeros((10, 10), np.uint8)
ROOM = 24  # frames


def frame_at(t):
    return Frame(t, PLANE, PLANE, PLANE)


def looked_at(cost_s, frames=500):
    """When each frame of a 50 fps camera is looked at, on a make-believe clock."""
    queue, free_at, looked = FrameQueue(ROOM * 3 * PLANE.nbytes), 0.0, {}
    for number in range(frames):
        now = number / 50
        queue.put(frame_at(now))
        assert len(queue) <= ROOM
        while queue and free_at < now + 0.02:
            t = queue.take().t
            looked[t] = max(free_at, now)
            free_at = looked[t] + cost_s(round(t * 50))
    assert queue.dropped == frames - len(looked) - len(queue)
    return looked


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
    assert max(at - t for t, at in looked.items()) < LONGEST_LAG_S + 0.03


def test_no_frame_comes_early_and_a_long_one_is_no_hang():
    start, signs = time.monotonic(), []
    with closing(Playback(map(frame_at, (0.0, 0.1, 1.6)), lambda: signs.append(True))) as playback:
        assert [time.monotonic() - start >= frame.t for frame in playback] == [True] * 3
    assert signs


def test_reading_goes_on_while_analysis_is_stalled():
    read = threading.Event()

    def frames():
        yield from (frame_at(number / 50) for number in range(75))
        read.set()

    with closing(Playback(frames(), lambda: None)) as playback:
        assert read.wait(60)
        times = [frame.t for frame in playback]
    assert (times[-1], playback.dropped) == (1.48, 75 - len(times))
    assert playback.dropped >= 24


def test_a_held_file_loses_nothing():
    with closing(Playback((frame_at(number / 50) for number in range(75)), lambda: None)) as playback:
        playback.hold(True)
        time.sleep(1.6)
        playback.hold(False)
        assert (len([*playback]), playback.dropped) == (75, 0)


def test_a_reader_s_failure_comes_after_its_frames():
    def frames():
        yield frame_at(0.0)
        raise Unreadable("gone")

    with closing(Playback(frames(), lambda: None)) as playback:
        taken = iter(playback)
        assert next(taken).t == 0
        with pytest.raises(Unreadable, match="gone"):
            next(taken)
