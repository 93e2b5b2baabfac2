"""Replaces a table's PINs. The server takes them up when it next starts."""

from __future__ import annotations

import json
import secrets
from pathlib import Path

from service.storage.file_store import write_whole
from service.web import access

PLAYERS = "library/access.json"  # the referee's PIN reveals this one, so it must go too. The library makes another


def renew_pins(folder: Path, pin: str | None = None) -> access.Access:
    """Unpair every device, and return the referee's new key and PIN, which is random unless given."""
    (folder / PLAYERS).unlink(missing_ok=True)
    if pin:
        record = {"format": access.FORMAT, "pin": pin, "key": secrets.token_urlsafe(16)}
        write_whole(folder / "access.json", json.dumps(record).encode())
    return access.Access(folder, renew=not pin)
