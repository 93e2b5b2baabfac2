"""The routes by which a browser claims a new table.

Anyone in range can decode the set-up hotspot's radio, since its password is public. So the form and the card cross it
in NaCl boxes, between a key that the browser keeps and one that lasts only while this server runs. No cookie is set.
"""

from __future__ import annotations

import json
import threading
from contextlib import suppress
from typing import TypeVar

from fastapi import APIRouter
from fastapi.exceptions import RequestValidationError
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey
from pydantic import ValidationError

from service.device.card import card_page
from service.device.helper_client import HelperClient
from service.device.installed_routes import nearby_networks, network_view, table_identity
from service.device.protocol import ActionRequest, ConfigureRequest, DeviceStatus
from service.device.refusals import DeviceRefusal
from service.device.schemas import (
    ClaimedTable,
    DeviceClaimForm,
    EncryptedAnswer,
    EncryptedForm,
    FinishClaimForm,
    SetUpOffer,
)
from service.device.settings_form import save_settings
from service.failures import cause
from service.settings import parsers
from service.settings.editing import SettingsOrigin
from service.storage.file_store import write_whole
from service.table.session import TableSession
from service.web.access import Access
from service.web.forms import Form

CLAIMANT = "claimant-key"  # the public key of the browser that last claimed. It is a file, to outlast a restart

SomeForm = TypeVar("SomeForm", bound=Form)


def claim_routes(
    session: TableSession, access: Access, origin: SettingsOrigin | None, helper: HelperClient
) -> APIRouter:
    routes, claiming = APIRouter(prefix="/claim"), threading.Lock()
    own_key, claimant_file = PrivateKey.generate(), session.folder / CLAIMANT

    def claimant(status: DeviceStatus) -> str | None:
        return claimant_file.read_text() if status.pending and claimant_file.exists() else None

    def box_with(public_key: str) -> Box:
        return Box(own_key, PublicKey(bytes.fromhex(public_key)))

    def decrypt(message: EncryptedForm, kind: type[SomeForm]) -> SomeForm:
        try:
            return kind.model_validate_json(box_with(message.sender).decrypt(bytes.fromhex(message.box)))
        except CryptoError:
            raise DeviceRefusal("not_decrypted") from None
        except ValidationError as error:  # a refusal is not encrypted, so it must not repeat what was sent
            faults = error.errors(include_input=False)
            raise RequestValidationError([each | {"loc": ("body", *each["loc"])} for each in faults]) from None

    @routes.get("")
    def claim_answer() -> EncryptedAnswer:
        """The table's public key. From a claim until its finish, also the card, which only the claimant can decrypt."""
        status, box = helper.status(), None
        if receiver := claimant(status):
            box = box_with(receiver).encrypt(json.dumps(_claimed_table(status, access)).encode()).hex()
        return {"sender": bytes(own_key.public_key).hex(), "box": box}

    @routes.post("", status_code=204)
    def claim(message: EncryptedForm) -> None:
        """Claim an unclaimed table. Only the first caller can, and only soon after power-on. A repeat counts once."""
        form = decrypt(message, DeviceClaimForm)
        try:
            language = parsers.language(form.language)
        except ValueError:
            raise DeviceRefusal("bad_setting", "language", "choice") from None
        with claiming:
            if not (status := helper.status()).claimed:
                identity = table_identity(form, status)
                try:  # first, or the table could be claimed with nobody able to read its card
                    write_whole(claimant_file, message.sender.encode())
                except OSError as error:
                    raise DeviceRefusal("not_written", detail=cause(error)) from error
                status = helper.ask(ConfigureRequest(action="claim", identity=identity))
            elif claimant(status) != message.sender:
                raise DeviceRefusal("claimed")
            session.set_table_number(status.identity.number)
            with suppress(DeviceRefusal):  # the table is claimed now, so the caller must get its card
                save_settings(origin, {"language": language})

    @routes.patch("", status_code=204)
    def finish(message: EncryptedForm) -> None:
        """Finish a claim: take the table's name, and join the hall's Wi-Fi or else start the table's own."""
        decrypt(message, FinishClaimForm)
        if claimant(helper.status()) != message.sender:
            raise DeviceRefusal("claimed")
        helper.ask(ActionRequest(action="apply"))

    return routes


def set_up_offer(status: DeviceStatus) -> SetUpOffer:
    identity = status.identity
    return {
        "open": status.claimable,
        "number": identity.number,
        "country": identity.country,
        "wifi_name": identity.wifi.name if identity.wifi else "",
        "nearby": nearby_networks(status),
        "countries": [*status.countries],
        "boot_file_error": status.boot_file_error,
    }


def _claimed_table(status: DeviceStatus, access: Access) -> ClaimedTable:
    return {
        "pin": access.pin,
        "key": access.key,
        "network": network_view(status),
        "card": card_page(status.identity, status.hotspot, access, standalone=False),
        "card_file": card_page(status.identity, status.hotspot, access, standalone=True),
    }
