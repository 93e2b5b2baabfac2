"""Files as people really have them give the same calls as a clean one."""

import pytest

from tests.service.attack import GOAL_S, OPTIONS
from tests.service.films import calls
from tests.service.forms import FORMS

COSTLY = ("hevc.mp4", "hdr.mov", "slow.mp4", "browser.webm", "4k.mp4")


def gist(made):
    return [(call["kind"], call["verdict"], call["team"]) for call in made]


def test_the_clean_file_gives_the_scripted_calls(attack):
    made = calls(attack.results)
    assert [(kind, verdict) for kind, verdict, _ in gist(made) if kind != "touch"] == [
        ("shootable", "yes"),
        ("goal", "yes"),
    ]
    assert (made[-1]["team"], made[-1]["t"]) == ("home", pytest.approx(GOAL_S, abs=0.05))


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in COSTLY)) for name in FORMS])
def test_each_form_gives_the_same_calls(flickref, attack, tmp_path, name):
    more = FORMS[name](tmp_path / name)
    run = flickref("analyze", name, *OPTIONS, *more, "--no-report", "--out", "out")
    assert run.status == 0, run.err
    assert "cut off" not in run.err
    assert "damaged" not in run.err
    made, meant = calls("out"), calls(attack.results)
    assert gist(made) == gist(meant)
    assert [call["t"] for call in made] == pytest.approx([call["t"] for call in meant], abs=0.1)
