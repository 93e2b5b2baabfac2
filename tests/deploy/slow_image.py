"""Builds the image from a stand-in for Pi OS Lite, and boots two cards of it. `make first-boot` runs it, as root.

The stand-in is Debian Trixie on a disk of two partitions, with cloud-init and with NetworkManager's radio off, as
Pi OS has them. The real NetworkManager runs, in a network that has only loopback, and so finds no radio. The browser
is started in that same network. The tests run in order, each on what the last one left.
"""

import json
import shutil
import subprocess
import zipfile
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.deploy.container import Root, bootstrap, until
from tests.paths import ROOT
from tests.service.device.claimant import Claimant

HALL, HALL_PASSWORD = 'Sala "Città"; $(id) <b>', " it's a \\ $ecret;#"
MIB = 2**20
BOOT_AT, ROOT_AT, DISK_SIZE = 4 * MIB, 68 * MIB, 1000 * MIB
AS_PI_OS = {
    "var/lib/NetworkManager/NetworkManager.state": "[main]\nWirelessEnabled=false\n",
    "etc/cloud/cloud.cfg.d/99_pi.cfg": "datasource_list: [NoCloud, None]\nnetwork: {config: disabled}\n"
    "datasource: {NoCloud: {seedfrom: 'file:///boot/firmware/'}}\n",
    "etc/ssh/ssh_host_ed25519_key": "left by a package's installation\n",
}
AS_IMAGER = {
    "meta-data": "instance-id: rpi-imager\n",
    "user-data": "#cloud-config\nhostname: from-imager\nmanage_etc_hosts: true\npreserve_hostname: false\n",
}
SECRET_FILES = "var/lib/flickref/access.json", "etc/flickref/hotspot-password", "etc/machine-id"
PLAYERS = "var/lib/flickref/library/access.json"
PAGE = "http://table.test"


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder, lite = tmp_path_factory.mktemp("image"), tmp_path_factory.mktemp("lite")
    root = bootstrap(lite, "trixie")
    install = "apt-get -qq update && apt-get -qq install --no-install-recommends cloud-init network-manager"
    root.run("sh", "-c", install, DEBIAN_FRONTEND="noninteractive")
    root.mask("wpa_supplicant.service")
    for name, text in AS_PI_OS.items():
        (lite / name).parent.mkdir(parents=True, exist_ok=True)
        (lite / name).write_text(text)
    (lite / "boot/firmware").mkdir()
    run("truncate", "--size", DISK_SIZE, base := folder / "lite.img")
    table = f"label-id: 0x1234abcd\n{BOOT_AT // 512},{(ROOT_AT - BOOT_AT) // 512},c\n{ROOT_AT // 512},,83\n"
    run("sfdisk", "--no-reread", "--no-tell-kernel", base, input=table)
    # A Pi's boot partition is FAT, which not every kernel can mount.
    run("mkfs.ext4", "-F", "-E", f"offset={BOOT_AT}", base, f"{(ROOT_AT - BOOT_AT) // 1024}k")
    run("mkfs.ext4", "-F", "-E", f"offset={ROOT_AT}", "-d", lite, base, f"{(DISK_SIZE - ROOT_AT) // 1024}k")
    shutil.rmtree(lite)
    run(ROOT / "deploy/image/build.sh", base, folder / "flickref.img")
    yield folder / "flickref.img"
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def cards(image):
    """Two cards that have been written with the image, and mounted."""
    with ExitStack() as stack:
        roots = []
        for name in ("first", "second"):
            run("cp", "--sparse=always", image, card := image.with_name(f"{name}.img"))
            (path := image.with_name(name)).mkdir()
            run("mount", "-o", f"loop,offset={ROOT_AT}", card, path)
            stack.callback(run, "umount", "--recursive", path)
            run("mount", "-o", f"loop,offset={BOOT_AT},sizelimit={ROOT_AT - BOOT_AT}", card, path / "boot/firmware")
            roots.append(Root(path))
        yield roots


