"""The bodies of the Device page's requests and answers."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from service.capture.messages import FocusState
from service.device.protocol import CountryCode, TableNumber, WifiMode
from service.storage.schemas import Translations
from service.web.forms import Form


class NetworkForm(Form):
    number: TableNumber
    country: CountryCode | None
    wifi_name: str = Field("", max_length=200, description="Blank for none: the table then uses its own hotspot.")
    wifi_password: str | None = Field(None, max_length=200, description="Null keeps the one saved for this network.")


class DeviceClaimForm(NetworkForm):
    language: str = Field(max_length=20)


class FinishClaimForm(Form):
    finish: Literal[True]


class EncryptedForm(Form):
    sender: str = Field(pattern="^[0-9a-f]{64}$", description="The browser's X25519 public key.")
    box: str = Field(pattern="^([0-9a-f]{2})+$", max_length=8000, description="A nonce, then a NaCl box of the form.")


class EncryptedAnswer(TypedDict):
    """`sender` is the table's X25519 public key. `box` is a nonce and then a NaCl box. Both are in hexadecimal."""

    sender: str
    box: str | None


class SettingsForm(Form):
    values: dict[str, Annotated[str, Field(max_length=1000)]] = Field(description="By name. Blank is the default.")


class PowerForm(Form):
    action: Literal["reboot", "poweroff"]


class SetUpOffer(TypedDict):
    """What anyone may know of a table that is waiting to be claimed."""

    open: bool  # false once the time after power-on has passed
    number: int
    country: str | None
    wifi_name: str
    nearby: list[str]
    countries: list[str]
    boot_file_error: Translations | None


class DeviceView(TypedDict):
    """`run` changes each time the server starts. `offer` is null unless the table is unclaimed.

    `pending` is true from a claim until its name and Wi-Fi are applied.
    """

    number: int
    language: str
    referee: bool
    installed: bool  # as a service with the helper, so that the network and the power can be changed
    has_pin: bool
    run: str
    offer: SetUpOffer | None
    pending: bool


class NetworkView(TypedDict):
    number: int
    country: str | None
    wifi_name: str
    host: str
    hotspot_name: str
    hotspot_password: str
    mode: WifiMode
    network: str | None
    join_failed: bool
    nearby: list[str]
    countries: list[str]
    boot_file_error: Translations | None


class ClaimedTable(TypedDict):
    """What the claimant is given. `card` is HTML to show, and `card_file` the same with its styles in it."""

    pin: str
    key: str
    network: NetworkView
    card: str
    card_file: str


class SettingView(TypedDict):
    """`value` is as saved, and blank for the default. A `fixed` one is set by a flag, which outranks the file."""

    name: str
    section: str
    value: str
    default: str
    choices: list[str]
    fixed: bool


class CheckView(TypedDict):
    check: str
    name: Translations
    state: Literal["good", "poor", "bad", "unknown"]
    summary: Translations
    remedy: Translations | None


class ChecksView(TypedDict):
    """`picture` is a data address. `focus` is null if the camera has no focus motor."""

    checks: list[CheckView]
    picture: str | None
    focus: FocusState | None
