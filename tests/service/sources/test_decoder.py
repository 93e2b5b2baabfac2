"""Skipping forwards, truncation, damage, interlacing and HDR, on tiny videos."""

from contextlib import closing
from pathlib import Path

import av
import numpy as np
import pytest

from service.failures import Unreadable, WrongUsage
from service.settings import Settings
from service.sources.files.opening import open_file
from service.sources.files.video import Video
from service.sources.source import Span
from service.sources.stretches import UnjudgedReason
from tests.service.forms import encode, hdr_tags, in_hdr

FRAMES = 120
BARE = (".h264", ".hevc")
GROUPS = {"g": "10", "bf": "2", "sc_threshold": "0", "crf": "20"}
KINDS = {
    "a.mp4": {"options": GROUPS, "movflags": "faststart"},
    "fragmented.mp4": {"options": GROUPS, "movflags": "frag_keyframe+empty_moov"},
    "open-groups.mkv": {"options": GROUPS | {"x264-params": "open-gop=1"}},
    "a.ts": {"options": GROUPS},
    "a.h264": {"options": GROUPS},
    "open-groups.h264": {"options": GROUPS | {"x264-params": "open-gop=1:b-adapt=0", "g": "11"}},
    "open-groups.hevc": {"codec": "libx265", "options": {"x265-params": "log-level=none:keyint=10"}},
    "a.avi": {"codec": "mjpeg", "options": {}, "pix_fmt": "yuvj420p"},
    "live.webm": {"codec": "libvpx", "options": {"g": "10", "deadline": "realtime"}, "live": "1"},
}


def film(folder, name):
    """Noise that slides along, so that every frame differs."""
    noise = np.random.default_rng(0).integers(0, 256, (48, 64 + FRAMES, 3), np.uint8)
    frames = ((n / 50, noise[:, n : n + 64].copy()) for n in range(FRAMES))
    encode(folder / name, frames, layout="rgb24", **KINDS[name])
    return folder / name


def shown(frames):
    return [(round(frame.t, 4), frame.y.tobytes()) for frame in frames]


def read(path, *span, **settings):
    source = open_file(path, Settings(**{"fps": 50 if path.suffix in BARE else None, **settings}), Span(*span))
    return source, shown(source.frames)


@pytest.mark.parametrize("name", [*KINDS, "joined.ts"])
def test_skipping_forwards_gives_the_frames_that_reading_does(tmp_path, name):
    path = film(tmp_path, name if name in KINDS else "a.ts")
    if name not in KINDS:
        path.write_bytes(path.read_bytes() * 2)
    source, whole = read(path)
    assert len(whole) >= FRAMES
    assert name not in KINDS or not (source.warnings or source.lost)
    with closing(Video(path, Settings(fps=50))) as video:
        for first, last in ((0, 2), (3, 3), (47, 55), (60, 61), (len(whole) - 14, len(whole) - 1)):
            assert shown(video.frames(whole[first][0], whole[last][0])) == whole[first : last + 1]
    assert read(path, 1.5, 2.0)[1] == whole[75:101]


def test_what_is_skipped_is_not_decoded(tmp_path):
    path = film(tmp_path, "a.mp4")
    spoil(path, 35)
    source, frames = read(path, 1.5)
    assert (len(frames), source.warnings) == (45, [])


def test_from_and_to_are_times_as_a_player_shows_them(tmp_path):
    times = [t for t, _ in read(film(tmp_path, "a.mp4"), 1.0, 2.0, slowed=4)[1]]
    assert (times[0], times[-1]) == (0.25, 0.5)
    with pytest.raises(WrongUsage, match=r"past the end .* 2\.4 s"):
        read(tmp_path / "a.mp4", 60)


