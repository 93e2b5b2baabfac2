import os
import re
import signal
import subprocess
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from PIL import Image

from service.cli import main
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
from service.system.logs import VERBOSE
from tests.paths import ROOT
from tests.service.sources.camera_fixtures import camera_clip, no_real_webcam, rig  # noqa: F401
from tests.service.web.page_fixtures import browser, page, start, table  # noqa: F401


@pytest.fixture(scope="session")
def moments(tmp_path_factory):
    """Photos of the demo clip: its kick-off, the ball in the shooting area, and the ball in the net."""
    folder, photos = tmp_path_factory.mktemp("moments"), {}
    with closing(open_file(CLIP, SETTINGS).frames) as frames:
        for name, t in (("kick_off", 0.0), ("shootable", 14.3), ("goal", 16.4)):
            photos[name] = folder / f"{name}.jpg"
            Image.fromarray(next(frame for frame in frames if frame.t >= t).rgb()).save(photos[name], quality=95)
    return SimpleNamespace(**photos)


@pytest.fixture(scope="session")
def attack(tmp_path_factory):
    """The generated clip as a clean file, and all that `analyze` makes of it."""
    from tests.service.attack import NAMES, OPTIONS
    from tests.service.forms import clean

    folder = tmp_path_factory.mktemp("attack")
    clean(film := folder / "attack.mp4")
    assert (
        main(
            [
                "analyze",
                str(film),
                *OPTIONS,
                *NAMES,
                "--video",
                "--highlights",
                "--trace",
                "--out",
                str(folder / "results"),
            ]
        )
        == 0
    )
    return SimpleNamespace(film=film, results=folder / "results")


@pytest.fixture
def flickref(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, from an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VERBOSE, "")  # so that --verbose does not outlast its test
    monkeypatch.setattr("service.analysis.progress.LOG_EVERY_S", float("inf"))  # or a slow machine would add lines

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def launch(tmp_path):
    """Starts `serve` or `demo` as a user would, on a free loopback port, and ends what is left of it afterwards."""
    started = []

    def launched(*arguments, port=0, module="service"):
        paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments), "--port", str(port)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": paths, "FLICKREF_HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        address = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
        assert address, process.communicate(timeout=10)
        process.port, process.home = int(address[1]), tmp_path
        return process

    yield launched
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        print(*process.communicate())  # shown if the test has failed
