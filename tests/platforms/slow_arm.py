"""A photo and a clip, judged with the aarch64 wheels under qemu-user, get x86's verdicts. `make arm` runs it.

It shows that the results agree, and says nothing of a Pi's speed.
"""

import json
import os
import subprocess

import pytest
from PIL import Image

from service.cli import main
from tests.paths import ROOT
from tests.service.attack import ACTORS, OPTIONS, stage
from tests.service.forms import clean

TRIXIE = ROOT / "build/trixie"
PI_5 = [TRIXIE / "usr/bin/qemu-aarch64", "-cpu", "cortex-a76", "-L", TRIXIE / "arm64", TRIXIE / "arm64/usr/bin/python3"]
SAME_MM, SAME_S = 0.2, 0.021  # a frame of the clip lasts 0.02 s


def on_arm(*arguments):
    variables = {"PYTHONPATH": f"{ROOT}:{ROOT / 'build/wheels-aarch64'}", "PYTHONPYCACHEPREFIX": ROOT / "build/pyc-arm"}
    environment = os.environ | variables | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run([*PI_5, *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def analysed_on_both(path, name):
    """Return the lines of one result file, from this computer and from the emulated one."""
    arguments = ["analyze", str(path), *OPTIONS, "--no-report", "--out"]
    assert main([*arguments, str(path.with_name("here"))]) == 0
    on_arm("-m", "service", *arguments, path.with_name("arm"))
    texts = [(path.with_name(each) / name).read_text() for each in ("here", "arm")]
    return [[*map(json.loads, text.splitlines())] for text in texts]


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, part in parts for name, leaf in leaves(part, f"{path}/{key}").items()}


def assert_same(here, arm):
    """Every word must be the same, and every number nearly so."""
    here, arm = leaves(here), leaves(arm)
    assert here.keys() == arm.keys()
    for name, value in here.items():
        within = SAME_S if name.endswith("/t") else SAME_MM
        assert arm[name] == (pytest.approx(value, abs=within) if isinstance(value, float) else value), name
    gaps = [abs(arm[name] - value) for name, value in here.items() if isinstance(value, float)]
    print(f"{len(here)} values agree; the numbers differ by at most {max(gaps):.3f}")


def test_the_libraries_are_the_aarch64_ones():
    script = "import platform, cv2, numpy, onnxruntime as o; print(platform.machine(), numpy.__version__, o.__file__)"
    machine, numpy, path = on_arm("-c", script).split()
    assert (machine, numpy, "wheels-aarch64" in path) == ("aarch64", "2.2.4", True)


def test_a_photo_gets_the_same_positions_and_verdicts(tmp_path):
    _, rgb = [*stage().film(ACTORS, 1.2, 1)][-1]
    Image.fromarray(rgb).save(photo := tmp_path / "photo.jpg", quality=95)
    here, arm = analysed_on_both(photo, "positions.jsonl")
    assert len(here[0]["figures"]) == 22
    assert_same(here, arm)


def test_a_clip_gets_the_same_calls(tmp_path):
    clean(clip := tmp_path / "attack.mp4")
    here, arm = analysed_on_both(clip, "calls.jsonl")
    assert {("shootable", "yes"), ("goal", "yes")} <= {(call["kind"], call["verdict"]) for call in here}
    assert_same(here, arm)
