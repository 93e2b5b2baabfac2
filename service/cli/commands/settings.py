from __future__ import annotations

import sys

from service.cli.options import with_settings
from service.settings import Settings
from service.settings.folders import settings_file
from service.system.terminal import print_note


@with_settings
def settings(settings: Settings) -> None:
    """Check the settings file, and print what is in force in the same form."""
    from service.settings.writing import as_toml

    print_note(f"The usual settings file is {settings_file()}")
    sys.stdout.buffer.write(as_toml(settings).encode())  # TOML is UTF-8, whatever the terminal is
