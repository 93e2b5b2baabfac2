"""Who may change what."""

import re
import stat
from dataclasses import replace

import pytest
from fastapi import Request
from websockets.exceptions import ConnectionClosed, InvalidStatus

from service.cli import serving
from service.failures import Failure
from service.table.declines import Declined
from service.web.access import TRIES_ALL, TRIES_EACH, WINDOW_S, Access
from service.web.api import shared_address
from service.web.guard import LARGEST_BODY
from tests.service.web.table_bench import KITTED, heard


def test_anyone_may_watch_and_only_the_paired_may_change_anything(start):
    table = start(paired=True)
    paths = table.ask("GET", "/openapi.json").json["paths"]
    match = table.state()["id"]
    statuses = {
        (method, path[7:]): table.ask(
            method.upper(), path[7:].format(match=match, number=1, name="0001-a.mp4"), {}
        ).status
        for path in paths
        for method in paths[path]
    }
    assert {route for route, status in statuses.items() if status != 401} == {
        *(("get", path) for path in ("/table", "/state", "/offences", "/matches", "/matches/{match}")),
        *(("get", path) for path in ("/live", "/matches/{match}/calls", "/matches/{match}/decisions")),
        ("post", "/pair"),
    }
    with table.socket() as socket:
        assert heard(socket, "match")["id"] == match

    pin = table.access.pin
    paired = table.ask("POST", "/pair", {"code": f"{pin[:4]} {pin[4:]}"})
    cookie = paired.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    table = start(paired=True)  # pairing outlasts a restart
    for proof, status in (
        ({"Cookie": cookie.partition(";")[0]}, 200),
        ({"Authorization": f"Bearer {paired.json['key']}"}, 200),
        ({"Authorization": f"Bearer {pin}"}, 401),  # or it could be guessed with no limit
    ):
        assert table.ask("POST", "/matches", {"tap": "12345678"}, **proof).status == status


def test_wrong_pins_are_limited_for_each_device_and_for_all_but_the_qr_code_still_works(tmp_path):
    now = 0.0
    access = Access(tmp_path, clock=lambda: now)

    def answer(code, client):
        try:
            return access.pair(code, client)
        except Declined as declined:
            return declined.reason

    assert [answer("è", "a") for _ in range(TRIES_EACH)] == ["wrong_pin"] * TRIES_EACH
    assert (answer(access.pin, "a"), answer(access.pin, "b")) == ("too_many_tries", None)
    for client in range(TRIES_ALL):
        answer("", str(client))
    assert (answer(access.pin, "b"), answer(access.key, "a")) == ("too_many_tries", None)
    now += WINDOW_S + 1
    assert answer(access.pin, "a") is None


def test_a_claimed_address_earns_no_more_tries(start):
    table = start(paired=True)
    tries = [table.ask("POST", "/pair", {"code": "0"}, **{"X-Forwarded-For": f"127.0.0.{n}"}) for n in range(2, 9)]
    assert [each.status for each in tries] == [403] * TRIES_EACH + [429] * 2


def test_the_pin_is_made_once_kept_private_and_can_be_renewed(tmp_path):
    first, again, renewed = Access(tmp_path), Access(tmp_path), Access(tmp_path, renew=True)
    assert re.fullmatch(r"\d{8}", first.pin) and (first.pin, first.key) == (again.pin, again.key)
    assert first.key != renewed.key
    assert stat.S_IMODE((tmp_path / "access.json").stat().st_mode) == 0o600
    (tmp_path / "access.json").write_text('{"format": 1, "pin": "", "key": ""}')
    with pytest.raises(Failure, match="--new-pin"):
        Access(tmp_path)


@pytest.mark.parametrize(
    ("host", "needed"), [("127.0.0.1", False), ("::1", False), ("0.0.0.0", True), ("10.42.0.1", True)]
)
def test_pairing_is_asked_for_beyond_loopback(host, needed):
    assert serving.on_a_network(host) is needed


@pytest.mark.parametrize(
    ("host", "reached", "shared"),
    [
        ("pi.local:8000", "10.42.0.1", "10.42.0.1:8000"),
        ("pi.local:8000", "127.0.0.1", "pi.local:8000"),  # behind a proxy
        ("table1.example.org", "10.42.0.1", "table1.example.org"),
    ],
)
def test_codes_carry_an_address_that_any_device_can_use(host, reached, shared):
    scope = {"type": "http", "path": "/", "headers": [(b"host", host.encode())], "server": (reached, 8000)}
    assert shared_address(Request(scope)) == f"http://{shared}/"


def test_other_sites_and_other_names_are_refused(start):
    table = start(replace(KITTED, host_names="table1.example.org"))
    ours = ("localhost:8000", "10.42.0.1", "[::1]:80", "flickref-3.local", "raspberrypi", "TABLE1.example.org:81")
    others = ("example.org", "table.local.example.org", "127.0.0.1.example.org", "a@localhost", "")
    assert {host: table.ask("GET", "/table", Host=host).status for host in (*ours, *others)} == {
        **dict.fromkeys(ours, 200),
        **dict.fromkeys(others, 421),
    }
    for origin in ("http://elsewhere.test", "null", "http://127.0.0.1:1"):
        assert table.ask("POST", "/matches", {"tap": "12345678"}, Origin=origin).json["error"] == "wrong_origin"
        for route in ("live", "picture"):
            with pytest.raises(InvalidStatus, match="403"), table.socket(route=route, origin=origin):
                pass
    assert table.restarts == 0


def test_oversized_and_malformed_requests_are_refused(table):
    large = b" " * LARGEST_BODY + b"{}"
    assert table.ask("POST", "/matches", large).status == 413
    assert table.ask("POST", "/matches", iter([large[:9000], large[9000:]])).status == 413  # of no stated length
    for body in (
        b"{",
        b"[]",
        b"\xff",
        b"[" * 9000,
        {"tap": "12345678", "home": "a\0b"},
        {"tap": "12345678", "hom": ""},
    ):
        answer = table.ask("POST", "/matches", body)
        assert (answer.status in (400, 422), answer.json["error"]) == (True, "invalid")
    with table.socket() as socket, pytest.raises(ConnectionClosed, match="1009"):
        socket.send("x" * 2000)
        heard(socket, "no such topic")
