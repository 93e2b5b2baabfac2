"""The error for a request that was not carried out, with its HTTP status and its message in every language."""

from __future__ import annotations

from pathlib import Path

from rules.values.refusals import Reason
from service.wording.calls import RULES_CATALOGUE
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).parent)
HTTP_STATUS = {
    "invalid": 422,
    "not_found": 404,
    "other_match": 409,
    "no_picture": 409,
    "no_piece": 409,
    "no_spot": 409,
    "no_replay": 404,
    "disk_full": 507,
    "still_recording": 409,
    "not_paired": 401,
    "wrong_pin": 403,
    "too_many_tries": 429,
    "wrong_origin": 403,
    "wrong_host": 421,
    "too_large": 413,
}


class Declined(Exception):
    """`reason` is a key of `HTTP_STATUS` or a refusal of the rules. `detail` is in English, as "field: cause"."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        if isinstance(reason, Reason):
            self.status, self.words = 409, RULES_CATALOGUE.translations(f"refusals.{reason}")
            return
        self.status, self.words = HTTP_STATUS[reason], {}
        field = detail.partition(":")[0]
        for language, messages in CATALOGUE.messages.items():
            # The parsers explain in English only, so a field that people type has a message to stand in for theirs.
            cause = messages.get(f"invalidFields.{field}", "{detail}").format(detail=detail)
            self.words[language] = messages[f"refusals.{reason}"].format(detail=cause)
