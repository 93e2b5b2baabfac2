"""What a table does at each power-on, before its service starts: its secrets, the boot partition's files, its name."""

from __future__ import annotations

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from service.device.backup import LOG, restore_backup
from service.device.helper.boot_file import (
    MOST_BYTES,
    NEW_PIN,
    NO_WIFI,
    BootFile,
    blank_form,
    parse_boot_file,
    with_error,
)
from service.device.helper.configuration import DeviceConfiguration
from service.device.helper.controller import BOOT_FILE_ERROR, announce_name
from service.device.helper.host import CommandFailed, HostSystem, replace_file
from service.device.helper.network_files import write_network_files
from service.device.helper.radio import WifiRadio
from service.device.pins import renew_pins
from service.device.protocol import TableIdentity, WifiLogin
from service.device.wording import CardFileError
from service.failures import Failure, cause
from service.settings.editing import save_changes
from service.wording.catalogue import LANGUAGES

BOOT_PARTITION = "boot/firmware"
BOOT_FILE = f"{BOOT_PARTITION}/flickref.txt"
# Windows hides a name's ending and adds another, TextEdit saves rich text, and a copy gets a number.
BOOT_FILES = re.compile(r"flickref(?!-backup).*\.(txt|rtf|docx?|odt)", re.IGNORECASE)
# Safari unpacks a download, which leaves the log itself or a folder.
BACKUPS = re.compile(r"flickref-backup.*|log([ -].*)?\.sqlite(\.zip)?", re.IGNORECASE)
DATA = "var/lib/flickref"

logger = logging.getLogger(__name__)


def boot(host: HostSystem) -> None:
    configuration = DeviceConfiguration(host)
    configuration.make_secrets()
    errors = []
    for step in (_take_boot_file, _take_backup):
        try:
            step(host, configuration)
        except (ValueError, OSError, Failure) as error:  # the table must start all the same, and its page says why
            errors.append(_worded(error))
            logger.error("%s", errors[-1])
    words = {language: ". ".join(error.words[language] for error in errors) for language in LANGUAGES}
    host.write(BOOT_FILE_ERROR, json.dumps(words if errors else None))
    write_network_files(host, configuration)
    with suppress(CommandFailed):  # if NetworkManager is not running, it reads them as it starts
        WifiRadio(host).load_profiles()
    # This runs after cloud-init, since Imager's user-data outranks any file of ours, and may have set another name.
    announce_name(host, configuration.name)


@contextmanager
def as_service_user(host: HostSystem) -> Iterator[Path]:
    """Give the service's data folder, with only its owner's rights, so that no link in it can misdirect root."""
    folder, user, group = host.root / DATA, os.geteuid(), os.getegid()
    os.setegid(folder.stat().st_gid)
    os.seteuid(folder.stat().st_uid)
    try:
        yield folder
    finally:
        os.seteuid(user)
        os.setegid(group)


def _worded(error: Exception) -> CardFileError:
    return error if isinstance(error, CardFileError) else CardFileError("failed", detail=cause(error))


def _on_card(host: HostSystem, names: re.Pattern[str]) -> list[Path]:
    return sorted(path for path in (host.root / BOOT_PARTITION).glob("*") if names.fullmatch(path.name))


def _take_boot_file(host: HostSystem, configuration: DeviceConfiguration) -> None:
    """Apply the file and empty it, so that its passwords do not stay there. One with a mistake changes nothing."""
    filled = {}
    for path in _on_card(host, BOOT_FILES):
        with _reporting_in(path) as data:
            if (asked := parse_boot_file(data, host.countries())) != BootFile():
                filled[path] = asked
    for path, asked in filled.items():
        with _reporting_in(path):
            if len(filled) > 1:
                raise CardFileError("severalFiles", names=", ".join(each.name for each in filled))
            _apply(asked, host, configuration)
            replace_file(path, blank_form("applied"), 0o644)


@contextmanager
def _reporting_in(path: Path) -> Iterator[bytes]:
    """Give a file's bytes, and add to the file the cause of any error, for an organiser who cannot reach the page."""
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    try:
        yield data
    except (ValueError, Failure) as failure:
        error = _worded(failure)
        with suppress(ValueError):
            if len(data) <= MOST_BYTES and (marked := with_error(data, error)) != data:
                replace_file(path, marked, 0o644)
        raise error.at("file", name=path.name) from None


def _apply(asked: BootFile, host: HostSystem, configuration: DeviceConfiguration) -> None:
    before = configuration.identity
    wifi = before.wifi
    if asked.wifi:
        kept = wifi.password if wifi and wifi.name == asked.wifi else ""
        wifi = None if asked.wifi == NO_WIFI else WifiLogin(name=asked.wifi, password=asked.wifi_password or kept)
    identity = TableIdentity(number=asked.table or before.number, country=asked.country or before.country, wifi=wifi)
    claims = asked.pin not in (None, NEW_PIN)
    if claims and not configuration.claimed:
        if not identity.country:
            raise CardFileError("needsCountry")
        if not (wifi or asked.hotspot_password):
            raise CardFileError("needsWifi")
    with as_service_user(host) as folder:
        if asked.language:
            save_changes(folder / "settings.toml", {"language": asked.language})
        if asked.pin:
            renew_pins(folder, asked.pin if claims else None)
    configuration.save(identity, numbered=claims or asked.table is not None)
    if asked.hotspot_password or asked.pin == NEW_PIN:  # a lost card has the hotspot's password on it too
        configuration.set_hotspot_password(asked.hotspot_password)
    if claims:
        configuration.claim()
    elif asked.pin:
        configuration.unclaim()
    if asked.hotspot_password and not configuration.claimed:
        configuration.make_set_up_private()


def _take_backup(host: HostSystem, configuration: DeviceConfiguration) -> None:
    """Restore a backup that has been copied to the boot partition, and rename it so that this happens once."""
    found = _on_card(host, BACKUPS)
    if len(found) > 1:
        raise CardFileError("severalBackups", number=len(found))
    for path in found:
        with (path / LOG if path.is_dir() else path).open("rb") as file, as_service_user(host) as folder:
            try:
                restore_backup(file, folder)
            except CardFileError as error:
                raise error.at("file", name=path.name) from None
        os.sync()  # first, or a power cut could leave the backup marked as restored and the log unwritten
        path.replace(path.with_name(f"restored-{path.name}"))
        os.sync()
