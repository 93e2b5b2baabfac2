"""Files as real devices write them. `make real` runs it."""

import pytest
from PIL import Image

from tests.paths import SHARED

DEVICE_FILES = SHARED / "real/formats"


@pytest.mark.skipif(not DEVICE_FILES.is_dir(), reason="the real device files are not here")
@pytest.mark.parametrize("name", sorted(path.name for path in DEVICE_FILES.glob("*.*")))
def test_no_device_file_shows_a_pitch(flickref, name):
    run = flickref("analyze", DEVICE_FILES / name, "--fps", 56, "--out", "out")
    assert (run.status, run.err.startswith("flickref: no pitch found")) == (4, True)
    upright = {"hdr_hevc_editlist_rot90.mp4": (1080, 1920), "exif_landscape_6.jpg": (1800, 1200)}
    with Image.open("out/frame.jpg") as tried:
        assert tried.size == upright.get(name, tried.size)
