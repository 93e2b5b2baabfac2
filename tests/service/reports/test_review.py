"""What a review does to the score, the statistics, the coach's views, the spreadsheet and the highlights."""

import csv
from dataclasses import replace

import pytest

from rules.match import OFFENCES
from rules.values.calls import Kind, Query, Restart
from rules.values.judgement import Doubt, Judgement, Limit, Verdict
from rules.values.pitch import End
from rules.values.position import Outline
from service.failures import Unreadable
from service.reports.coaching import team_play
from service.reports.highlights import highlighted
from service.reports.match_page import match_page
from service.reports.match_record import Half, StoredShot
from service.reports.page_files import PageFiles
from service.reports.report_files import write_reviewed_files
from service.reports.review import Correction, MatchFacts, Review, TeamMark, read_review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.spreadsheets import PositionCsvWriter, write_calls
from service.reports.statistics import Outcome, PossessionPeriod, PossessionSample
from service.reports.statistics_table import TimeWindow, statistics, windows
from service.reports.teams import colour_word
from service.reports.words import Words
from service.settings import Settings
from service.sources.stretches import UnjudgedReason
from service.storage.result_folder import ResultFolder, write_table
from tests.rules.positions import away, ball, home, judged
from tests.service.reports.matches import AWAY, BLUE, HOME, MATCH, RED, busy_match, made, record_of, reviewed, shifted

REDS, BLUES = TeamMark(team=HOME, colour=RED), TeamMark(team=AWAY, colour=BLUE)
WHOLE = TimeWindow(0)


def review_of(*changes, calls=MATCH):
    review = Review()
    for change in changes:
        review.correct(Correction(**change), record_of(calls))
    return Review.model_validate_json(review.model_dump_json())


def figures(match, window=WHOLE):
    return {row.name: (row.home, row.away) for row in statistics(match, window)}


