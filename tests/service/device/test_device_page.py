"""The Device page and its routes, on a table whose camera and Pi are stand-ins."""

import io
import re
import threading
import zipfile
from contextlib import ExitStack, closing
from dataclasses import replace
from socket import create_server
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from nacl.exceptions import CryptoError
from playwright.sync_api import expect

from service.capture.messages import (
    CameraSample,
    CaptureConfig,
    CapturePhase,
    CaptureReply,
    FocusState,
    FrameReport,
    RefocusRequest,
)
from service.device.helper_client import HelperClient
from service.device.mount import mount_device
from service.device.refusals import HTTP_STATUS, DeviceRefusal
from service.device.settings_form import save_settings
from service.device.wording import CATALOGUE, PAGES
from service.settings import Settings
from service.settings.address import Address
from service.settings.editing import SAVED_KEYS, SettingsOrigin
from service.table.session import TableSession
from service.web.access import Access
from service.web.app import create_app
from service.web.server import web_server
from service.web.shell import serve_page_files
from tests.service.device.claimant import Claimant
from tests.service.device.fake_pi import HALL, HALL_PASSWORD
from tests.service.web.relay import Relay
from tests.service.web.table_bench import Client, camera_status, jpeg, wait_for

FIGURES = {"level": 0.08, "flicker": 0.001, "mm_per_px": 0.9, "tilt_deg": 2.0}
SAMPLE = CameraSample("imx708", (2304, 1296), 55.9, 56.0, 0.002, (), FIGURES, True, FocusState.MEASURED)
CLAIM = {"number": 3, "country": "IT", "language": "it"}
SET_UP = "table = 3\ncountry = IT\nhotspot_password = on the card\npin = 12345678"


class RecordingRelay(Relay):
    """Keeps all that passes, as someone in range of the set-up hotspot could."""

    def __init__(self, port):
        self.recorded = []
        super().__init__(port)

    def _copy(self, source, sink, dead):
        self.recorded.append(stream := bytearray())
        super()._copy(
            source,
            SimpleNamespace(sendall=lambda data: stream.extend(data) or sink.sendall(data), shutdown=sink.shutdown),
            dead,
        )


class InstalledTable(Client):
    def __init__(self, pi, stack):
        self.session = stack.enter_context(closing(TableSession(CaptureConfig(Address(), Settings()), pi.data)))
        self.access, self.restarts, self.asked, self.sample = Access(pi.data), [], [], SAMPLE
        self.origin = SettingsOrigin(pi.data / "settings.toml", {"table_number": "1"})
        self.session.receive(replace(camera_status(advice=("dark",)), figures=FIGURES))
        camera, helper = (
            SimpleNamespace(ask=self._reply, restart=lambda: None, change_teams=lambda: None),
            HelperClient(stack.enter_context(pi.listening())),
        )
        app = create_app(self.session, camera, self.access)
        serve_page_files(app, "desk")
        mount_device(app, self.session, camera, self.access, self.origin, lambda: self.restarts.append(1), helper)
        listener, server = stack.enter_context(create_server(("127.0.0.1", 0))), web_server(app)
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        super().__init__(listener.getsockname()[1])

    def referee(self, method, path, body=None):
        return self.ask(method, path, body, Authorization=f"Bearer {self.access.key}")

    def send(self, claimant, method, form):
        return self.ask(method, "/device/claim", claimant.encrypt(self.ask("GET", "/device/claim").json, form))

    def _reply(self, request):
        self.asked.append(request)
        return CaptureReply(self.sample and jpeg(), sample=self.sample, refocusing=bool(self.sample))


@pytest.fixture
def switch_on(pi):
    with ExitStack() as stack:
        yield lambda boot_file=None: InstalledTable(pi.power_on(boot_file).wait(6), stack)


