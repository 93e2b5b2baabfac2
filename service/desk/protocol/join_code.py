"""The one code that joins a table: the desk's address, its port and a PIN, in 16 letters and digits."""

from __future__ import annotations

import re
from ipaddress import IPv4Address
from typing import NamedTuple

from service.settings.parsers import plain

LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's: none is easily taken for another
MISREAD = str.maketrans("oil", "011")
PIN_BITS, PORT_BITS = 27, 16
CHECK_MODULUS = 31  # a prime, so that a typing mistake is refused before any address is contacted
LENGTH = 16


class Invitation(NamedTuple):
    address: str
    port: int
    pin: str


def encode_invitation(invitation: Invitation) -> str:
    number = (int(IPv4Address(invitation.address)) << PORT_BITS | invitation.port) << PIN_BITS | int(invitation.pin)
    digits = [number >> 5 * place & 31 for place in reversed(range(LENGTH - 1))]
    text = "".join(LETTERS[digit] for digit in [*digits, _check_digit(digits)]).upper()
    return "-".join(re.findall("....", text))


def decode_invitation(code: str) -> Invitation | None:
    """Return what a typed code holds, or None if it is mistyped."""
    text = re.sub(r"[\W_]", "", plain(code)).translate(MISREAD)
    if len(text) != LENGTH or set(text) - set(LETTERS):
        return None
    *digits, check = map(LETTERS.index, text)
    if check != _check_digit(digits):
        return None
    number = sum(digit << 5 * place for place, digit in enumerate(reversed(digits)))
    number, pin = divmod(number, 1 << PIN_BITS)
    address, port = divmod(number, 1 << PORT_BITS)
    return Invitation(str(IPv4Address(address)), port, f"{pin:08}")


def _check_digit(digits: list[int]) -> int:
    return sum(digit * weight for weight, digit in enumerate(digits, 2)) % CHECK_MODULUS
