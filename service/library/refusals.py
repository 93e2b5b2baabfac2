"""What the library refuses, with the HTTP status and the message in every language."""

from __future__ import annotations

from pathlib import Path

from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).with_name("pages"))
HTTP_STATUS = {
    "bad_name": 422,
    "empty": 422,
    "not_a_photo": 415,
    "not_a_video": 415,
    "photo_too_large": 413,
    "video_too_large": 413,
    "no_room": 507,
    "disk_full": 507,
    "too_many_uploads": 429,
    "wrong_offset": 409,
    "gone": 404,
    "not_ready": 409,
    "bad_time": 422,
    "no_scorer": 422,
    "damaged_results": 409,
    "cannot_write": 507,
    # These are the outcomes of jobs.
    "unreadable": 422,
    "no_pitch": 422,
    "crashed": 500,
}


class LibraryRefusal(Exception):
    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(reason)
        self.reason, self.status = reason, HTTP_STATUS[reason]
        self.words = CATALOGUE.translations(f"refusals.{reason}", **values)
