"""The background workers, when the encoder falls behind or fails."""

import threading
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from rules.values.position import Position
from service.capture import workers
from service.capture.frame_queue import FrameQueue
from service.settings import Settings
from vision import Frame

FPS = 56
ROOM = 16
PATIENCE_S = 60
LUMA, CHROMA = np.full((1296, 2304), 100, np.uint8), np.full((648, 1152), 128, np.uint8)


def frame(number):
    """A sensor's times jitter."""
    return Frame((number + 0.03 * np.sin(number * number)) / FPS, LUMA, CHROMA, CHROMA, False, 709)


def encoder_queue():
    return FrameQueue(workers.QUEUE_BYTES, workers.QUEUE_FRAMES)


def waiting_after(count, encoded=lambda number: True):
    queue = encoder_queue()
    for number in range(count):
        queue.put(frame(number), number, expendable=not encoded(number))
    return [*iter(lambda: queue.get(0), None)], queue.dropped


def numbers(times):
    return [round(t * FPS) for t in times]


@pytest.mark.parametrize(("count", "longest_step"), [(ROOM, 1), (ROOM + 8, 2), (2 * ROOM - 1, 2), (FPS, 7)])
def test_frames_that_do_not_fit_are_thinned_evenly_and_counted(count, longest_step):
    """Down to half the rate no two neighbours go. Below that, no step is over twice the mean."""
    kept, dropped = waiting_after(count)
    assert (len(kept), dropped, kept[0], kept[-1]) == (ROOM, count - ROOM, 0, count - 1)
    assert max(np.diff(kept)) <= longest_step


@pytest.mark.parametrize(("width", "room"), [(640, ROOM), (4608, 4)])
def test_small_frames_wait_no_longer_and_large_ones_take_no_more_memory(width, room):
    luma, queue = np.zeros((width * 9 // 16, width), np.uint8), encoder_queue()
    for number in range(FPS):
        picture = Frame(number / FPS, luma, luma[::2, ::2], luma[::2, ::2], False, 709)
        queue.put(picture, number)
    assert (len(queue), queue.dropped) == (room, FPS - room)


def test_frames_already_shed_make_room_first_and_are_not_counted():
    waiting, dropped = waiting_after(2 * ROOM - 1, encoded=lambda number: number % 2 == 0)
    assert (waiting, dropped) == ([*range(0, 2 * ROOM, 2)], 0)


def test_a_camera_status_that_is_due_is_sent_once_even_if_its_frame_is_dropped(monkeypatch):
    held, freed, statuses = threading.Event(), threading.Event(), SimpleQueue()

    def post(status):
        statuses.put(status)
        held.set()
        freed.wait(PATIENCE_S)

    monkeypatch.setattr(workers, "_camera_status", lambda meter, item: (round(item.frame.t * FPS), item.colours))
    background = workers.BackgroundWorkers(SimpleNamespace(post=post, requests=SimpleQueue()), Settings())
    source = SimpleNamespace(still=False)
    try:
        for number in range(3 * FPS):  # a status is due at 0 s, and at 2 s
            background.submit(source, frame(number), SimpleNamespace(colours=round(number / FPS)), None)
            assert held.wait(PATIENCE_S)
        freed.set()
        assert [statuses.get(timeout=PATIENCE_S) for _ in range(2)] == [(0, 0), (3 * FPS - ROOM, 2)]
        background.submit(SimpleNamespace(still=False), frame(3 * FPS), SimpleNamespace(colours="new source"), None)
        assert statuses.get(timeout=PATIENCE_S) == (3 * FPS, "new source")
    finally:
        background.close()


@pytest.fixture
def no_status(monkeypatch):
    """The stand-in for a table cannot be measured."""
    monkeypatch.setattr(workers, "_camera_status", lambda meter, item: None)


def test_an_encoder_held_up_for_half_a_second_leaves_no_hole_and_delays_no_analysis(no_status):
    held, freed, segments = threading.Event(), threading.Event(), SimpleQueue()

    def post(segment):
        if segment:
            segments.put(segment)
            held.set()
            freed.wait(PATIENCE_S)

    background = workers.BackgroundWorkers(SimpleNamespace(post=post, requests=SimpleQueue()), Settings())
    source, processor = SimpleNamespace(still=False), SimpleNamespace(table="table", colours=None)
    try:
        for number in (0, *range(FPS, FPS + 29)):
            background.submit(source, frame(number), processor, Position(number / FPS, None, ()))
            assert held.wait(PATIENCE_S)  # by the first frame's run, which ends on time
        freed.set()
        encoded = []
        while FPS + 28 not in encoded:
            encoded += numbers(segments.get(timeout=PATIENCE_S).times)
    finally:
        background.close()
    assert (len(encoded), background.unencoded_frames) == (1 + ROOM, 29 - ROOM)
    assert max(np.diff(encoded[1:])) == 2


def test_an_error_on_the_encoding_thread_is_logged_shown_and_outlived(monkeypatch, no_status):
    segments, logged, add = SimpleQueue(), [], workers.FootageEncoder.add

    def faulty(encoder, picture, *rest):
        if picture.t == 0:
            raise ZeroDivisionError
        add(encoder, picture, *rest)

    monkeypatch.setattr(workers.FootageEncoder, "add", faulty)
    monkeypatch.setattr("service.capture.job_errors.logger.exception", lambda message, job: logged.append(job))
    background = workers.BackgroundWorkers(
        SimpleNamespace(post=lambda segment: segment and segments.put(segment), requests=SimpleQueue()), Settings()
    )
    source, processor = SimpleNamespace(still=False), SimpleNamespace(table="table", colours=None)
    try:
        assert not background.failed_recently
        for number in range(3):
            background.submit(source, frame(number), processor, Position(number / FPS, None, ()))
        assert numbers(segments.get(timeout=PATIENCE_S).times)[0] == 1
    finally:
        background.close()
    assert (logged, background.failed_recently) == (["filming"], True)