def test_a_browser_claims_a_new_table_and_gets_a_card_that_scans_and_no_secret_crosses_in_the_clear(
    pi, switch_on, page, request
):
    pi.routers[HALL] = HALL_PASSWORD
    table = switch_on()
    request.addfinalizer((radio := RecordingRelay(table.port)).close)
    page.goto(radio.url)
    expect(page.locator("#nearby option")).to_have_attribute("value", HALL)
    page.get_by_label("Table number").fill("3")
    page.get_by_label("Country").select_option(label="Italy")
    page.get_by_label("The hall's Wi-Fi").fill(f"{HALL} ")
    page.get_by_label("Its password").fill("short")
    page.get_by_label("Language of the pages").select_option("it")
    page.get_by_role("button", name="Set up the table").click()
    expect(page.get_by_role("alert")).to_contain_text("8 to 63")
    page.get_by_label("Its password").fill(HALL_PASSWORD)
    page.get_by_role("button", name="Set up the table").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(HALL)
    page.goto(f"{radio.url}/#key={table.access.key}")  # the referee's code on the card, scanned too early
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the card").click()
    page.get_by_role("button", name="finish").click()
    expect(page.locator("main")).to_contain_text(table.access.spaced_pin)
    expect(page.get_by_role("link", name="flickref-3.local")).to_have_attribute("href", re.compile(table.access.key))
    heard, access = b"".join(radio.recorded), table.access
    secrets = access.key, access.pin, access.spaced_pin, "$ecret", pi.status.hotspot.password, "data:image/svg"
    assert b"PATCH /api/v1/device/claim" in heard and not page.context.cookies()
    assert [text for text in secrets if text.encode() in heard or text.encode().hex().encode() in heard] == []
    assert (pi.wait(9).wifi[1:], table.origin.read_again().language) == ((HALL, HALL_PASSWORD), "it")

    with page.context.browser.new_context(device_scale_factor=3) as printer:
        (card := printer.new_page()).set_content(saved.value.path().read_text("utf-8"))
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", card.pdf(format=paper))) == 1
        sheet = cv2.imdecode(np.frombuffer(card.screenshot(full_page=True), np.uint8), cv2.IMREAD_GRAYSCALE)
        boxes = [[round(3 * side) for side in each.bounding_box().values()] for each in card.locator("img").all()]
    assert [cv2.QRCodeDetectorAruco().detectAndDecode(sheet[y : y + h, x : x + w])[0] for x, y, w, h in boxes] == [
        r"""WIFI:T:WPA;S:Sala \"Città\"\: <b>\;;P: it's a \\ $ecret #1;;""",
        "http://flickref-3.local/watch",
        f"WIFI:T:WPA;S:flickref-3;P:{pi.status.hotspot.password};;",
        "http://10.42.0.1/watch",
        "http://flickref-3.local/watch",
        f"http://flickref-3.local/#key={table.access.key}",
        f"http://10.42.0.1/#key={table.access.key}",
    ]


def test_only_the_claimant_can_repeat_read_or_finish_a_claim_even_after_a_restart(pi):
    first, late = Claimant(), Claimant()
    with ExitStack() as stack:
        table = InstalledTable(pi.power_on().wait(6), stack)
        refused = table.send(first, "POST", CLAIM | {"number": "secret"})
        assert (refused.json["error"], b"secret" in refused.data) == ("invalid", False)
        assert [table.send(first, "POST", CLAIM).status for _ in range(2)] == [204, 204]
        before = first.encrypt(table.ask("GET", "/device/claim").json, {"finish": True})
    with ExitStack() as stack:
        table = InstalledTable(pi, stack)
        assert table.ask("PATCH", "/device/claim", before).json["error"] == "not_decrypted"
        for method, form in (("POST", CLAIM), ("PATCH", {"finish": True})):
            assert table.send(late, method, form).json["error"] == "claimed"
        answer = table.ask("GET", "/device/claim").json
        assert first.decrypt(answer)["key"] == table.access.key
        with pytest.raises(CryptoError):
            late.decrypt(answer)
        assert table.send(first, "PATCH", {"finish": True}).status == 204 and pi.wait(6)
        assert table.ask("GET", "/device/claim").json["box"] is None
        assert table.send(first, "POST", CLAIM).json["error"] == "claimed"


