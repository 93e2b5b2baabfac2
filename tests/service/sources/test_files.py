import struct
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image

from service.failures import Unreadable, WrongUsage
from service.settings import Settings
from service.sources.files.opening import open_file
from tests.paths import SHARED
from tests.service.films import marked, write_film

DEVICE_FILES = SHARED / "real/formats"
UPRIGHT_CORNERS = ("top left", "top right", "bottom right", "bottom left")  # of the stored top left, by orientation
Tag = ExifTags.Base


def read(path, **settings):
    source = open_file(path, Settings(**settings))
    return source, list(source.frames)


def red_corner(frame):
    rgb = frame.rgb()
    corners = {"top left": (4, 4), "top right": (4, -5), "bottom left": (-5, 4), "bottom right": (-5, -5)}
    return [name for name, at in corners.items() if rgb[at][0] > 150]


def photo(path, orientation=1, **tags):
    exif = Image.Exif()
    exif[Tag.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.Exif).update({Tag[name]: value for name, value in tags.items()})
    if path.suffix == ".HEIC":
        pillow_heif.from_bytes("RGB", (360, 240), marked(360, 240).tobytes()).save(
            path, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
        )
    else:
        Image.fromarray(marked(360, 240)).save(path, exif=exif)
    return path


@pytest.mark.parametrize("reduced", [False, True])
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "è a.HEIC"])
def test_a_photo_is_turned_upright(tmp_path, monkeypatch, name, orientation, reduced):
    if reduced:
        monkeypatch.setattr("service.sources.files.photo.FINEST_MEGAPIXELS", 0.03)
    source, [frame] = read(photo(tmp_path / name, orientation))
    assert (source.still, frame.t, red_corner(frame)) == (True, 0, [UPRIGHT_CORNERS[(orientation - 1) % 4]])
    size_px = tuple(side * source.downscale for side in frame.size_px)
    assert (source.downscale, size_px) == (1 + reduced, (240, 360) if orientation > 4 else (360, 240))