@contextmanager
def switched_on(card):
    """Boots a card, and gives a browser's page in its network, and its process."""
    with card.booted() as container, sync_playwright() as playwright:
        try:
            until(card.status, 400)
            launcher = card.path.with_name("chromium")
            launcher.write_text(f'#!/bin/sh\nexec nsenter --net --target {card.init} {shutil.which("chromium")} "$@"\n')
            launcher.chmod(0o755)
            rules = ["--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
            page = playwright.chromium.launch(executable_path=launcher, args=rules).new_page()
            page.set_default_timeout(120_000)
            expect.set_options(timeout=120_000)
            yield page, container
        except BaseException:
            print(card.run("journalctl", "--boot", "--lines", "120", check=False).stdout)
            raise


def claim(page):
    """Try to claim the table as another device would, and return the refusal."""
    table = page.evaluate("async () => (await fetch('/api/v1/device/claim')).json()")
    body = Claimant().encrypt(table, {"number": 9, "country": "GB", "language": "en"})
    options = {"method": "POST", "headers": {"Content-Type": "application/json"}, "body": json.dumps(body)}
    answer = page.evaluate("async (options) => (await fetch('/api/v1/device/claim', options)).text()", options)
    return json.loads(answer)["error"] if answer else None


def device(card):
    return json.loads(card.ask("api/v1/device") or "{}")


def profile(card, name, setting):
    command = "nmcli", "--show-secrets", "--escape", "no", "--get-values", setting, "connection", "show", name
    return card.run(*command, check=False, LC_ALL="C.UTF-8").stdout.removesuffix("\n")


def test_the_image_keeps_its_disk_id_and_holds_no_secret(image, cards):
    assert "label-id: 0x1234abcd" in run("sfdisk", "--dump", image)
    card = cards[0]
    places = "var/lib/flickref/*", "etc/flickref/*", "etc/ssh/ssh_host*", "etc/NetworkManager/system-connections/*"
    assert {path.name for place in places for path in card.path.glob(place)} == {"unclaimed", "earlier-name"}
    assert (card.read("etc/flickref/unclaimed"), card.read("etc/machine-id")) == ("\n", "")
    assert "pin = " in card.read("boot/firmware/flickref.txt")


def test_a_browser_claims_the_first_boot_and_runs_the_device_page(cards, tmp_path):
    card = cards[0]
    for name, text in AS_IMAGER.items():
        (card.path / "boot/firmware" / name).write_text(text)
    with switched_on(card) as (page, container):
        assert "from-imager" in card.read("etc/hosts")  # so cloud-init has taken Imager's user-data
        assert card.run("hostname").stdout == "flickref-setup\n"
        until(lambda: card.run("nmcli", "radio", "wifi").stdout == "enabled\n")
        assert profile(card, "flickref-hotspot", "802-11-wireless.ssid").startswith("flickref-setup-")
        assert profile(card, "flickref-hotspot", "ipv4.addresses") == "10.41.0.1/24"

        page.goto(PAGE)
        page.get_by_label("Table number").fill("3")
        page.get_by_label("Country").select_option(label="Italy")
        page.get_by_label("The hall's Wi-Fi").fill(HALL)
        page.get_by_label("Its password").fill(HALL_PASSWORD)
        page.get_by_label("Language of the pages").select_option("it")
        page.get_by_role("button", name="Set up the table").click()
        pin = json.loads(card.read(SECRET_FILES[0]))["pin"]
        expect(page.frame_locator("iframe").locator("body")).to_contain_text(f"{pin[:4]} {pin[4:]}")
        assert claim(page) == "claimed"
        page.get_by_role("button", name="finish").click()
        until(lambda: device(card).get("language") == "it")
        assert (device(card)["number"], card.run("hostname").stdout) == (3, "flickref-3\n")
        card.run("getent", "hosts", "flickref-3")
        until(lambda: profile(card, "flickref-hall", "802-11-wireless.ssid") == HALL)
        assert profile(card, "flickref-hall", "802-11-wireless-security.psk") == HALL_PASSWORD
        assert profile(card, "flickref-hotspot", "802-11-wireless-security.psk") == card.read(SECRET_FILES[1]).strip()

        assert card.run("stat", "-c", "%U", f"/proc/{card.unit('MainPID')}").stdout == "flickref\n"
        connect = "import socket; socket.socket(socket.AF_UNIX).connect('/run/flickref-helper.socket')"
        assert (
            "PermissionError" in card.run("runuser", "-u", "nobody", "--", "python3", "-c", connect, check=False).stderr
        )

        link = page.get_by_role("link", name="flickref-3.local").get_attribute("href")
        page.goto(link.replace("http://flickref-3.local/", f"{PAGE}/device?again"))
        expect(page.locator(".bad[data-check=camera]")).to_contain_text("Nessuna immagine")
        page.get_by_role("button", name="Impostazioni").click()
        page.get_by_label("Minuti per tempo").fill("10")
        with page.expect_navigation():
            page.get_by_role("button", name="Salva e riavvia").click()
        expect(page.get_by_label("Minuti per tempo")).to_have_value("10")
        page.get_by_role("button", name="Manutenzione").click()
        for link, path in (("backup", cards[1].path / "boot/firmware"), ("assistenza", tmp_path)):
            with page.expect_download() as download:
                page.get_by_role("link", name=link).click()
            download.value.save_as(path / download.value.suggested_filename)
        assert b"Started flickref.service" in zipfile.ZipFile(tmp_path / "flickref-help-3.zip").read("journal.txt")
        journal = card.run("journalctl").stdout.replace(" ", "")
        assert not [secret for secret in (pin, "$ecret", card.read(SECRET_FILES[1]).strip()) if secret in journal]
        assert "flickref" not in card.run("systemctl", "--failed").stdout
        page.get_by_role("button", name="Spegni").click()
        page.get_by_role("button", name="Tocca ancora").click()
        container.wait(180)


def test_a_claimed_table_keeps_its_name_and_cannot_be_claimed_at_the_next_boot(cards):
    card = cards[0]
    before = [*map(card.read, SECRET_FILES)]
    with switched_on(card) as (page, _):
        assert page.goto(PAGE).url == f"{PAGE}/" and claim(page) == "claimed"
        assert (card.run("hostname").stdout, [*map(card.read, SECRET_FILES)]) == ("flickref-3\n", before)


def test_the_second_card_shares_no_secret_and_takes_the_firsts_backup(cards):
    with switched_on(cards[1]):
        assert device(cards[1])["offer"]["open"] and not device(cards[1])["offer"]["boot_file_error"]
        assert [each["table"] for each in json.loads(cards[1].ask("api/v1/matches"))] == [3]
    first, second = (json.loads(card.read(SECRET_FILES[0])) for card in cards)
    assert first["pin"] != second["pin"] and first["key"] != second["key"]
    for name in (*SECRET_FILES, PLAYERS):
        assert len({card.read(name).strip() for card in cards} - {""}) == 2


def test_the_text_file_sets_up_one_card_and_resets_the_others_pin(cards):
    typed = "table = 12\r\ncountry = GB\r\nlanguage = it\r\nwifi = Hall\r\npin = 1234 5678\r\n"
    (cards[1].path / "boot/firmware/flickref.txt").write_text(typed, "utf-16")
    with switched_on(cards[1]) as (page, _):
        page.goto(f"{PAGE}/device#card")
        page.get_by_label("PIN").fill("12345678")
        page.get_by_role("button", name="Continua").click()
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("flickref-12.local")
    assert "5678" not in cards[1].read("boot/firmware/flickref.txt")

    lost = cards[0].read(SECRET_FILES[0])
    (cards[0].path / "boot/firmware/flickref.txt").write_text("pin = new")
    with switched_on(cards[0]) as (page, _):
        assert page.goto(PAGE).url == f"{PAGE}/device" and claim(page) is None
    assert cards[0].read(SECRET_FILES[0]) != lost
