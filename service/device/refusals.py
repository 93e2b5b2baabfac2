"""The error for a request of the Device page that was not carried out."""

from __future__ import annotations

from service.device.wording import CATALOGUE
from service.table.declines import Declined

HTTP_STATUS = {
    "claimed": 409,
    "unclaimed": 409,
    "too_late": 409,
    "not_decrypted": 409,
    "bad_country": 422,
    "bad_wifi_name": 422,
    "bad_wifi_password": 422,
    "bad_setting": 422,
    "fixed_setting": 409,
    "file_source": 422,
    "bad_settings_file": 409,
    "not_written": 507,
    "helper_failed": 503,
    "no_focus": 409,
    "in_play": 409,
}


class DeviceRefusal(Declined):
    """`reason` is a key of `HTTP_STATUS`. `setting` names the one at fault.

    `detail` is the cause: a message's key under settings.expected, or else the system's own words.
    """

    def __init__(self, reason: str, setting: str = "", detail: str = "") -> None:
        Exception.__init__(self, reason)
        self.reason, self.status = reason, HTTP_STATUS[reason]
        self.words = {
            language: messages[f"refusals.{reason}"].format(
                setting=messages.get(f"settings.keys.{setting}", setting),
                detail=messages.get(f"settings.expected.{detail}", detail),
            )
            for language, messages in CATALOGUE.messages.items()
        }
