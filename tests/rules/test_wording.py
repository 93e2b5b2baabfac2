"""Every language says everything."""

import pytest

from rules.match import OFFENCES
from rules.values.calls import Card, Kind, Period, Query, Restart, Sanction
from rules.values.placings import Fault, Flaw
from rules.values.position import Team
from rules.values.refusals import Reason
from rules.wording import fault_words, words
from rules.wording.english import ENGLISH
from rules.wording.italian import ITALIAN
from tests.rules.test_flicks import flicks, start

OF_OFFENCES = {Kind.OFFSIDE, Kind.FLICK_LIMIT, Kind.FOUL, Kind.BACK, Kind.KEEPER, Kind.OFFENCE}


@pytest.mark.parametrize("book", [ENGLISH, ITALIAN], ids=["en", "it"])
def test_nothing_is_left_out(book):
    tables = (
        book.restarts,
        book.periods,
        book.cards,
        book.queries,
        book.sanctions,
        book.flaws,
        book.reasons,
        book.offences,
    )
    assert [*map(set, tables)] == [*map(set, (Restart, Period, Card, Query, Sanction, Flaw, Reason, OFFENCES))]
    assert set(book.sure) == set(Kind) - OF_OFFENCES
    assert (book.by_clause.keys(), book.referred.keys()) == (ENGLISH.by_clause.keys(), ENGLISH.referred.keys())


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
    assert (words(move.calls()[-1]), words(move.calls()[-1], "it")) == (english, italian)


def test_names_stay_text():
    names = {Team.HOME: "{taker} & <b>", Team.AWAY: "Zoë"}
    assert words(flicks(4).calls()[0], names=names) == "Fourth flick against {taker} & <b>: free-flick to Zoë"
    assert fault_words(Fault("4.2.4", Flaw.ON_CENTRE_LINE, Team.HOME, 7), names=names).startswith(
        "Figure 7 ({taker} & <b>)"
    )


def test_an_unknown_language_is_named():
    with pytest.raises(ValueError, match="one of en, it, not 'fr'"):
        words(flicks(4).calls()[0], "fr")
