"""Every setting as the Device page shows it, and the saving of those that the referee changes."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from rules.values.pitch import End
from service.device.refusals import DeviceRefusal
from service.device.schemas import SettingView
from service.failures import WrongUsage, cause
from service.settings import Settings
from service.settings.editing import SAVED_KEYS, InvalidSetting, SameColours, SettingsOrigin, save_changes
from service.settings.file import AUTO, load, value_of
from service.settings.keys import Key
from service.settings.parsers import plain
from service.settings.writing import as_typed
from service.table.declines import Declined
from service.wording.catalogue import LANGUAGES

CHOICES = {"language": [*LANGUAGES], "mains_hz": ["50", "60"], "home_end": [end.name.lower() for end in End]}


def setting_views(origin: SettingsOrigin | None, running: Settings) -> list[SettingView]:
    """With no `origin`, nothing is kept and so nothing can be changed."""
    try:
        saved = load({}, origin.path)[0] if origin and origin.path.exists() else Settings()
    except WrongUsage as error:
        raise DeviceRefusal("bad_settings_file", detail=str(error)) from None
    views: list[SettingView] = []
    for name, key in SAVED_KEYS.items():
        fixed = not origin or name in origin.flags
        value, default = _text(running if fixed else saved, key), _text(Settings(), key)
        views.append(
            {
                "name": name,
                "section": key.section or "",
                "value": value if fixed or value != default else "",
                "default": default,
                "choices": _choices(key),
                "fixed": fixed,
            }
        )
    return views


def save_settings(origin: SettingsOrigin | None, changes: Mapping[str, str]) -> None:
    for name, text in changes.items():
        if name not in SAVED_KEYS:
            raise Declined("invalid", f"values: {name!a} is not a setting")
        if not origin or name in origin.flags:
            raise DeviceRefusal("fixed_setting", name)
        if name == "source" and _names_a_file(text):  # or a tablet could have any of the machine's pictures shown
            raise DeviceRefusal("file_source")
        if name == "source" and text.strip().endswith(("/...", "/\N{HORIZONTAL ELLIPSIS}")):
            raise DeviceRefusal("bad_setting", name, "wholeAddress")  # saving it would lose the hidden password
    try:
        if origin:
            save_changes(origin.path, {name: text.encode(errors="replace").decode() for name, text in changes.items()})
    except InvalidSetting as error:
        raise DeviceRefusal("bad_setting", error.name, _expected(error)) from None
    except WrongUsage as error:
        raise DeviceRefusal("bad_settings_file", detail=str(error)) from None
    except OSError as error:
        raise DeviceRefusal("not_written", detail=cause(error)) from None


def _expected(error: InvalidSetting) -> str:
    """Return the key of the message that says what the setting takes."""
    if isinstance(error, SameColours):
        return "otherColour"
    return "choice" if _choices(SAVED_KEYS[error.name]) else error.name.replace("away", "home")


def _names_a_file(text: str) -> bool:
    try:
        return plain(text) not in ("", AUTO) and isinstance(SAVED_KEYS["source"].read(text.strip()), Path)
    except ValueError:  # saving it gives the cause
        return False
    except RuntimeError:  # a path in the home of a user who does not exist
        return True


def _text(settings: Settings, key: Key) -> str:
    value = value_of(settings, key)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(as_typed(value))


def _choices(key: Key) -> list[str]:
    default = value_of(Settings(), key)
    if isinstance(default, Enum):
        return [member.name.lower() for member in type(default)]
    return ["yes", "no"] if isinstance(default, bool) else CHOICES.get(key.name, [])