@pytest.mark.parametrize("name", [name for name in KINDS if not name.endswith(BARE)])
def test_a_file_that_is_cut_off_gives_the_frames_before_the_cut_and_a_warning(tmp_path, name):
    path = film(tmp_path, name)
    whole = read(path)[1]
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10 + 1])
    source, frames = read(path)
    assert FRAMES * 0.4 < len(frames) < FRAMES * 0.7
    assert set(frames[:-3]) <= set(whole)
    assert source.warnings == [f"The file is cut off at {frames[-1][0]:.1f} s. Results stop there."]
    assert [(stretch.to_s, stretch.reason) for stretch in source.lost] == [(None, UnjudgedReason.CUT_OFF)]


def spoil(path, number):
    with av.open(str(path)) as container:
        packet = list(container.demux())[number]
        start, size = packet.pos, packet.size
    data = bytearray(path.read_bytes())
    data[start : start + size] = b"\xff" * size
    path.write_bytes(data)


def test_pictures_that_damage_has_spoilt_are_left_out(tmp_path):
    path = film(tmp_path, "a.mp4")
    whole = read(path)[1]
    spoil(path, 54)
    source, frames = read(path)
    assert set(frames) < set(whole)
    assert len(frames) >= FRAMES - 10
    [stretch] = source.lost
    assert (stretch.reason, stretch.from_s, stretch.to_s) == (
        UnjudgedReason.DAMAGED,
        pytest.approx(1.03, abs=0.05),
        1.2,
    )


def test_a_moving_piece_is_not_combed_in_interlaced_video(tmp_path):
    def woven(number):
        rgb = np.zeros((96, 320, 3), np.uint8)
        rgb[30:60:2, 60 * number : 60 * number + 20] = rgb[31:60:2, 60 * number + 30 : 60 * number + 50] = 255
        return number / 25, rgb

    encode(tmp_path / "a.ts", map(woven, range(5)), options={"x264-params": "tff=1"}, fps=25, layout="rgb24")
    frames = list(open_file(tmp_path / "a.ts", Settings()).frames)
    assert [frame.t for frame in frames] == pytest.approx([0, 0.04, 0.08, 0.12, 0.16])
    lit = frames[2].y[34:56] > 128
    assert lit.any(axis=0).sum() == lit.all(axis=0).sum() == 20


@pytest.mark.parametrize("curve", [16, 18], ids=["PQ", "HLG"])
@pytest.mark.parametrize("colour", [(32, 128, 64), (200, 30, 30), (30, 60, 180), (128, 128, 128), (225, 200, 40)])
def test_hdr_keeps_its_colours(tmp_path, curve, colour):
    encode(tmp_path / "a.mp4", [(0, in_hdr(np.full((64, 64, 3), colour, np.uint8), curve))], **hdr_tags(curve))
    [frame] = open_file(tmp_path / "a.mp4", Settings()).frames
    assert frame.rgb()[32, 32].tolist() == pytest.approx(colour, rel=0.2, abs=16)


def test_8k_is_halved_and_more_is_refused(tmp_path):
    def grey(name, width, height):
        encode(tmp_path / name, [(0, np.full((height * 3 // 2, width), 128, np.uint8))])
        return Path(tmp_path / name)

    source = open_file(grey("8k.mp4", 7680, 4320), Settings())
    assert (source.downscale, [frame.size_px for frame in source.frames]) == (2, [(3840, 2160)])
    with pytest.raises(Unreadable, match="too large, at 8192x5120: the limit is 40 megapixels"):
        open_file(grey("more.mp4", 8192, 5120), Settings())


@pytest.mark.parametrize("name", KINDS)
def test_damage_anywhere_gives_frames_or_a_refusal(tmp_path, name):
    path, rng = film(tmp_path, name), np.random.default_rng(2)
    whole, outcomes = path.read_bytes(), set()
    for _ in range(8):
        data = bytearray(whole)
        for at in (len(data) * rng.random(6) ** 3).astype(int):  # mostly near the headers
            data[at : at + 40] = rng.bytes(len(data[at : at + 40]))
        path.write_bytes(data)
        try:
            times = [t for t, _ in read(path, rng.choice([0, 1.2]))[1]]
            outcomes.add(times == sorted(times))
        except (Unreadable, WrongUsage):
            outcomes.add("refused")
    assert outcomes <= {True, "refused"}