@pytest.mark.parametrize(
    ("tags", "focal_px"),
    [
        ({}, None),
        ({"FocalLengthIn35mmFilm": 26}, 260),
        ({"FocalLengthIn35mmFilm": 0}, None),
        ({"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 3600, "ExifImageHeight": 2400}, 260),  # scaled down since
        ({"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 3600, "ExifImageHeight": 2700}, None),  # cropped since
        (
            {"FocalLength": 18.0, "FocalPlaneXResolution": 5080.0, "ExifImageWidth": 3600, "ExifImageHeight": 2400},
            360,
        ),
    ],
)
def test_the_focal_length_comes_from_exif(tmp_path, tags, focal_px):
    assert read(photo(tmp_path / "a.jpg", 6, **tags))[0].focal_px == pytest.approx(focal_px)


@pytest.mark.parametrize("name", ["a.avif", "a.gif"])
def test_a_photo_that_a_video_decoder_could_read_is_still_a_photo(tmp_path, name):
    Image.fromarray(marked()).save(tmp_path / name)
    source, [frame] = read(tmp_path / name)
    assert (source.still, red_corner(frame)) == (True, ["top left"])


def test_a_moving_gif_is_a_video(tmp_path):
    first, *later = (Image.fromarray(np.roll(marked(), 30 * n, axis=1)) for n in range(3))
    first.save(tmp_path / "a.gif", save_all=True, append_images=later, duration=100)
    source, frames = read(tmp_path / "a.gif")
    assert (source.still, [frame.t for frame in frames]) == (False, pytest.approx([0, 0.1, 0.2]))


def test_a_photo_that_memory_cannot_hold_is_not_called_damaged(tmp_path, monkeypatch):
    def open_heif(*given, **more):
        raise RuntimeError("Memory allocation error: Unspecified")

    monkeypatch.setattr("service.sources.files.photo.FINEST_MEGAPIXELS", 0.03)
    monkeypatch.setattr("pi_heif.open_heif", open_heif)
    with pytest.raises(MemoryError):
        read(photo(tmp_path / "a.HEIC"))


def test_sixteen_bit_grey_is_not_clipped(tmp_path):
    Image.fromarray(np.full((40, 40), 100 * 256, np.uint16)).save(tmp_path / "a.png")
    assert read(tmp_path / "a.png")[1][0].y.max() == 100


@pytest.mark.parametrize("side", [15_000, 60_000])
def test_a_small_file_that_claims_a_huge_picture_is_refused(tmp_path, side):
    Image.new("L", (20, 20)).save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(Unreadable, match="too large"):
        read(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mkv", "libx264", "yuv420p10le"),
        ("a.mkv", "mjpeg", "yuvj422p"),
        ("a.mov", "png", "rgb24"),
        ("http:%d é.mov", "libx264", "yuv420p"),
    ],
)
def test_colours_and_times_survive_each_kind_of_video(tmp_path, name, codec, pix_fmt):
    film = write_film(tmp_path / f"film{Path(name).suffix}", [marked(150, 98)] * 3, [1000, 1040, 1080], codec, pix_fmt)
    _, frames = read(film.rename(tmp_path / name))
    assert [frame.t for frame in frames] == pytest.approx([0, 0.04, 0.08])
    assert frames[-1].size_px == (150, 98)
    assert frames[-1].rgb()[50, -1].tolist() == pytest.approx([32, 128, 64], abs=4)


@pytest.mark.parametrize(
    ("matrix", "corner"),
    [((0, 1, -1, 0), "top right"), ((0, -1, 1, 0), "bottom left"), ((-1, 0, 0, -1), "bottom right")],
)
def test_a_video_is_turned_upright(tmp_path, matrix, corner):
    path = write_film(tmp_path / "a.mp4", [marked()] * 2)
    data = bytearray(path.read_bytes())
    a, b, c, d = (entry << 16 for entry in matrix)
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)  # the track's display matrix
    path.write_bytes(data)
    assert red_corner(read(path)[1][0]) == [corner]


def test_oblong_pixels_are_made_square(tmp_path):
    def stretch(container, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    assert read(write_film(tmp_path / "a.mp4", [marked()] * 2, prepare=stretch))[1][0].size_px == (240, 96)


def test_times_are_each_frame_s_own_and_slowed_divides_them(tmp_path):
    path = write_film(tmp_path / "a.mkv", [marked()] * 4, [0, 100, 120, 800])
    assert [frame.t for frame in read(path)[1]] == pytest.approx([0, 0.1, 0.12, 0.8])
    assert [frame.t for frame in read(path, slowed=8)[1]] == pytest.approx([0, 0.0125, 0.015, 0.1])


def test_slow_motion_is_read_from_the_capture_rate_tag(tmp_path):
    def tag(container, stream):
        container.metadata["com.android.capture.fps"] = "200.000000"

    path = write_film(tmp_path / "a.mp4", [marked()] * 9, prepare=tag, options={"movflags": "use_metadata_tags"})
    assert read(path)[1][-1].t == pytest.approx(0.04)
    assert read(path, slowed=1)[1][-1].t == pytest.approx(0.32)


def test_a_bare_stream_needs_its_rate(tmp_path):
    path = write_film(tmp_path / "a.h264", [marked()] * 3)
    with pytest.raises(WrongUsage, match="--fps"):
        read(path)
    assert [frame.t for frame in read(path, fps=50)[1]] == pytest.approx([0, 0.02, 0.04])


def test_time_keeps_rising_where_two_recordings_were_joined(tmp_path):
    part = write_film(tmp_path / "a.ts", [marked()] * 3).read_bytes()
    (tmp_path / "b.ts").write_bytes(part + part)
    assert [frame.t for frame in read(tmp_path / "b.ts")[1]] == pytest.approx([0.04 * n for n in range(6)])


@pytest.mark.skipif(not DEVICE_FILES.is_dir(), reason="the real device files are not here")
@pytest.mark.parametrize(
    ("name", "size_px", "step_s"),
    [
        ("hdr_hevc_editlist_rot90.mp4", (1080, 1920), 1 / 30),
        ("android_slowmo_240.mp4", None, 1 / 240),
        ("start_time_1s.mp4", None, 1 / 30),
        ("sony_avchd_interlaced.mts", (1920, 1080), 1 / 25),
        ("mjpeg_15fps.avi", None, 1 / 15),
        ("pi_raw_720p.h264", (1280, 720), 1 / 56),
    ],
)
def test_files_as_devices_write_them(name, size_px, step_s):
    frames = open_file(DEVICE_FILES / name, Settings(fps=56)).frames
    first, second, third = next(frames), next(frames), next(frames)
    frames.close()
    assert (first.t, third.t - second.t) == (0, pytest.approx(step_s, rel=0.1))
    assert size_px in (None, first.size_px)
    assert second.rgb().max() > 50 or name == "start_time_1s.mp4"  # that one is black
