"""Every catalogue is whole in every language, and agrees with the code that uses it."""

import re
from fnmatch import fnmatch
from string import Formatter

import pytest

from rules.calciotto.board import Player
from rules.calciotto.cards import CardKind, Pack
from rules.calciotto.effects import Circumstance
from rules.calciotto.paths import Shift
from rules.calciotto.refusals import IllegalMoveReason
from rules.calciotto.restarts import BoardRestartKind
from rules.match import OFFENCES
from rules.match.flow.answers import Answer
from rules.match.team.signals import Whistle
from rules.match.team.tie import DecidedBy, TieStage
from rules.values import stored
from rules.values.calls import Card, Kind, Period, Query, Restart, Sanction
from rules.values.events import Countdown, Decision
from rules.values.judgement import Doubt, Limit, Verdict
from rules.values.placings import Flaw
from rules.values.position import Role, Team
from rules.values.refusals import Reason
from rules.values.terms import Draw, Mode, Scope
from service.capture.messages import CapturePhase, Shed
from service.capture.picture_quality import LIMITS
from service.desk.refusals import REASONS
from service.table.declines import HTTP_STATUS
from service.wording.catalogue import LANGUAGES, Catalogue
from tests.paths import ROOT

SERVICE = ROOT / "service"
FOLDERS = sorted(path.parent.relative_to(SERVICE).as_posix() for path in SERVICE.rglob("locales"))
PLURAL_FORM = re.compile(r"\.(zero|one|two|few|many|other)$")
# These placeholders hold English text from the program, so a translation may leave them out.
ENGLISH_DETAILS = {
    "invalidFields.*": "detail",
    "calibrationWarnings.irregular": "list",
    "calibrationWarnings.noPitch": "reason",
}
OFFENCE_KINDS = {Kind.OFFSIDE, Kind.FLICK_LIMIT, Kind.FOUL, Kind.BACK, Kind.KEEPER, Kind.OFFENCE}
SILENT_KINDS = {Kind.TOUCH, Kind.START, Kind.CARD, Kind.FORFEIT}

# For each catalogue, the groups that have exactly one message for each value in the code.
GROUPS = {
    "wording": {
        "calls": {*Kind} - OFFENCE_KINDS,  # an offence is named by its clause
        "cards": Card,
        "flaws": Flaw,
        "offences": OFFENCES,
        "periods": Period,
        "queries": Query,
        "refusals": Reason,
        "restarts": Restart,
        "sanctions": Sanction,
        "teams": Team,
    },
    "table": {"refusals": HTTP_STATUS},
    "web/pages": {
        "advice": [*LIMITS, "moved"],
        "against": [
            f"{limit}.{sign}"
            for limit in {*Limit, "distance"} - {Limit.CENTRE_LINE, Limit.GOAL_FRAME}  # these two show no margin
            for sign in ("positive", "negative")
        ],
        "answers": Verdict,
        "callKinds": {*Kind} - SILENT_KINDS,
        "callStatuses": [*Answer, "waiting", "withdrawn"],
        "cards": Card,
        "countdowns": Countdown,
        "decisions": [*(name for name, kind in stored.TYPES.items() if issubclass(kind, Decision)), "undo", "correct"],
        "device.shed": Shed,
        "draws": Draw,
        "hidden": Doubt,
        "modes": Mode,
        "periods": Period,
        "phases": CapturePhase,
        "restarts": Restart,
        "roles": {*Role} - {Role.FIELD},
        "scopes": Scope,
        "teams": Team,
    },
    "desk/pages": {
        "decidedBy": DecidedBy,
        "refusals": REASONS,
        "signals": Whistle,
        "stages": TieStage,
        "teamDraws": Draw,
    },
    "calciotto/pages": {
        "cards": [f"{card}.{part}" for card in CardKind for part in ("name", "effect")],
        "circumstances": Circumstance,
        "draw": Pack,
        "refusals": IllegalMoveReason,
        "restarts": BoardRestartKind,
        "restartSteps": BoardRestartKind,
        "shifts": Shift,
        "sides": Player,
    },
}

