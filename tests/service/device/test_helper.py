"""The privileged helper: who may claim a table, and how it stays reachable."""

import socket

import pytest

from service.device.helper.controller import CLAIM_S, UNFINISHED_S
from service.device.helper.installation import install
from service.device.helper.wifi import IDLE_HOTSPOT_S, LOST_WAIT_S
from service.device.protocol import ActionRequest, ConfigureRequest, HelperReply, TableIdentity, WifiLogin
from tests.service.device.fake_pi import HALL, HALL_PASSWORD, FakePi

JOINED = "infrastructure", HALL, HALL_PASSWORD


def configure(pi, action="claim", number=3, country="IT", password=HALL_PASSWORD):
    wifi = None if password is None else WifiLogin(name=HALL, password=password)
    identity = TableIdentity(number=number, country=country, wifi=wifi)
    return pi.controller.handle(ConfigureRequest(action=action, identity=identity)).refusal


def act(pi, action):
    return pi.controller.handle(ActionRequest(action=action)).refusal


def own_hotspot(pi, number=3):
    return "ap", f"flickref-{number}", pi.host.read("etc/flickref/hotspot-password")


@pytest.fixture
def claimed(pi):
    pi.routers[HALL] = HALL_PASSWORD
    configure(pi.power_on())
    return pi.power_on().wait(30)


def test_an_image_holds_no_secret_and_two_cards_share_none(pi, tmp_path):
    assert {path.name: path.read_text() for path in pi.root.glob("etc/flickref/*")} == {"unclaimed": "\n"}
    cards = [each.power_on().wait(3) for each in (pi, FakePi(tmp_path / "other"))]
    for name in ("hotspot-password", "unclaimed"):
        assert len({card.host.read(f"etc/flickref/{name}") for card in cards} - {""}) == 2
    assert pi.wifi == ("ap", f"flickref-setup-{pi.host.read('etc/flickref/unclaimed')}", "flickref")
    assert pi.name == "flickref-setup"
    assert "address1=10.41.0.1/24" in pi.host.read(
        "etc/NetworkManager/system-connections/flickref-hotspot.nmconnection"
    )


def test_the_offer_ends_on_time_even_if_the_helper_restarts_and_returns_at_power_on(pi):
    assert pi.power_on().wait(CLAIM_S - 30).restart_helper().wait(3).wifi
    assert (pi.wait(60).wifi, pi.status.claimable, configure(pi)) == (None, False, "too_late")
    assert pi.power_on().wait(3).wifi and configure(pi) is None


def test_the_set_up_hotspot_never_leads_into_a_cabled_network(pi):
    assert pi.power_on().wait(3).wifi
    pi.cable = True
    assert (pi.wait(3).wifi, configure(pi, password=None), pi.wait(60).wifi) == (None, None, None)
    act(pi, "apply")
    assert pi.wait(6).wifi == own_hotspot(pi)


def test_only_the_first_claim_counts_and_nothing_else_is_done_before_it(pi):
    pi.power_on()
    assert {configure(pi, "configure"), *(act(pi, action) for action in ("apply", "reboot", "poweroff"))} == {
        "unclaimed"
    }
    assert [configure(pi, country="XX"), configure(pi), configure(pi, number=4)] == ["bad_country", None, "claimed"]
    assert (configure(pi.power_on(), number=4), pi.status.identity.number) == ("claimed", 3)


@pytest.mark.parametrize("finished", [True, False])
def test_the_set_up_hotspot_stays_until_the_organiser_has_the_card(pi, finished):
    pi.routers[HALL], pi.clients = HALL_PASSWORD, 1
    assert pi.power_on().wait(6).status.wifi.nearby == (HALL,)
    configure(pi)
    assert pi.wait(CLAIM_S + UNFINISHED_S).wifi[1].startswith("flickref-setup-") and pi.status.pending
    if finished:
        act(pi, "apply")
    else:
        pi.clients = 0
    assert (pi.wait(9).wifi, pi.name, pi.status.pending, pi.status.wifi.network) == (JOINED, "flickref-3", False, HALL)
    assert {"iw reg set IT", "systemctl --no-block try-restart flickref.service"} <= {*pi.commands}
    assert pi.host.read("etc/NetworkManager/dnsmasq-shared.d/flickref.conf") == "address=/flickref-3.local/10.42.0.1"


def test_no_password_is_on_a_command_line_or_in_a_file_that_others_can_read(claimed):
    for secret in ("$ecret", own_hotspot(claimed)[2]):
        assert not [command for command in claimed.commands if secret in command]
        holders = [path for path in claimed.root.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
        assert [path.stat().st_mode & 0o777 for path in holders] == [0o600, 0o600]


def test_a_router_that_restarts_is_rejoined_with_no_hotspot_between(claimed):
    routers, claimed.routers = claimed.routers, {}
    assert {claimed.wait(3).wifi for _ in range(8)} == {None} and claimed.now < 1030 + LOST_WAIT_S
    claimed.routers = routers
    assert claimed.wait(30).wifi == JOINED


def test_a_lost_wifi_brings_the_hotspot_and_is_rejoined_once_nobody_is_on_it(claimed):
    routers, claimed.routers = claimed.routers, {}
    assert claimed.wait(LOST_WAIT_S + 30).wifi == own_hotspot(claimed)
    claimed.routers, claimed.clients = routers, 1
    assert {claimed.wait(60).wifi for _ in range(10)} == {own_hotspot(claimed)}
    claimed.clients = 0
    assert claimed.wait(IDLE_HOTSPOT_S + 6).wifi == JOINED


def test_a_wrong_password_leaves_the_table_on_its_hotspot_and_says_so(claimed):
    configure(claimed, "configure", password="not the one")
    assert (claimed.wait(40).wifi, claimed.status.wifi.join_failed) == (own_hotspot(claimed), True)
    configure(claimed, "configure")
    assert (claimed.wait(9).wifi, claimed.status.wifi.join_failed) == (JOINED, False)
    configure(claimed, "configure", number=7, password=None)
    assert (claimed.wait(9).wifi, claimed.name) == (own_hotspot(claimed, 7), "flickref-7")


def test_the_installer_does_not_cut_the_wifi_that_it_is_run_over(claimed):
    install(claimed.host, {"TABLE": "", "COUNTRY": "", "WIFI_CHANGE": "forgotten"})
    assert claimed.restart_helper().wait(300).wifi == JOINED
    assert claimed.power_on().wait(3).wifi == own_hotspot(claimed)


def test_with_no_radio_nothing_is_started(pi):
    pi.has_radio = False
    configure(pi.power_on())
    assert pi.wait(UNFINISHED_S + 60).status.wifi.mode == "absent"
    assert not [command for command in pi.commands if " up " in command or command.startswith("iw")]


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"reboot",
        b'{"action": "halt"}',
        b'{"action": "reboot", "command": "id"}',
        b'{"action": "configure", "identity": {"number": 0, "country": "IT", "wifi": null}}',
        b'{"action": "configure", "identity": {"number": 4, "country": "IT", "wifi": {"name": "a\\n[ipv4]"}}}',
    ],
)
def test_a_malformed_request_changes_nothing(claimed, line):
    with claimed.listening() as path, socket.socket(socket.AF_UNIX) as link:
        link.connect(path)
        link.sendall(line + b"\n")
        assert HelperReply.model_validate_json(link.recv(999)).refusal == "helper_failed"
    assert claimed.wait(6).status.identity.number == 3
    assert "systemctl --no-block reboot" not in claimed.commands
