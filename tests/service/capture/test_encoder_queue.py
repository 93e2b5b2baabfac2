"""A film that falls behind."""

import threading
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from rules.values.position import Position
from service.capture import workers as workers
from service.capture.encoder_queue import EncoderQueue, QueuedFrame
from service.settings import Settings
from vision import Frame

FPS = 56
ROOM = 16
PATIENCE_S = 60
LUMA, CHROMA = np.full((1296, 2304), 100, np.uint8), np.full((648, 1152), 128, np.uint8)


def frame(number):
    """A sensor's times jitter."""
    return Frame((number + 0.03 * np.sin(number * number)) / FPS, LUMA, CHROMA, CHROMA, False, 709)


def waiting_after(count, filmed=lambda number: True, colours=lambda number: None):
    sights = EncoderQueue()
    for number in range(count):
        sights.put(QueuedFrame(None, frame(number), None, None, colours(number), filmed(number)))
    return [*iter(lambda: sights.take(0), None)], sights.unfilmed


def numbers(times):
    return [round(t * FPS) for t in times]


@pytest.mark.parametrize(("count", "longest_step"), [(ROOM, 1), (ROOM + 8, 2), (2 * ROOM - 1, 2), (FPS, 7)])
def test_frames_that_do_not_fit_are_thinned_evenly_and_counted(count, longest_step):
    """Down to half the rate no two neighbours go. Below that, no step is over twice the mean."""
    waiting, unfilmed = waiting_after(count)
    kept = numbers(sight.frame.t for sight in waiting)
    assert (len(kept), unfilmed, kept[0], kept[-1]) == (ROOM, count - ROOM, 0, count - 1)
    assert max(np.diff(kept)) <= longest_step


@pytest.mark.parametrize(("width", "room"), [(640, ROOM), (4608, 4)])
def test_small_frames_wait_no_longer_and_large_ones_take_no_more_memory(width, room):
    luma, sights = np.zeros((width * 9 // 16, width), np.uint8), EncoderQueue()
    for number in range(FPS):
        picture = Frame(number / FPS, luma, luma[::2, ::2], luma[::2, ::2], False, 709)
        sights.put(QueuedFrame(None, picture, None, None, None, True))
    assert (len(sights), sights.unfilmed) == (room, FPS - room)


def test_frames_already_shed_make_room_first_and_are_not_counted():
    waiting, unfilmed = waiting_after(2 * ROOM - 1, filmed=lambda number: number % 2 == 0)
    assert (numbers(sight.frame.t for sight in waiting), unfilmed) == ([*range(0, 2 * ROOM, 2)], 0)


def test_an_outlook_that_is_due_outlives_its_frame():
    for due in range(FPS):
        waiting, _ = waiting_after(FPS, colours=lambda number, due=due: "colours" if number == due else None)
        assert [sight.colours for sight in waiting if sight.colours] == ["colours"]


def test_an_encoder_held_up_for_half_a_second_leaves_no_hole_and_delays_no_analysis():
    held, freed, runs = threading.Event(), threading.Event(), SimpleQueue()

    def post(run):
        runs.put(run)
        held.set()
        freed.wait(PATIENCE_S)

    side = workers.BackgroundWorkers(SimpleNamespace(post=post, requests=SimpleQueue()), Settings())
    source, processor = SimpleNamespace(still=False), SimpleNamespace(table="table", colours=None)
    try:
        for number in (0, *range(FPS, FPS + 29)):
            side.follow(source, frame(number), processor, Position(number / FPS, None, ()))
            assert held.wait(PATIENCE_S)  # by the first frame's run, which ends on time
        freed.set()
        filmed = []
        while FPS + 28 not in filmed:
            filmed += numbers(runs.get(timeout=PATIENCE_S).times)
    finally:
        side.close()
    assert (len(filmed), side.unfilmed) == (1 + ROOM, 29 - ROOM)
    assert max(np.diff(filmed[1:])) == 2


def test_an_error_on_the_side_thread_is_logged_shown_and_outlived(monkeypatch):
    runs, logged, add = SimpleQueue(), [], workers.FootageEncoder.add

    def faulty(film, picture, *rest):
        if picture.t == 0:
            raise ZeroDivisionError
        add(film, picture, *rest)

    monkeypatch.setattr(workers.FootageEncoder, "add", faulty)
    monkeypatch.setattr(workers.logger, "exception", lambda message, job: logged.append(job))
    side = workers.BackgroundWorkers(SimpleNamespace(post=runs.put, requests=SimpleQueue()), Settings())
    source, processor = SimpleNamespace(still=False), SimpleNamespace(table="table", colours=None)
    try:
        assert not side.failing
        for number in range(3):
            side.follow(source, frame(number), processor, Position(number / FPS, None, ()))
        assert numbers(runs.get(timeout=PATIENCE_S).times)[0] == 1
    finally:
        side.close()
    assert (logged, side.failing) == (["filming"], True)
