"""Runs the installer in a clean Debian root, and boots that. `make installer` runs it, as root.

The root is booted with a network of its own that has only loopback, and with NetworkManager and Avahi masked, so
nothing is announced and no hotspot can start. The tests run in order, each on what the last one left.
"""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from tests.paths import ROOT

SUITE = os.environ.get("SUITE", "bookworm")
HALL, HALL_PASSWORD = 'Sala "Città"; $(reboot) <b>', "it's a \\ $ecret;"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"  # the host's, in case it is behind a proxy
PASSED_ON = ("http_proxy", "https_proxy", "no_proxy", "PIP_INDEX_URL")
ASK = "import sys, urllib.request as u; print(u.urlopen('http://127.0.0.1/' + sys.argv[1], timeout=5).read().decode())"


class Root:
    def __init__(self, path):
        self.path, self._init = path, None
        self._spawn = ["systemd-nspawn", "--quiet", "--register=no", "--keep-unit", "--link-journal=no", "-D", path]

    def run(self, *command, check=True, **variables):
        variables |= {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {"PIP_CERT": "/host.crt"}
        variables["PATH"] = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        command = ["env", "-i", "-C", "/root", *(f"{name}={value}" for name, value in variables.items()), *command]
        enter = ["nsenter", "--all", "--target", str(self._init)] if self._init else [*self._spawn, "--pipe"]
        done = subprocess.run([*enter, *command], capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def install(self, *options, **how):
        return self.run("/src/deploy/install.sh", *options, **how)

    def read(self, name):
        return (self.path / name).read_text()

    def unit(self, name):
        return self.run("systemctl", "show", "--value", "--property", name, "flickref").stdout.strip()

    def ask(self, route):
        done = self.run("python3", "-c", ASK, route, check=False)
        return done.stdout if done.returncode == 0 else None

    def status(self):
        return json.loads(self.ask("api/v1/state") or "{}").get("status", {})

    @contextmanager
    def booted(self):
        command = [*self._spawn, "--boot", "--private-network", "--console=passive"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as container:
            try:
                children = Path(f"/proc/{container.pid}/task/{container.pid}/children")
                names = lambda: {Path(f"/proc/{pid}/comm").read_text(): pid for pid in children.read_text().split()}  # noqa: E731
                self._init = until(lambda: names().get("systemd\n"))
                yield
            finally:
                self._init = None
                container.terminate()


def until(look, seconds=180):
    end = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < end
        time.sleep(1)
    return found


def secrets(root):
    return root.read("var/lib/flickref/access.json"), root.read("etc/flickref/hotspot-password")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    path = tmp_path_factory.mktemp("root")
    included = "--include=systemd,systemd-sysv,dbus,ca-certificates,hostname"
    subprocess.run(["debootstrap", "--variant=minbase", included, SUITE, path], check=True, capture_output=True)
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.splitlines():
        (path / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, path / "src" / name)
    shutil.copy(CERTIFICATES, path / "host.crt")
    shutil.copy("/etc/hosts", path / "etc/hosts")
    (path / "etc/hostname").write_text("raspberrypi\n")
    (path / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # packages may start nothing
    (path / "usr/sbin/policy-rc.d").chmod(0o755)
    for unit in ("NetworkManager.service", "avahi-daemon.service", "avahi-daemon.socket", "wpa_supplicant.service"):
        (path / "etc/systemd/system" / unit).symlink_to("/dev/null")
    path.chmod(0o755)
    yield Root(path)
    shutil.rmtree(path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--table", "0"], "from 1 to 999"),
        (["--table", "3; reboot"], "from 1 to 999"),
        (["--table"], "needs a value"),
        (["--country", "Italy"], "two letters"),
        (["--wifi", "x" * 33], "32 bytes"),
        (["--wifi", "Hall"], "FLICKREF_WIFI_PASSWORD"),
        (["--hotspot"], "not an option"),
    ],
)
def test_a_wrong_option_is_named_and_changes_nothing(root, options, cause):
    done = root.install(*options, check=False)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (root.path / "etc/flickref").exists()


def test_it_installs_and_a_second_run_keeps_all_that_the_first_was_told(root):
    root.install("--table", "3", "--wifi", HALL, FLICKREF_WIFI_PASSWORD=HALL_PASSWORD)
    first, card = secrets(root), root.read("root/flickref-table-3.html")
    assert "up to date" in root.install().stdout
    assert (secrets(root), root.read("root/flickref-table-3.html")) == (first, card)
    assert root.read("etc/hostname") == "flickref-3\n"
    assert root.read("etc/hosts").count("flickref-3") == 1


def test_the_environment_keeps_the_numpy_from_apt(root):
    where = root.run("/opt/flickref/current/bin/python", "-c", "import cv2, numpy; print(numpy.__file__)").stdout
    assert where.startswith("/usr/lib/python3/dist-packages/")


def test_the_wifi_profiles_are_valid_and_every_secret_is_private(root):
    folder = "etc/NetworkManager/system-connections"
    hall, hotspot = (f"{folder}/flickref-{name}.nmconnection" for name in ("hall", "hotspot"))
    for profile in (hall, hotspot):
        root.run("sh", "-c", f"nmcli --offline connection modify connection.zone '' </{profile}")
    assert "psk=it's a \\\\ $ecret;" in root.read(hall)
    assert {"mode=ap", "autoconnect=false", f"psk={secrets(root)[1].strip()}"} <= {*root.read(hotspot).splitlines()}
    private = hall, hotspot, "etc/flickref/wifi-password", "etc/flickref/hotspot-password", "root/flickref-table-3.html"
    assert [(root.path / name).stat().st_mode & 0o777 for name in private] == [0o600] * 5


def test_the_cards_codes_scan(root):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(device_scale_factor=3)
        page.set_content(root.read("root/flickref-table-3.html"))
        assert HALL in page.inner_text("body")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
        pictures = [np.frombuffer(each.screenshot(), np.uint8) for each in page.locator("img").all()]
    read = [cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(each, cv2.IMREAD_COLOR))[0] for each in pictures]
    key, password = json.loads(secrets(root)[0])["key"], secrets(root)[1].strip()
    assert read == [
        r"""WIFI:T:WPA;S:Sala \"Città\"\; $(reboot) <b>;P:it's a \\ $ecret\;;;""",
        "http://flickref-3.local/watch",
        f"WIFI:T:WPA;S:flickref-3;P:{password};;",
        "http://10.42.0.1/watch",
        f"http://flickref-3.local/#key={key}",
        f"http://10.42.0.1/#key={key}",
    ]


def test_systemd_finds_no_fault_in_the_units(root):
    mask = root.path / "etc/systemd/system/NetworkManager.service"
    mask.unlink()  # nothing is booted meanwhile
    try:
        done = root.run("systemd-analyze", "verify", "--man=no", "flickref.service", "flickref-hotspot.service")
    finally:
        mask.symlink_to("/dev/null")
    assert "flickref" not in done.stdout + done.stderr


def test_an_update_replaces_the_program_and_a_broken_one_does_not(root):
    current, marked = root.path / "opt/flickref/current", root.path / "src/service/live/capture.py"
    first, good = current.readlink(), marked.read_text()
    marked.write_text("raise ImportError('broken')\n")
    assert "do not load together" in root.install(check=False).stderr
    marked.write_text(good + "# newer\n")
    (settings := root.path / "var/lib/flickref/settings.toml").write_text("pich = 3")
    assert "is it pitch?" in root.install(check=False).stderr
    settings.unlink()
    assert current.readlink() == first
    root.install()
    assert [*(root.path / "opt/flickref/versions").iterdir()] == [current.resolve()] != [current.parent / first]


def test_the_service_answers_unprivileged_and_is_restarted_when_it_hangs(root):
    with root.booted():
        until(lambda: root.status().get("phase") == "camera_lost")
        assert json.loads(root.ask("api/v1/table")) == {"number": 3, "language": "en", "referee": False}
        assert "referee.js" in root.ask("")
        pid = root.unit("MainPID")
        assert root.run("stat", "-c", "%U", f"/proc/{pid}").stdout == "flickref\n"
        time.sleep(45)  # over two periods of the watchdog, with no camera
        assert (root.unit("MainPID"), root.unit("NRestarts")) == (pid, "0")
        root.run("sh", "-c", f"kill -STOP {pid}")
        until(lambda: root.unit("NRestarts") == "1" and root.status())
        journal = root.run("journalctl", "--unit", "flickref").stdout
        assert "Watchdog timeout" in journal
        assert json.loads(secrets(root)[0])["pin"][:4] + " " not in journal


def test_under_its_hardening_it_judges_a_clip_and_takes_a_new_number_offline(root):
    clip = next((root.path / "opt/flickref/current/").resolve().rglob("synthetic-passage.mp4")).relative_to(root.path)
    (root.path / "var/lib/flickref/settings.toml").write_text(f'source = "/{clip}"\nrecord = true\n')
    with root.booted():
        until(lambda: root.status().get("phase") in ("playing", "ended"))
        until(lambda: [*root.path.glob("var/lib/flickref/recordings/*.mp4")])
        assert "Table 4 is running" in root.install("--table", "4", "--no-wifi").stdout
        assert json.loads(root.ask("api/v1/table"))["number"] == 4
        assert root.run("hostname").stdout == "flickref-4\n"
        assert not [*root.path.glob("etc/NetworkManager/system-connections/flickref-hall*")]
        report = root.run("flickref", "doctor", "--bundle", "help.zip", check=False).stdout  # from a private folder
        assert all(
            words in report for words in ("ok     imports", "Pitch found", "free for /var/lib/flickref", "Wrote")
        )


def test_removing_keeps_the_data(root):
    before = secrets(root)
    with root.booted():
        until(root.status)
        for _ in range(2):
            root.install("--remove")
        assert root.ask("") is None
    assert not [*root.path.glob("opt/flickref"), *root.path.glob("etc/systemd/system/**/flickref*")]
    assert (secrets(root), root.read("etc/hostname")) == (before, "raspberrypi\n")
    assert (root.path / "var/lib/flickref/log.sqlite").stat().st_size
