"""The requests that the service may make of the privileged helper, and its replies. Each is one line of JSON."""

from __future__ import annotations

import re
import unicodedata
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from service.settings.parsers import TABLE_NUMBER

SOCKET_VARIABLE = "FLICKREF_HELPER"  # names the helper's socket. Only an installed table has one
LONGEST_LINE = 16_384  # bytes
HOTSPOT_ADDRESS = "10.42.0.1"
# Not the same address, or a browser that is paired with another table would send that key over the set-up hotspot.
SET_UP_ADDRESS = "10.41.0.1"
UNCLAIMED_NAME = "flickref-setup"


def _is_one_line(text: str) -> bool:
    return all(unicodedata.category(letter) not in ("Cc", "Cs") for letter in text)


def wifi_name(text: str) -> str:
    if not (_is_one_line(text) and 0 < len(text.encode()) <= 32):
        raise ValueError("a network's name is one line of at most 32 bytes")
    return text


def wifi_password(text: str) -> str:
    """Check a WPA passphrase, or a key of 64 hexadecimal digits. An open network's is empty."""
    if text and not (_is_one_line(text) and (8 <= len(text.encode()) <= 63 or re.fullmatch("[0-9a-fA-F]{64}", text))):
        raise ValueError("a Wi-Fi password has 8 to 63 characters")
    return text


TableNumber = Annotated[int, Field(ge=TABLE_NUMBER[0], le=TABLE_NUMBER[1])]
CountryCode = Annotated[str, Field(pattern="^[A-Z]{2}$")]


class DeviceRecord(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class WifiLogin(DeviceRecord):
    name: Annotated[str, AfterValidator(wifi_name)]
    password: Annotated[str, AfterValidator(wifi_password)] = Field("", repr=False)


class TableIdentity(DeviceRecord):
    """What an organiser chooses for a table. With no `wifi`, the table relies on its own hotspot."""

    number: TableNumber
    country: CountryCode | None
    wifi: WifiLogin | None


class WifiMode(StrEnum):
    ABSENT = "absent"  # there is no radio, or NetworkManager does not answer
    SEARCHING = "searching"
    JOINED = "joined"
    HOTSPOT = "hotspot"


class WifiStatus(DeviceRecord):
    mode: WifiMode = WifiMode.ABSENT
    network: str | None = None
    nearby: tuple[str, ...] = ()  # as last scanned, the strongest first
    join_failed: bool = False  # at the last try


class DeviceStatus(DeviceRecord):
    """All that the helper knows. It holds passwords, so it never goes to a browser as it is."""

    identity: TableIdentity
    claimed: bool
    claimable: bool  # unclaimed, and still within the time after power-on
    pending: bool  # claimed, but the name and the Wi-Fi have yet to change
    hotspot: WifiLogin
    wifi: WifiStatus
    countries: tuple[str, ...]
    boot_file_error: dict[str, str] | None  # by language


class ConfigureRequest(DeviceRecord):
    """`claim` is for an unclaimed table and waits for `apply`. `configure` is for a claimed one, and acts at once."""

    action: Literal["claim", "configure"]
    identity: TableIdentity


class ActionRequest(DeviceRecord):
    action: Literal["status", "apply", "reboot", "poweroff"]


HelperRequest = ConfigureRequest | ActionRequest
HELPER_REQUEST: TypeAdapter[HelperRequest] = TypeAdapter(Annotated[HelperRequest, Field(discriminator="action")])
HelperRefusal = Literal["claimed", "unclaimed", "too_late", "bad_country", "helper_failed"]


class HelperReply(DeviceRecord):
    """Has the status after the request, or else why it was refused."""

    status: DeviceStatus | None = None
    refusal: HelperRefusal | None = None


def host_name(number: int) -> str:
    """Return a table's name on a network, which is also its hotspot's."""
    return f"flickref-{number}"