def test_all_but_the_claim_needs_the_pin(switch_on):
    table = switch_on(SET_UP)
    assert table.ask("GET", "/device").json["offer"] is None
    paths = table.ask("GET", "/openapi.json").json["paths"]
    routes = [(method, path[7:]) for path in paths for method in paths[path] if re.search("/device/(?!claim)", path)]
    assert len(routes) == 11 and {table.ask(method.upper(), path).status for method, path in routes} == {401}


def test_the_referee_checks_the_camera_changes_settings_and_shuts_down(pi, switch_on, page):
    table = switch_on(SET_UP)
    page.goto(f"{table.url}/device?lang=it")
    page.get_by_label("PIN").fill("1234 5678")
    page.get_by_role("button", name="Continua").click()
    expect(page.locator(".poor[data-check=exposure]")).to_contain_text("aggiungi luce")
    page.get_by_role("button", name="Rimetti a fuoco").click()
    wait_for(lambda: RefocusRequest() in table.asked)

    page.get_by_role("button", name="Impostazioni").click()
    page.get_by_label("Frequenza di rete").select_option("50")
    page.get_by_label("Minuti per tempo").fill("900")
    page.get_by_role("button", name="Salva e riavvia").click()
    expect(page.get_by_role("alert")).to_contain_text("Minuti per tempo: indica un numero da 0,1 a 90")
    assert not (table.restarts or table.origin.path.exists())
    page.get_by_label("Minuti per tempo").fill("12,5")
    expect(page.locator(".tap-cover")).to_have_count(0)  # or this would be the second half of a double tap
    page.get_by_role("button", name="Salva e riavvia").click()
    expect(page.get_by_role("status")).to_contain_text("Salvato")
    assert table.restarts
    assert table.origin.read_again() == Settings(mains_hz=50, half_minutes=12.5)

    page.get_by_role("button", name="Rete").click()
    expect(page.get_by_role("status")).to_contain_text("il proprio Wi-Fi, flickref-3")
    page.get_by_label("Numero del tavolo").fill("8")
    page.get_by_role("button", name="Salva e ricollega").click()
    expect(page.get_by_role("link", name="flickref-8.local")).to_be_visible()

    page.get_by_role("button", name="Manutenzione").click()
    page.get_by_role("button", name="Spegni").click()
    page.get_by_role("button", name="Tocca ancora").click()
    expect(page.get_by_role("status")).to_contain_text("Stacca la spina")
    assert pi.wait(6).wifi == ("ap", "flickref-8", "on the card") and "systemctl --no-block poweroff" in pi.commands


def test_the_set_up_panel_gives_a_cameras_fault_in_the_pages_language(switch_on, page):
    table = switch_on(SET_UP)
    faults = "no camera found: no Pi camera is fitted", "no pitch found in imx708: the lines are faint", "error 7"
    table.session.receive(FrameReport(CapturePhase.CAMERA_LOST, warnings=faults))
    page.goto(f"{table.url}/?lang=it#key={table.access.key}")
    page.get_by_role("button", name="Tavolo").click()
    expect(page.locator("#advice li").filter(has_text=re.compile("Al Pi non è|Le linee inq|error 7"))).to_have_count(3)


def test_saving_keeps_what_was_typed_and_shows_no_password(switch_on):
    table = switch_on(SET_UP)
    typed = "source = rtsp://admin:hunter2@camera.test/live\n# by the window\ncamera height: 1,45m\nrecord = yes\n"
    table.origin.path.write_text(typed)
    shown = table.referee("GET", "/device/settings")
    assert b"hunter2" not in shown.data and [each["name"] for each in shown.json] == [*SAVED_KEYS]
    before = table.origin.read_again()
    for values, error in [
        ({"source": "/etc/passwd"}, "file_source"),
        ({"table_number": "2"}, "fixed_setting"),
        ({"source": "rtsp://other.test/..."}, "bad_setting"),
        ({"fps": "30"}, "invalid"),
        ({"home": "red", "away": "#f00"}, "bad_setting"),
        ({"record": "", "home_name": 'A "B" \\ #1 é'}, None),
    ]:
        assert (table.referee("PATCH", "/device/settings", {"values": values}).json or {}).get("error") == error
    assert table.origin.read_again() == replace(before, record=False, home_name='A "B" \\ #1 é')
    assert (table.origin.path.with_suffix(".previous.toml").read_text(), table.restarts) == (typed, [1])


