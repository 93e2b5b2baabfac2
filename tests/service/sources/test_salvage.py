import io
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from service.failures import Unreadable, WrongUsage
from service.sources.files.nal_units import H264, units
from service.sources.stretches import UnjudgedReason
from tests.service.sources.test_decoder import read

FRAMES, SOUND_HZ = 100, 48_000
X265 = "log-level=none:keyint=10"
CAMERAS = {
    "h264": {"options": {"g": "10", "bf": "2"}},
    "h264 in slices": {"options": {"g": "10", "slices": "3", "profile": "baseline"}},
    "h264, plain sound": {"options": {"g": "10"}, "sound": "pcm_s16be"},
    "h264, silent": {"options": {"g": "10"}, "sound": None},
    "hevc": {"codec": "libx265", "options": {"x265-params": X265}},
    "hevc, plain sound": {"codec": "libx265", "options": {"x265-params": X265}, "sound": "pcm_s16le"},
}


def record(path, codec="libx264", options=None, sound="aac", fps=50, size=(192, 128), frames=FRAMES, seed=0):
    """As a camera does: sound between the pictures, and the index last."""
    rng = np.random.default_rng(seed)
    cloth = cv2.GaussianBlur(rng.integers(0, 256, (size[1], size[0] + frames, 3), np.uint8), (0, 0), 1)
    with av.open(str(path), "w") as container:
        film = container.add_stream(codec, fps, {"crf": "20", "preset": "veryfast", **(options or {})})
        film.width, film.height = size
        track = sound and container.add_stream(sound, SOUND_HZ, layout="mono")
        for n in range(frames):
            container.mux(film.encode(av.VideoFrame.from_ndarray(cloth[:, n : n + size[0]].copy(), "rgb24")))
            if track:
                hum = rng.normal(0, 3 if n % 40 < 20 else 3000, (1, SOUND_HZ // fps)).astype(np.int16)
                heard = av.AudioFrame.from_ndarray(hum, "s16", "mono")
                heard.sample_rate, heard.pts, heard.time_base = SOUND_HZ, n * hum.size, Fraction(1, SOUND_HZ)
                container.mux(track.encode(heard))
        for stream in container.streams:
            container.mux(stream.encode())
    return path


def cut(path, kept=0.6):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    return path


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_file_with_no_index_is_read_like_a_whole_one_beside_it(tmp_path, camera):
    record(tmp_path / "IMG_1.MOV", frames=20, seed=1, **CAMERAS[camera])
    whole = read(path := record(tmp_path / "IMG_2.MOV", **CAMERAS[camera]))[1]
    source, frames = read(cut(path))
    assert FRAMES * 0.5 < len(frames) < FRAMES * 0.7
    assert frames == whole[: len(frames)]
    assert "read like IMG_1.MOV, at a steady 50 frames a second" in source.warnings[0]
    assert source.warnings[1:] == [f"The file is cut off at {frames[-1][0]:.1f} s. Results stop there."]
    assert [stretch.reason for stretch in source.lost] == [UnjudgedReason.CUT_OFF]
    assert read(path, 0.5, 0.8)[1] == whole[25:41]


@pytest.mark.parametrize("ending", ["no length", "zeros", "torn index"])
def test_a_recording_that_was_never_finished_is_read_to_its_end(tmp_path, ending):
    record(tmp_path / "a.mov", frames=20, seed=1)
    whole = read(path := record(tmp_path / "b.mp4"))[1]
    data = bytearray(path.read_bytes())
    at, index = data.index(b"mdat") - 4, data.rindex(b"moov") - 4
    if ending != "torn index":
        data[at : at + 4] = bytes(4)
    path.write_bytes(data[:index] + {"no length": b"", "zeros": bytes(200_000)}.get(ending, data[index : index + 60]))
    source, frames = read(path)
    assert len(frames) >= FRAMES - 4
    assert (frames, [stretch.reason for stretch in source.lost]) == (whole[: len(frames)], [UnjudgedReason.CUT_OFF])


@pytest.mark.parametrize("camera", ["h264", "hevc"])
@pytest.mark.parametrize("size", [(128, 96), (320, 192), (128, 192)])
def test_a_neighbour_with_other_settings_is_passed_over(tmp_path, camera, size):
    whole = read(path := record(tmp_path / "1.mp4", **CAMERAS[camera]))[1]
    record(tmp_path / "2.mp4", frames=5, size=size, **CAMERAS[camera])
    record(tmp_path / "3.mp4", frames=5, **CAMERAS["h264" if camera == "hevc" else "hevc"])
    (tmp_path / "4.mp4").write_text("no video")
    (tmp_path / "5.mp4").mkdir()
    with pytest.raises(Unreadable, match=r"cut off.*index.*whole video from the same camera"):
        read(cut(path))
    record(tmp_path / "6.mp4", frames=20, seed=1, **CAMERAS[camera])
    assert read(path)[1][:40] == whole[:40]


@pytest.mark.parametrize("more", ["bframes=3", "bframes=0:slices=2:ctu=32"])
def test_no_cut_gives_a_torn_or_mistimed_picture(tmp_path, more):
    camera = {"codec": "libx265", "options": {"x265-params": f"{X265}:{more}"}, "frames": 30}
    whole, data = read(donor := record(tmp_path / "1.mp4", **camera))[1], donor.read_bytes()
    for size in np.linspace(0.5, 0.85, 20) * len(data):
        (tmp_path / "2.mp4").write_bytes(data[: int(size)])
        frames = read(tmp_path / "2.mp4")[1]
        assert frames == whole[: max(len(frames), 5)]


def test_reading_stops_at_a_hole(tmp_path):
    record(tmp_path / "1.mp4", options={"g": "50", "bf": "0"}, frames=10)
    whole = read(path := record(tmp_path / "2.mp4", options={"g": "50", "bf": "0"}, sound=None))[1]
    with av.open(str(path)) as container:
        at = [packet.pos for packet in container.demux()][30] + 20
    data = cut(path, 0.9).read_bytes()
    path.write_bytes(data[:at] + bytes(4096) + data[at + 4096 :])
    assert read(path)[1] == whole[:29]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (CAMERAS["hevc"], {"size": (192, 192)}),
        (CAMERAS["hevc"], {"options": {"x265-params": f"{X265}:bframes=0"}}),
        ({"options": {"profile": "baseline"}}, {"options": {"profile": "baseline", "crf": "30"}}),
    ],
)
def test_neighbours_that_give_different_pictures_are_not_chosen_between(tmp_path, right, wrong):
    record(tmp_path / "1.mp4", frames=8, **(right | wrong))
    record(tmp_path / "3.mp4", frames=8, **right)
    with pytest.raises(Unreadable, match=r"like 1\.mp4 or like 3\.mp4"):
        read(cut(record(tmp_path / "2.mp4", frames=60, **right)))


