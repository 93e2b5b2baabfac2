"""Where the user's settings and data are kept. FLICKREF_HOME puts both in one folder."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def settings_file() -> Path:
    return (_home() or platformdirs.user_config_path("flickref", appauthor=False)) / "settings.toml"


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path("flickref", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("FLICKREF_HOME")
    return Path(home).expanduser() if home else None