@pytest.mark.parametrize("name", SAVED_KEYS)
def test_a_bad_value_is_explained_in_each_language(tmp_path, name):
    with pytest.raises(DeviceRefusal) as refused:
        save_settings(SettingsOrigin(tmp_path / "settings.toml", {}), {name: "ftp://" + "?" * 70})
    for language, words in refused.value.words.items():
        messages = CATALOGUE.messages[language]
        assert words.endswith(tuple(messages[key] for key in messages if key.startswith("settings.expected.")))


def test_the_downloads_hold_no_secret_and_nothing_interrupts_a_running_clock(switch_on):
    table = switch_on(SET_UP)
    files = {}
    for name in ("bundle", "backup"):
        with zipfile.ZipFile(io.BytesIO(table.referee("GET", f"/device/{name}").data)) as packed:
            files |= {name: packed.read(name) for name in packed.namelist()}
    assert b"imx708" in files["report.txt"] and {"picture.jpg", "log.sqlite"} <= {*files}
    assert not re.search(f"{table.access.key}|1234 ?5678|on the card".encode(), b"".join(files.values()))

    table.sample = None
    assert table.referee("GET", "/device/checks").json["checks"][0]["state"] == "bad"
    assert table.referee("POST", "/device/refocus").json["error"] == "no_focus"
    match = table.referee("POST", "/matches", {"tap": "m" * 16}).json["id"]
    assert table.referee("POST", f"/matches/{match}/decisions", {"tap": "s" * 16, "type": "start_period"}).status == 200
    changes = [("PATCH", "settings", {"values": {}}), ("PUT", "network", {"number": 2, "country": "IT"})]
    for method, path, body in [*changes, ("POST", "refocus", None), ("POST", "pin", None)]:
        assert table.referee(method, f"/device/{path}", body).json["error"] == "in_play"


def test_serve_starts_again_on_its_port_with_new_settings_and_a_new_pin(launch):
    served = launch("serve", "--pair", "--half-minutes", "10", "--source", "pi", "--wait")
    table, old = Client(served.port), Access(served.home).key

    def restart(method, path, body=None):
        run = table.ask("GET", "/device").json["run"]
        answer = table.ask(method, path, body, Authorization=f"Bearer {old}")
        wait_for(lambda: served.stdout.readline().startswith("Referee "))
        assert table.ask("GET", "/device").json["run"] != run
        return answer

    match = table.state()["id"]
    restart("PATCH", "/device/settings", {"values": {"language": "it"}})
    assert (table.ask("GET", "/table").json["language"], table.state()["id"]) == ("it", match)
    players = Access(served.home / "library").key
    new = restart("POST", "/device/pin").json["key"]
    assert Access(served.home / "library").key != players
    assert [table.ask("GET", "/device", Authorization=f"Bearer {key}").json["referee"] for key in (old, new)] == [
        False,
        True,
    ]


def test_the_catalogue_has_every_word_and_no_other():
    keys = {*CATALOGUE.messages["en"]}
    scripts = "".join(path.read_text("utf-8") for path in PAGES.glob("*.js"))
    used = {*re.findall(r"\bmessages\.([\w.]*\w)", scripts)} | {"refusals", "bootFile", "settings.expected"}
    card = " ".join(re.findall(r"\b(?:label|hint|translations)\((.*?)\)", (PAGES / "card.html").read_text("utf-8")))
    used |= {f"card.{key}" for key in re.findall(r'"(\w+)"', card)}
    within = {(key, name) for key in keys for name in used if f"{key}.".startswith(f"{name}.")}
    assert ({key for key, _ in within}, {name for _, name in within}) == (keys, used)
    for group, names in (("refusals", HTTP_STATUS), ("settings.keys", SAVED_KEYS)):
        assert {key for key in keys if key.startswith(f"{group}.")} == {f"{group}.{name}" for name in names}
