"""Joins a desk over HTTP, and keeps the result in desk.json."""

from __future__ import annotations

import json
import secrets
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Literal

from service.desk.protocol.join_code import Invitation
from service.desk.protocol.messages import LARGEST_PAYLOAD, MOST_TABLES, Id, JoinReply, WireModel, device_of, user
from service.desk.protocol.mqtt_client import Account, log
from service.desk.refusals import Refusal
from service.failures import cause
from service.storage.file_store import write_whole
from service.table.declines import Declined

FILE = "desk.json"
TIMEOUT_S = 4.0


class Registration(WireModel):
    """A table's number and account at one desk."""

    welcome: JoinReply
    address: str  # of the desk
    port: int
    earlier: list[Id]  # matches played before it joined, which are not this desk's concern

    @property
    def account(self) -> Account:
        given = self.welcome
        return Account(given.broker or self.address, given.broker_port, user(given.number), given.password)


class Membership(WireModel):
    """The contents of desk.json. `secret` identifies the table to any desk."""

    format: Literal[1] = 1
    secret: Id
    seat: Registration | None = None
    left: Registration | None = None  # the last one, after leaving

    @property
    def device(self) -> str:
        return device_of(self.secret)

    def save(self, folder: Path) -> None:
        try:
            write_whole(folder / FILE, self.model_dump_json().encode())
        except OSError:
            raise Declined("disk_full") from None


def load(folder: Path) -> Membership:
    """Read desk.json, or start afresh. A table needs no desk, so a damaged file does not stop it."""
    try:
        return Membership.model_validate_json((folder / FILE).read_bytes())
    except FileNotFoundError:
        pass
    except (OSError, ValueError) as error:
        why = cause(error) if isinstance(error, OSError) else "it is damaged, or from a later flickref"
        log.warning("Cannot use %s: %s. Join the desk again.", folder / FILE, why)
    return Membership(secret=secrets.token_hex(16))


def request_join(invitation: Invitation, secret: str, number: int | None, usual: int) -> JoinReply:
    """Ask the desk for `number`, or else for `usual` or the first that is free."""
    body = json.dumps({"pin": invitation.pin, "secret": secret, "number": number, "usual": usual})
    connection = HTTPConnection(invitation.address, invitation.port, timeout=TIMEOUT_S)
    try:
        connection.request("POST", "/api/v1/tables", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read(LARGEST_PAYLOAD)
        if response.status == 200:
            return JoinReply.model_validate_json(answer)
        raise {
            "wrong_pin": Refusal("old_code"),
            "too_many_tries": Declined("too_many_tries"),
            "number_taken": Refusal("number_taken", number),
            "hall_full": Refusal("hall_full", MOST_TABLES),
        }[json.loads(answer)["error"]]
    except (OSError, HTTPException, ValueError, KeyError, TypeError):
        raise Refusal("no_desk", f"{invitation.address}:{invitation.port}") from None
    finally:
        connection.close()
