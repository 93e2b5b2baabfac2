"""flickref.txt and a backup, as an organiser leaves them on the card."""

import io
import zipfile
from contextlib import closing

import pytest

from service.device.backup import write_backup
from service.device.helper.boot import BOOT_FILE
from service.device.helper.boot_file import BootFile, blank_form, parse_boot_file
from service.settings.file import load
from service.storage.event_log import EventLog, LogRow
from service.web.access import Access
from tests.service.device.fake_pi import HALL, HALL_PASSWORD

FILLED = f"""table = 12
country = it
language = Italiano
wifi = {HALL}
wifi_password = "{HALL_PASSWORD}"
pin = 0012 3456
"""


def boot_file(pi):
    return (pi.root / BOOT_FILE).read_text("utf-8-sig")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_file_reads_the_same_however_it_is_saved(encoding, line_end):
    typed = FILLED.replace("wifi_password =", "Wi-Fi Password:\u00a0").replace("\n", f" {line_end}")
    expected = BootFile(12, "IT", "it", HALL, HALL_PASSWORD, None, "00123456")
    assert parse_boot_file(typed.encode(encoding), ["IT"]) == expected


@pytest.mark.parametrize("password", ["00123456", "pass # word", "true,1.50;", "a=b:c=d:e"])
def test_a_password_stays_as_typed(password):
    assert parse_boot_file(f"wifi=Hall\nwifi_password={password}".encode(), []).wifi_password == password


def test_the_blank_form_asks_for_nothing_and_can_be_filled_in():
    assert parse_boot_file(blank_form("applied"), []) == parse_boot_file(b"", []) == BootFile()
    assert parse_boot_file(blank_form().replace(b"country = ", b"country = uk") + b"table=2", ["GB"]) == BootFile(
        2, "GB"
    )


def test_it_sets_a_table_up_once_and_then_holds_no_secret(pi):
    pi.routers[HALL] = HALL_PASSWORD
    status = pi.power_on(FILLED).wait(30).status
    assert (status.claimed, status.identity.country, pi.name, pi.wifi[1]) == (True, "IT", "flickref-12", HALL)
    assert (Access(pi.data).pin, load({}, pi.data / "settings.toml")[0].language) == ("00123456", "it")
    assert "were applied" in boot_file(pi) and "ecret" not in boot_file(pi) and "3456" not in boot_file(pi)
    key = Access(pi.data).key
    assert (pi.power_on("table = 5").name, pi.status.identity.wifi.name, Access(pi.data).key) == (
        "flickref-5",
        HALL,
        key,
    )


def test_without_a_pin_the_table_waits_to_be_claimed(pi):
    assert (pi.power_on("table = 4\ncountry = MT").status.claimable, pi.name) == (True, "flickref-4")


def test_a_lost_pin_is_reset_and_the_matches_stay(pi):
    old, old_hotspot = Access(pi.power_on(FILLED).data), pi.status.hotspot.password
    (pi.data / "log.sqlite").write_text("matches")
    new = Access(pi.power_on("PIN = New").data)
    assert new.pin != old.pin and new.key != old.key and pi.host.read("etc/flickref/hotspot-password") != old_hotspot
    assert (pi.status.claimable, pi.status.identity.number, (pi.data / "log.sqlite").read_text()) == (
        True,
        12,
        "matches",
    )
    assert Access(pi.power_on().data).key == new.key


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (FILLED.replace("12\n", "1200\n"), "line 1: table is a number from 1 to 999"),
        (FILLED.replace("= it", "= Italy"), "line 2: country is"),
        (FILLED.replace("wifi_password", "wifi_pasword"), "line 5: its name is not known: is it wifi_password?"),
        (FILLED.replace("wifi_password =", ""), "line 5: it is neither"),
        (FILLED.replace(HALL_PASSWORD, "$ecret"), "line 5: a Wi-Fi password has 8 to 63"),
        (FILLED.replace("0012 ", ""), "line 6: pin is 8 digits"),
        (FILLED + "table = 3", "line 7: table is given twice"),
        (FILLED.replace("it's", "it\u2019s"), "line 5: the password has a curly quote"),
        ("table = 3 wifi_password = $ecret123", "line 1: table is a number"),
        ("wifi_password = $ecret123", "needs the network's name"),
        ("pin = 12345678\ncountry = IT", "no way to reach the table"),
        ("{\\rtf1 table = 3}", "save it as plain text"),
    ],
)
def test_a_mistake_changes_nothing_and_is_named_on_the_card_and_the_page(pi, typed, cause):
    status = pi.power_on(typed).power_on().status
    assert (status.claimable, status.identity.number, status.identity.wifi, [*pi.data.iterdir()]) == (True, 1, None, [])
    english, italian = status.boot_file_error["en"], status.boot_file_error["it"]
    assert cause in english and cause not in italian and "ecret" not in english + italian
    assert boot_file(pi).startswith(typed.rstrip()) and boot_file(pi).count(cause) == ("rtf" not in typed)
    assert "rtf" in typed or italian.removeprefix("flickref.txt: ") in boot_file(pi)