# For each catalogue of a page: its variable in the scripts, the apps that use it, and the keys that Python uses.
USES = {
    "web/pages": ("messages", ["web", "desk"], {"needsJavaScript", "needsNewerBrowser"}),
    "desk/pages": ("deskMessages", ["desk"], {"refusals", "fileWarnings", "losses"}),
    "calciotto/pages": ("messages", ["calciotto"], {"refusals", "notSaved"}),
}


def placeholders(folder, language="en"):
    """Return each message's placeholders by its key. The plural forms of a message count as one message."""
    messages, found = Catalogue(SERVICE / folder).messages[language], {}
    for key, text in messages.items():
        names = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
        names -= {name for pattern, name in ENGLISH_DETAILS.items() if fnmatch(key, pattern)}
        message = PLURAL_FORM.sub("", key)
        if message != key:
            assert f"{message}.other" in messages
            names.add("count")  # it chooses the form, even where it is not shown
        assert found.setdefault(message, names) == names, key
    return found


def scripts(*apps):
    return "".join(path.read_text("utf-8") for app in apps for path in (SERVICE / app / "pages").rglob("*.js"))


def is_within(key, group):
    return f"{key}.".startswith(f"{group}.")


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_language_has_the_same_keys_and_placeholders(folder):
    assert {path.stem for path in (SERVICE / folder / "locales").iterdir()} == {*LANGUAGES}
    for language in LANGUAGES:
        assert placeholders(folder, language) == placeholders(folder), language


@pytest.mark.parametrize(("folder", "group"), [(folder, group) for folder in GROUPS for group in GROUPS[folder]])
def test_every_value_in_the_code_has_a_message(folder, group):
    keys = {key for key in placeholders(folder) if is_within(key, group)}
    assert keys == {f"{group}.{value}" for value in GROUPS[folder][group]}


def test_each_refusal_of_the_desk_is_given_the_values_that_its_message_names():
    found = placeholders("desk/pages")
    assert {reason: found[f"refusals.{reason}"] for reason in REASONS} == {
        reason: {*names} for reason, (_, names) in REASONS.items()
    }


@pytest.mark.parametrize("folder", USES)
def test_the_scripts_use_every_key_and_no_other(folder):
    """A script that names a whole group counts as using all of its keys."""
    variable, apps, used_by_python = USES[folder]
    used = {*re.findall(rf"(?<![\w/])(?<!\w\.){variable}\.([\w.]*\w)", scripts(*apps))} | used_by_python
    keys = placeholders(folder)
    assert [name for name in used if not any(is_within(key, name) for key in keys)] == []
    assert [key for key in keys if not any(is_within(key, name) for name in used)] == []


@pytest.mark.parametrize("folder", USES)
def test_the_scripts_format_every_message_that_has_placeholders(folder):
    variable, apps, _ = USES[folder]
    keys = placeholders(folder)
    unformatted = re.findall(rf"(?<![\w./])(?<!format\(){variable}\.([\w.]*\w)", scripts(*apps))
    chosen_by_condition = re.findall(r"format\([\w.]+ \? \w+\.(\w+) : \w+\.(\w+),", scripts(*apps))
    assert {key for key in unformatted if keys.get(key)} <= {key for pair in chosen_by_condition for key in pair}


def test_every_call_that_is_spoken_has_a_tone_and_a_clip_in_every_language():
    kinds = GROUPS["web/pages"]["callKinds"]
    assert [kind for kind in kinds if not re.search(rf'\n  {kind}: \["', scripts("web"))] == []
    clips = {path.name for path in (SERVICE / "web/pages/voice").iterdir()}
    assert clips == {f"{language}-{kind}.mp3" for language in LANGUAGES for kind in kinds}
