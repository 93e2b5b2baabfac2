"""Decides who is the referee. A table has one secret key, which is in its QR code and is given for its PIN."""

from __future__ import annotations

import hashlib
import hmac
import json
import secrets
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import Response

from service.failures import Failure, cause
from service.storage.file_store import write_whole
from service.table.declines import Declined

FORMAT = 1
PIN_DIGITS = 8
PAIRED_S = 365 * 86_400
WINDOW_S = 60.0
TRIES_EACH, TRIES_ALL = 5, 30  # wrong ones in a window. A day of guessing has one chance in 2,000


class Access:
    """The PIN and the key, kept in access.json, and the rate limit on wrong PINs."""

    def __init__(self, folder: Path, renew: bool = False, clock: Callable[[], float] = time.monotonic) -> None:
        path, self._clock = folder / "access.json", clock
        self._wrong: deque[tuple[float, str]] = deque()
        try:
            if renew or not path.exists():
                pin = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
                write_whole(path, json.dumps({"format": FORMAT, "pin": pin, "key": secrets.token_urlsafe(16)}).encode())
            saved = json.loads(path.read_bytes())
            self.pin: str = saved["pin"]
            self.key: str = saved["key"]
            if saved["format"] != FORMAT or not (self.pin.isdigit() and len(self.key.encode("ascii")) >= 16):
                raise ValueError("it is damaged, or from a later flickref")
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise Failure(f"cannot use the PIN in {path}: {cause(error)}. --new-pin makes another") from error
        # Browsers share cookies between ports, and two tables may share a machine.
        self.cookie = "flickref-" + hashlib.sha256(self.key.encode()).hexdigest()[:8]

    @property
    def spaced_pin(self) -> str:
        return f"{self.pin[:4]} {self.pin[4:]}"

    def knows(self, connection: HTTPConnection) -> bool:
        """Return whether a request carries the key, as a bearer token or a cookie."""
        bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
        return _same(bearer, self.key) or _same(connection.cookies.get(self.cookie, ""), self.key)

    def pair(self, code: str, client: str) -> None:
        """Check a PIN or a key. The key is too long to guess, so it has no rate limit to lock the referee out."""
        if _same(code, self.key):
            return
        now, wrong = self._clock(), self._wrong
        while wrong and now - wrong[0][0] > WINDOW_S:
            wrong.popleft()
        if len(wrong) >= TRIES_ALL or sum(who == client for _, who in wrong) >= TRIES_EACH:
            raise Declined("too_many_tries")
        if not _same("".join(code.replace("-", " ").split()), self.pin):
            wrong.append((now, client))
            raise Declined("wrong_pin")

    def remember(self, response: Response) -> None:
        """Set the cookie that keeps a browser paired."""
        response.set_cookie(self.cookie, self.key, PAIRED_S, httponly=True, samesite="strict")


def require_referee(access: Access | None, connection: HTTPConnection) -> None:
    """Decline a caller who is not paired. With no `access`, every caller is the referee."""
    if access and not access.knows(connection):
        raise Declined("not_paired")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