def rows(match, tmp_path):
    write_calls(tmp_path / "calls.csv", match, Settings())
    with (tmp_path / "calls.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_what_is_open_in_a_score():
    assert reviewed(MATCH, warm_up_until=70).title.endswith("1-1, two to review")
    maybe = made(550, Kind.OUT, AWAY, Query.GOAL_MOUTH)
    assert reviewed([maybe]).candidates[0].team is HOME
    assert reviewed([maybe]).title.endswith("0-0, one to review")
    assert reviewed([maybe, made(550, Kind.GOAL, HOME)]).title.endswith("1-0")


def test_every_file_follows_the_review(tmp_path):
    review = review_of(
        {"kind": "goal", "t": 60, "ruling": "no_goal"},
        {"kind": "goal", "t": 60, "note": "=Hand"},
        {"kind": "no_goal", "t": 300, "ruling": "goal", "scorer": REDS},
        {"kind": "out", "t": 550, "ruling": "reversed"},
        {"kind": "goal", "t": 580, "added": True, "ruling": "goal", "scorer": BLUES},
    )
    match = reviewed(MATCH, review)
    assert match.title == "Home v Away: 2-2, one to review"
    assert figures(match).items() >= {"shots": ("2", "3"), "corners": ("0", "0")}.items()
    assert [each.t for each in highlighted(match)] == [200, 300, 400, 500, 580]
    shown = [
        tuple(row[name] for name in ("kind", "verdict", "team", "in_score", "review")) for row in rows(match, tmp_path)
    ]
    assert [shown[n] for n in (0, 3, 5, 6, 7)] == [
        ("goal", "no", "home", "dismissed", "no_goal"),
        ("goal", "yes", "home", "counted", "goal"),
        ("goal", "close", "away", "open", ""),
        ("out", "yes", "away", "", "reversed"),
        ("goal", "yes", "away", "counted", "added"),
    ]
    assert (rows(match, tmp_path)[0]["note"], rows(match, tmp_path)[6]["restart"]) == ("'=Hand", "goal_flick")


def test_a_review_outlasts_a_run_that_moves_the_calls_and_exchanges_the_teams():
    review = review_of(
        {"kind": "goal", "t": 60, "ruling": "no_goal"},
        {"kind": "goal", "t": 500, "ruling": "goal", "scorer": BLUES},
        {"kind": "out", "t": 550, "note": "Off the post"},
    )
    again = [replace(each, call=replace(each.call, team=each.call.team.opponent)) for each in shifted(MATCH[:5])]
    match = reviewed(again, review, seen_colours={HOME: (0, 0, 255), AWAY: (255, 0, 0)})
    assert match.goals == {HOME: 2, AWAY: 1}  # the blues keep the goal that this run no longer calls
    assert "Off the post" in match_page(match, PageFiles({}))


def test_swapped_teams_stay_right_when_a_later_run_has_them_right():
    review = Review(facts=MatchFacts(home=BLUES, names={HOME: "Rovers"}))
    match = reviewed(MATCH, review, possession=[PossessionPeriod(HOME, 0, 30), PossessionPeriod(AWAY, 30, 40)])
    assert (match.title, match.record.colours[HOME]) == ("Rovers v Away: 1-2, one to review", BLUE)
    assert (figures(match)["possession"], figures(match)["corners"]) == (("25%", "75%"), ("0", "1"))
    assert match.calls[2].now.text == "Goal for Rovers"
    assert not reviewed(MATCH, review, seen_colours={HOME: BLUE, AWAY: RED}).swapped


def test_taking_a_ruling_back_leaves_no_correction():
    assert (
        review_of({"kind": "goal", "t": 60, "ruling": "no_goal"}, {"kind": "goal", "t": 60.1, "ruling": None})
        == Review()
    )


@pytest.mark.parametrize(
    ("shot", "words", "scorers"),
    [
        (Judgement(Verdict.YES, 40, 1, Limit.SHOOTING_LINE), "Goal for Home, or an own goal", [AWAY, HOME]),
        (Judgement(Verdict.NO, -19, 1, Limit.SHOOTING_LINE), "the shot was not regular", [AWAY]),
    ],
)
def test_an_own_goal_under_guessed_ends_is_open_everywhere(shot, words, scorers, tmp_path):
    match = reviewed([made(9, Kind.GOAL, AWAY, rule="7.3.1", shot=shot)], doubted=True)
    [row], [shown] = rows(match, tmp_path), highlighted(match)
    assert (row["verdict"], words in row["text"], shown.now.call.query) == ("close", True, Query.ENDS)
    assert [each.call.team for each in match.readings(shown.stored) if each.ruling == "goal"] == scorers


@pytest.mark.parametrize("x", [-611, 611])
def test_a_ruling_that_an_own_goal_was_a_shot_turns_the_coach_s_maps_towards_that_goal(x):
    calls = [made(9, Kind.GOAL, AWAY, rule="7.3.1", x=x)]
    review = review_of({"kind": "goal", "t": 9, "ruling": "goal", "scorer": {"team": "home"}}, calls=calls)
    match = reviewed(calls, review, doubted=True, halves=[Half(0, End.LEFT)], ball=[PossessionSample(8, HOME, x, 0)])
    assert team_play(match, HOME, WHOLE).heat == {(11, 4): 1.0}


def test_each_half_has_its_own_figures_and_a_reader_can_say_when_it_starts():
    saved = [StoredShot(t, HOME, Outline(400, 0, 11), End.RIGHT, Outcome.SAVED) for t in (10, 450)]
    match = reviewed(MATCH, shots=saved)
    assert [figures(match, half)["shots"] for half in windows(match)] == [("5", "2"), ("3", "1"), ("2", "1")]
    match = reviewed(MATCH, Review(facts=MatchFacts(half_time_s=100)))
    assert [figures(match, half)["goals"] for half in windows(match)] == [("2", "1"), ("1", "0"), ("1", "1")]


def test_a_coach_sees_each_team_attack_to_the_right():
    calls = [
        *(made(t, Kind.TOUCH, HOME, x=100 * t) for t in (1, 2)),
        made(2.5, Kind.TOUCH, AWAY),  # a deflection
        made(3, Kind.TOUCH, HOME, x=300),
        made(4, Kind.POSSESSION, AWAY, x=350, y=100),
        made(400, Kind.POSSESSION, HOME, x=-200, y=50),
        *(made(t, Kind.TOUCH, HOME, x=-400) for t in (401, 402)),
        made(403, Kind.GOAL, HOME, x=-611, restart=Restart.KICK_OFF),
    ]
    ball = [
        PossessionSample(1, HOME, 550, 350),
        PossessionSample(401, HOME, -550, -350),
        PossessionSample(2, HOME, -10, 0),
    ]
    play = team_play(reviewed(calls, ball=ball), HOME, WHOLE)
    assert (play.won, play.lost, play.heat) == ([(200, -50)], [(350, 100)], {(11, 7): 1.0, (5, 4): 0.5})
    assert [(len(chain.places), chain.ending) for chain in play.chains] == [(3, "lost"), (2, "goal")]

    review = review_of({"kind": "possession", "t": 4, "ruling": "overruled"}, calls=calls)
    match = reviewed(calls, review, possession=[PossessionPeriod(HOME, 0, 4.2), PossessionPeriod(AWAY, 4.2, 9)])
    assert (team_play(match, HOME, WHOLE).lost, figures(match)["possession"]) == ([], ("100%", "0%"))


@pytest.mark.parametrize("language", ["en", "it"])
def test_every_clause_doubt_and_reason_has_words(language):
    words = Words(language)
    assert [rule for rule in (*OFFENCES, "7.1.1", "14.1.2", "15.1.1") if not words.clause(rule)] == []
    assert all(words.measurement(Judgement.unseen(doubt)) for doubt in Doubt)
    assert all(words(f"unjudged.reasons.{reason}") for reason in UnjudgedReason)
    assert words.clause("7.1.1") != words.clause("7.1.2")


@pytest.mark.parametrize(
    ("language", "phrases"),
    [("en", ("Second half", ", saved", "Won: ")), ("it", ("Secondo tempo", ", parato", "Conquistate: "))],
)
def test_the_library_s_page_has_the_coach_s_views_and_names_no_option(language, phrases):
    page = match_page(ReviewedMatch(busy_match(6), Review(), Words(language)), PageFiles({}, "/api"))
    assert [phrase for phrase in phrases if phrase not in page] == []
    assert ("--pitch" in page, ' style="' in page) == (False, False)


def test_colours_are_named_as_an_onlooker_would():
    seen = {(120, 25, 30): "red", (110, 160, 215): "blue", (190, 195, 185): "white", (30, 35, 30): "black"}
    assert {colour: colour_word(colour) for colour in seen} == seen


def test_a_damaged_review_is_named(tmp_path):
    (tmp_path / "review.json").write_text("{")
    with pytest.raises(Unreadable, match="is damaged"):
        read_review(tmp_path)


def test_an_added_goal_that_a_new_run_finds_counts_once():
    added = {"kind": "goal", "t": 61.5, "added": True, "ruling": "goal", "scorer": REDS}
    review = review_of(added, {"kind": "goal", "t": 61.5, "added": True, "note": "Chip"}, calls=[])
    match = reviewed(MATCH[:1], review)
    assert (match.title, [each.note for each in match.calls]) == ("Home v Away: 1-0", ["Chip"])
    assert " data-added>" not in match_page(match, PageFiles({}))
    assert reviewed([], review).title == "Home v Away: 1-0"
    review.correct(Correction(kind="goal", t=60, ruling="no_goal"), record_of(MATCH[:1]))
    assert reviewed(MATCH[:1], review).title == "Home v Away: 0-0"
    # A reader who saw the camera's goal, and added one beside it, meant another.
    assert reviewed(MATCH[:1], review_of(added)).title == "Home v Away: 2-0"


def test_an_accepted_goal_can_be_removed_after_its_call_has_gone():
    review = review_of({"kind": "no_goal", "t": 300, "ruling": "goal", "scorer": REDS})
    [card] = reviewed([], review).calls
    review.correct(Correction(kind=card.stored.call.kind, t=card.t, ruling=None), record_of([]))
    assert reviewed([], review).title == "Home v Away: 0-0"


@pytest.mark.parametrize("comma", [False, True])
def test_positions_follow_a_swap_of_the_teams_unless_they_were_edited(comma, tmp_path):
    def follow(marked):
        write_reviewed_files(files, reviewed(MATCH, Review(facts=MatchFacts(home=marked))), {})
        return path.read_bytes()

    files, path = ResultFolder(tmp_path), tmp_path / "positions.csv"
    write_table(tmp_path / "table.json", {"format": 1})
    sheet = PositionCsvWriter(tmp_path / "draft", Settings(decimal_comma=comma))
    pieces = ball(100), home(450), away(420)
    sheet.take(0.5, judged(*pieces))
    sheet.take(1.5, judged(*pieces[:2]))
    sheet.close()
    original = files.put(tmp_path / "draft", path.name).read_bytes()
    swapped = follow(BLUES)
    assert follow(BLUES) == swapped
    table = csv.DictReader(swapped.decode("utf-8-sig").splitlines(), delimiter=";" if comma else ",")
    assert [(row["team"], row["x_mm"]) for row in table] == [
        ("away", "450"),
        ("home", "420"),
        ("", "100"),
        ("away", "450"),  # its verdicts change when the defender goes
        ("home", ""),
    ]
    assert follow(REDS) == original
    path.write_bytes(edited := original + b"mine")
    assert follow(BLUES) == edited
