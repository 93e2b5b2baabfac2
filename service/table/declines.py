"""The error for a request that was not carried out, with its HTTP status and its message in every language."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rules.values.refusals import Reason
from service.table.schemas import VoidedView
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
    "would_void": 409,
    "after_full_time": 409,
    "red_card": 409,
    "log_unreadable": 507,
}
NAME_FIELDS = ("home", "away", "competition", "round", "referee")


class Declined(Exception):
    """`reason` is a key of `HTTP_STATUS` or a refusal of the rules.

    `detail` is for programmers: in English, as "field: cause". `words` are for people, and never name a field.
    """

    detail = ""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail
        if isinstance(reason, Reason):
            self.status, self.words = 409, RULES_CATALOGUE.translations(f"refusals.{reason}")
            return
        field = detail.partition(":")[0].rpartition(".")[2]
        self.status, self.words = HTTP_STATUS[reason], {}
        for language, messages in CATALOGUE.messages.items():
            cause = messages.get(
                f"invalidFields.{'name' if field in NAME_FIELDS else field}", messages["notUnderstood"]
            )
            self.words[language] = messages[f"refusals.{reason}"].format(detail=cause)


class Unconfirmed(Declined):
    """The request is carried out only if it is sent again with `confirm`, which stands for just this question."""

    def __init__(self, reason: str, voids: Sequence[VoidedView] = ()) -> None:
        super().__init__(reason)
        self.voids = [*voids]
        self.confirm = "-".join([reason, *(str(each["index"]) for each in voids)])
