import importlib.util
import sys
from contextlib import closing

import av
import pytest

from service.sources.cameras import open_failures, tuning_files, webcam
from service.sources.demo import CLIP
from tests.service.sources.rig import FAKE, Rig

ATTACK_S = (12.0, 16.4)  # of the demo clip: a flick into the shooting area, and the goal


@pytest.fixture(autouse=True)
def no_real_webcam(tmp_path, monkeypatch):
    monkeypatch.setattr(webcam, "DEVICES", tmp_path / "video4linux")
    monkeypatch.setattr(webcam, "BACKEND", webcam.V4L2)
    for module in (webcam, open_failures):
        monkeypatch.setattr(module, "DEVICE_FOLDER", tmp_path / "dev")
    monkeypatch.setattr(open_failures, "BOARD", tmp_path / "board")
    monkeypatch.setattr(tuning_files, "SYSTEM_FOLDERS", (tmp_path / "libcamera",))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """The fake is what this process, and any that it starts, takes for picamera2."""
    rig = Rig(tmp_path)
    for name, value in (rig.environment | {"FLICKREF_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    spec = importlib.util.spec_from_file_location("picamera2", FAKE / "picamera2.py")
    rig.library = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(rig.library)
    monkeypatch.setitem(sys.modules, "picamera2", rig.library)
    monkeypatch.syspath_prepend(FAKE)
    yield rig
    for camera in rig.library.opened:
        camera._started = False


@pytest.fixture(scope="session")
def camera_clip(tmp_path_factory):
    """Quick to decode, since the fake must keep up with 56 frames a second."""
    path = tmp_path_factory.mktemp("cameras") / "attack.mp4"
    with closing(av.open(CLIP)) as whole, av.open(path, "w") as part:
        stream = part.add_stream("libx264", 56, {"preset": "ultrafast", "crf": "17"}, width=2304, height=1296)
        stream.codec_context.colorspace = 1
        pictures = (each for each in whole.decode(video=0) if ATTACK_S[0] <= each.time < ATTACK_S[1])
        for number, picture in enumerate(pictures):
            picture.pts, picture.time_base = number, 1 / stream.average_rate
            part.mux(stream.encode(picture))
        part.mux(stream.encode())
    return path