def test_neighbours_that_disagree_leave_the_frame_rate_to_the_user(tmp_path):
    record(tmp_path / "1.mp4", frames=20, fps=50)
    record(tmp_path / "3.mp4", frames=20, fps=25)
    with pytest.raises(WrongUsage, match=r"cut off.*--fps"):
        read(path := cut(record(tmp_path / "2.mp4")))
    assert read(path, fps=40)[1][20][0] == 0.5


def test_a_stream_that_repeats_its_parameters_needs_only_its_frame_rate(tmp_path):
    whole = read(path := record(tmp_path / "a.mp4", options={"g": "10", "x264-params": "repeat-headers=1"}))[1]
    with pytest.raises(WrongUsage, match="--fps"):
        read(cut(path))
    assert read(path, fps=50)[1][:40] == whole[:40]


def test_padded_pictures_are_kept_and_sound_that_looks_like_a_picture_is_not():
    pictures = [b"\x41\x9a" + bytes([n + 3]) * 900 + bytes(n) for n in range(20)]
    lookalike = (1500).to_bytes(4) + b"\x21\xbb"
    data = b"".join(len(each).to_bytes(4) + each + b"\xde" * 30 + lookalike + b"\xde" * 30 for each in pictures)
    assert [*units(io.BytesIO(data), 0, len(data), H264)] == pictures
