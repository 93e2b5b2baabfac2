"""Makes the support bundle. It holds only the files named here, so no PIN, key, password or player's name."""

from __future__ import annotations

import io
import platform
import re
import subprocess
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata

from service.settings import Settings
from service.settings.writing import as_toml

FORMAT = 1
JOURNAL = ["journalctl", "--unit", "flickref*", "--lines", "400", "--no-pager", "--no-hostname", "--quiet"]
SECRETS = (  # none should be in a journal, but a traceback may quote anything
    (r"([a-z]+://)(?:\S*@)?([^\s/@?#]*)\S*", r"\1\2"),
    (r"[^\s'\"]+:[^\s'\"]+@", ""),
    (r"(?i)\b(pin|key|password|psk|token|bearer)\b\W.*", r"\1 ..."),
)


def bundle_bytes(report: Sequence[str], settings: Settings, jpeg: bytes | None) -> bytes:
    unnamed = Settings()
    packages = sorted({f"{each.name}=={each.version}" for each in metadata.distributions()}, key=str.lower)
    texts = {
        "report.txt": redact("\n".join(report)),
        "system.txt": "\n".join([f"format {FORMAT}", platform.platform(), platform.python_version(), *packages]),
        "settings.toml": as_toml(replace(settings, home_name=unnamed.home_name, away_name=unnamed.away_name)),
        "journal.txt": redact(_journal()),
    }
    files = {name: text.encode(errors="replace") + b"\n" for name, text in texts.items()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as bundle:
        for name, data in (files | ({"picture.jpg": jpeg} if jpeg else {})).items():
            bundle.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def redact(text: str) -> str:
    """Remove passwords, keys and the paths of URLs from a text."""
    for secret, left in SECRETS:
        text = re.sub(secret, left, text)
    return text


def _journal() -> str:
    try:
        return subprocess.run(JOURNAL, capture_output=True, text=True, errors="replace", timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
