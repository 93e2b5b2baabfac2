"""`flickref doctor`."""

import re
import socket
import subprocess
import sys
import zipfile

import pytest

from service.doctor import bundle, camera, examination, machine, speed
from service.doctor.findings import CheckState
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.web.access import Access
from tests.service.capture.test_overload import pi  # noqa: F401


def states(text):
    return {check: state for state, check in re.findall(r"^(\S+) +(frame rate|\w+)  ", text, re.MULTILINE)}


@pytest.fixture
def only(monkeypatch):
    return lambda *checks: monkeypatch.setattr(
        examination, "SUBPROCESS_CHECKS", {name: examination.SUBPROCESS_CHECKS[name] for name in checks}
    )


def test_it_checks_a_whole_table(rig, camera_clip, pi, flickref):  # noqa: F811
    rig.set(clip=camera_clip)
    pi(55, "throttled=0x0")
    found = states(flickref("doctor", "--source", "pi", "--bundle", "help.zip").out)
    for timed in ("frame rate", "speed"):  # these depend on the machine
        assert found.pop(timed) != "-"
    good = "imports", "picamera2", "camera", "exposure", "flicker", "framing", "disk", "power", "heat"
    assert found == dict.fromkeys(good, "ok")
    assert zipfile.ZipFile("help.zip").read("picture.jpg").startswith(b"\xff\xd8")


def test_a_cropped_view_in_dim_flickering_light_gets_a_remedy_for_each(rig, camera_clip, tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "SAMPLE_S", 1.5)
    rig.set(clip=camera_clip, zoomed=True, flicker=0.3, light_us=56_000)
    found = {each.check: each for each in camera.examine(Settings(source=Address(SourceKind.PI)), tmp_path)}
    remedies = {"camera": "HDR", "exposure": "add light", "flicker": "mains_hz", "framing": "out of view"}
    for check, words in remedies.items():
        assert found[check].state is not CheckState.GOOD and words in found[check].remedy["en"]


def test_a_library_that_does_not_load_or_crashes_is_named(flickref, tmp_path, monkeypatch, only):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "cv2.py").write_text("raise ValueError('numpy.dtype size changed')")
    done = flickref("doctor")
    assert (done.status, states(done.out)["camera"]) == (1, "-")
    assert "cv2 does not load: numpy.dtype" in done.out
    (tmp_path / "cv2.py").write_text("import os; os._exit(132)")
    assert "crashed, with status 132" in flickref("doctor").out
    (tmp_path / "cv2.py").write_text("import time; time.sleep(99)")
    monkeypatch.setattr(examination, "TIMEOUT_S", 1)
    assert "The check hung" in flickref("doctor").out


def test_loading_the_libraries_leaves_no_id_for_telemetry(flickref, tmp_path, monkeypatch, only):
    only("imports")
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert states(flickref("doctor").out)["imports"] == "ok"
    subprocess.run([sys.executable, "-c", "import vision.detection.network"], check=True)
    assert not [*tmp_path.rglob("*onnxruntime*")]


def test_power_heat_disk_and_speed_are_graded(pi, tmp_path, monkeypatch):  # noqa: F811
    seen = []
    for degrees, bits, free_mb, each_ms in ((60, "0x0", 9000, 11), (77, "0x50000", 2000, 17), (84, "0x50005", 90, 40)):
        pi(degrees, f"throttled={bits}")
        monkeypatch.setattr(machine.gauges, "disk_free_mb", lambda folder, free_mb=free_mb: free_mb)
        found = machine.power(), machine.heat(), machine.disk(tmp_path, Settings(record=True)), speed.verdict(each_ms)
        seen.append({(each.state, len(each.lines())) for each in found})
    assert seen == [{(CheckState.GOOD, 1)}, {(CheckState.POOR, 2)}, {(CheckState.BAD, 2)}]


def test_the_bundle_holds_no_secret(flickref, tmp_path, monkeypatch, only):
    only("camera")
    monkeypatch.setenv("FLICKREF_HOME", str(tmp_path))
    access = Access(tmp_path)
    with socket.socket() as deaf:  # a port of ours on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        stream = f"rtsp://admin:hunter2@127.0.0.1:{deaf.getsockname()[1]}/hunter2?token=hunter2"
        (tmp_path / "settings.toml").write_text(f'source = "{stream}"\nhome_name = "Ada Rossi"\n')
        event_log = f"Error opening {stream}\nThe PIN is {access.pin[:4]} {access.pin[4:]}\nhttp://t.test/#key={access.key}\nStarted"
        monkeypatch.setattr(bundle, "JOURNAL", ["echo", event_log])
        done = flickref("doctor", "--bundle", "help.zip")
    with zipfile.ZipFile("help.zip") as packed:
        text = "".join(packed.read(name).decode() for name in packed.namelist())
    assert (done.status, "connection refused" in text, "Started" in text, "numpy==" in text) == (1, True, True, True)
    for secret in ("hunter2", "admin", access.key, f"{access.pin[:4]} {access.pin[4:]}", "Rossi"):
        assert secret not in text + done.out + done.err
    size = (tmp_path / "help.zip").stat().st_size
    assert (flickref("doctor", "--bundle", "help.zip").status, (tmp_path / "help.zip").stat().st_size) == (2, size)
