from __future__ import annotations

from service.cli.options import with_settings
from service.cli.terminal import remark, say
from service.settings import Settings
from service.settings.folders import settings_file


@with_settings
def settings(settings: Settings) -> None:
    """Check the settings file, and print what is in force in the same form."""
    from service.settings.writing import as_toml

    remark(f"The usual settings file is {settings_file()}")
    for line in as_toml(settings).splitlines():
        say(line)
