"""Runs the installer in a clean Debian root, and boots that. `make installer` runs it, as root.

The tests run in order, each on what the last one left.
"""

import json
import shutil
import subprocess
import time

import pytest

from tests.deploy.container import bootstrap, until
from tests.paths import ROOT

HALL, HALL_PASSWORD = 'Sala "Città"; $(reboot) <b>', "it's a \\ $ecret;"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"  # the host's, in case it is behind a proxy
UNITS = "flickref.service", "flickref-boot.service", "flickref-helper.service", "flickref-helper.socket"


def secrets(root):
    return root.read("var/lib/flickref/access.json"), root.read("etc/flickref/hotspot-password")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = bootstrap(path := tmp_path_factory.mktemp("root"))
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.splitlines():
        (path / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, path / "src" / name)
    shutil.copy(CERTIFICATES, path / "host.crt")
    root.mask("NetworkManager.service", "avahi-daemon.service", "avahi-daemon.socket", "wpa_supplicant.service")
    yield root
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
    (earlier := root.path / "etc/systemd/system/flickref-hotspot.service").write_text("[Service]\nExecStart=true\n")
    assert "up to date" in root.install().stdout and not earlier.exists()
    assert (secrets(root), root.read("root/flickref-table-3.html")) == (first, card)
    assert root.read("etc/hostname") == "flickref-3\n"


def test_the_environment_keeps_the_numpy_from_apt(root):
    where = root.run("/opt/flickref/current/bin/python", "-c", "import cv2, numpy; print(numpy.__file__)").stdout
    assert where.startswith("/usr/lib/python3/dist-packages/")


def test_the_wifi_profiles_are_valid_and_every_secret_is_private(root):
    folder = "etc/NetworkManager/system-connections"
    hall, hotspot = (f"{folder}/flickref-{name}.nmconnection" for name in ("hall", "hotspot"))
    parse = "nmcli --offline connection modify connection.zone '' </{}"
    as_read = {profile: root.run("sh", "-c", parse.format(profile)).stdout.splitlines() for profile in (hall, hotspot)}
    assert "psk=it's a \\\\ $ecret;" in as_read[hall]
    assert {"mode=ap", "ssid=flickref-3", "autoconnect=false", f"psk={secrets(root)[1].strip()}"} <= {*as_read[hotspot]}
    private = hall, hotspot, "etc/flickref/wifi-password", "etc/flickref/hotspot-password", "root/flickref-table-3.html"
    assert [(root.path / name).stat().st_mode & 0o777 for name in private] == [0o600] * 5


def test_the_card_has_the_tables_own_secrets(root):
    card, (access, password) = root.read("root/flickref-table-3.html"), secrets(root)
    assert password.strip() in card and json.loads(access)["pin"] in card.replace(" ", "")


def test_systemd_finds_no_fault_in_the_units(root):
    done = root.run("systemd-analyze", "verify", "--man=no", *UNITS)
    assert "flickref" not in done.stdout + done.stderr


def test_an_update_replaces_the_program_and_a_broken_one_does_not(root):
    current, marked = root.path / "opt/flickref/current", root.path / "src/service/capture/main.py"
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
        assert json.loads(root.ask("api/v1/table"))["number"] == 3
        assert {"installed": True, "offer": None}.items() <= json.loads(root.ask("api/v1/device")).items()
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
