"""A replay that the referee has just watched can still be had, for This call was wrong."""

from service.recording import replays
from service.recording.segments import VideoSegment


def test_a_watched_replay_that_was_never_saved_outlasts_the_ring(tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "_mp4", lambda packets, times: b"".join(packets))
    buffer = replays.ReplayBuffer(tmp_path, 0, lambda t: b"")
    segment = VideoSegment(times=(0.0, 0.5), packets=(b"a", b"b"), crops=(None, None), size_px=(8, 8))
    watched, other = ({"number": number, "t": 0.2, "kind": "goal"} for number in (1, 2))
    buffer.add(segment, 0.0)
    replay = buffer.of_call("match", watched, current=True)
    buffer.add(segment, 2 * replays.RING_S)
    assert buffer.of_call("match", other, current=True) is None
    assert replay and buffer.of_call("match", watched, current=True) == replay