def test_a_backup_is_restored_once_and_the_log_that_it_replaces_is_kept(pi, tmp_path):
    def add(folder, match):
        with closing(EventLog(folder)) as log:
            log.append([LogRow(match, "note", {})], durable=True)
            write_backup(folder, backup := io.BytesIO())  # while the log is open
            return [row.match for row in log.newest_of_each_match("note")], backup.getvalue()

    add(pi.data, "on the new card")
    (pi.root / "boot/firmware/flickref-backup-3 (1).zip").write_bytes(add(tmp_path / "old", "final")[1])
    assert add(pi.power_on().data, "friendly")[0] == ["friendly", "final"]
    assert add(pi.power_on().data, "third")[0] == ["third", "friendly", "final"]
    assert add(pi.data / "replaced-1", "")[0] == ["", "on the new card"]


@pytest.mark.parametrize("held", [None, ("report.txt", "ok"), ("log.sqlite", "not a database"), ("log.sqlite", "")])
def test_a_file_that_is_no_backup_replaces_nothing(pi, held):
    (pi.data / "log.sqlite").write_text("matches")
    (path := pi.root / "boot/firmware/flickref-backup.zip").write_bytes(b"PK, cut off")
    if held:
        with zipfile.ZipFile(path, "w") as packed:
            packed.writestr(*held)
    assert "not a backup" in pi.power_on().status.boot_file_error["en"]
    assert {path.name: path.read_text() for path in pi.data.iterdir()} == {"log.sqlite": "matches"}


@pytest.mark.parametrize("name", ["flickref.txt.txt", "Flickref copy.TXT", "flickref (1).txt"])
def test_the_file_is_found_under_the_name_that_an_editor_gave_it(pi, name):
    (path := pi.root / "boot/firmware" / name).write_text(FILLED, "utf-8")
    path.with_name("._flickref.txt").write_bytes(b"\0\5\26\7")  # a Mac leaves this
    assert pi.power_on().status.identity.number == 12 and b"ecret" not in path.read_bytes()


def test_rich_text_or_a_second_file_is_named_and_nothing_is_applied(pi):
    (path := pi.root / "boot/firmware/flickref.rtf").write_text("{\\rtf1 table = 3}")
    assert pi.power_on().status.boot_file_error["en"].startswith("flickref.rtf: save it as plain text")
    path.rename(path.with_name("flickref 2.txt")).write_text("table = 2")
    assert "leave one" in pi.power_on("table = 5").status.boot_file_error["en"] and pi.name == "flickref-setup"


def test_a_blank_password_stays_as_it_was_only_for_the_same_wifi(pi):
    assert pi.power_on(FILLED).power_on(f"wifi = {HALL}").status.identity.wifi.password == HALL_PASSWORD
    assert pi.power_on("wifi = Open hall").status.identity.wifi.password == ""


def test_a_chosen_password_replaces_the_public_one_until_the_table_is_reset(pi):
    assert pi.power_on("hotspot_password = only ours").power_on().wait(3).wifi[2] == "only ours"
    assert pi.status.claimable and pi.wifi[1].startswith("flickref-setup-")
    assert pi.power_on("pin = new").wait(3).wifi[2] == "flickref"
    assert pi.power_on("pin = new\nhotspot_password = ours again").wait(3).wifi[2] == "ours again"


@pytest.mark.parametrize("name", ["log.sqlite", "log 2.sqlite", "flickref-backup-3/log.sqlite", "log.sqlite.zip"])
def test_a_backup_that_a_mac_has_unpacked_is_restored(pi, tmp_path, name):
    with closing(EventLog(tmp_path / "old")) as log:
        log.append([LogRow("final", "note", {})], durable=True)
        write_backup(tmp_path / "old", backup := io.BytesIO())
    (path := pi.root / "boot/firmware" / name).parent.mkdir(exist_ok=True)
    path.write_bytes(unpacked := zipfile.ZipFile(backup).read("log.sqlite"))
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as packed:
            packed.writestr("__MACOSX/backup/._log.sqlite", "")
            packed.writestr("backup/log.sqlite", unpacked)
    assert not pi.power_on().power_on().status.boot_file_error and not [*pi.data.glob("replaced-*")]
    with closing(EventLog(pi.data)) as log:
        assert [row.match for row in log.newest_of_each_match("note")] == ["final"]
