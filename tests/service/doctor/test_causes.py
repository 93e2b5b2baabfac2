"""A camera's errors on the Device page, in each language."""

from service.doctor.causes import PHRASES, camera_causes
from tests.paths import ROOT


def test_each_phrase_is_one_that_a_camera_gives():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "service/sources/cameras").glob("*.py"))
    assert PHRASES and not [phrase for phrase in PHRASES.values() if phrase not in code]


def test_known_causes_are_translated_and_any_other_is_quoted():
    assert camera_causes(["no camera found: no Pi camera is fitted; no USB camera is plugged in", "error {7}"]) == {
        "en": "No camera found: no Pi camera is fitted; no USB camera is plugged in. Error {7}.",
        "it": "Al Pi non è collegata nessuna telecamera. La webcam USB non è collegata. "
        "La telecamera segnala (in inglese): Error {7}.",
    }
