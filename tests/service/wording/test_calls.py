"""The sentences for calls and faults."""

import pytest

from rules.values.placings import Fault, Flaw
from rules.values.position import Team
from service.wording.calls import call_text, fault_text
from tests.rules.test_flicks import flicks, start


@pytest.mark.parametrize(
    ("move", "english", "italian"),
    [
        (
            flicks(4),
            "Fourth flick against home: free-flick to away",
            "Quarto colpo contro casa: punizione indiretta per ospiti",
        ),
        (start(400).play(1).cross(611, 0, True), "Goal for home", "Gol per casa"),
        (
            flicks(1).play(11),
            "Contact on a block-flick against away? Check who has possession",
            "Marcamento difensivo scorretto contro ospiti? Verifica chi ha il possesso",
        ),
    ],
)
def test_a_call_is_one_sentence(move, english, italian):
    assert (call_text(move.calls()[-1]), call_text(move.calls()[-1], "it")) == (english, italian)


def test_names_stay_text():
    names = {Team.HOME: "{taker} & <b>", Team.AWAY: "Zoë"}
    assert call_text(flicks(4).calls()[0], names=names) == "Fourth flick against {taker} & <b>: free-flick to Zoë"
    assert fault_text(Fault("4.2.4", Flaw.ON_CENTRE_LINE, Team.HOME, 7), names=names).startswith(
        "Figure 7 ({taker} & <b>)"
    )


def test_a_team_with_no_name_is_home_or_away_in_the_readers_language():
    sentence = call_text(flicks(4).calls()[0], "it", {Team.HOME: "Zoë", Team.AWAY: None})
    assert sentence == "Quarto colpo contro Zoë: punizione indiretta per ospiti"
