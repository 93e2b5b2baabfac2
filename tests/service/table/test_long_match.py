"""Keeping a match must not cost more with each goal."""

from contextlib import closing

from rules.values.events import AwardGoal, StartPeriod, Tick
from rules.values.facts import Roll
from rules.values.position import Outline, Position, Team
from rules.values.terms import Terms
from service.storage.event_log import EventLog
from service.table import views
from service.table.logged_match import LoggedMatch
from tests.rules.positions import PITCH
from tests.service.web.table_bench import KITTED


def test_an_open_call_is_worded_once_and_again_only_when_a_name_changes(tmp_path, monkeypatch):
    worded, call_view = [], views.call_view
    monkeypatch.setattr(views, "call_view", lambda call, *more: worded.append(call.id) or call_view(call, *more))
    with closing(EventLog(tmp_path)) as event_log:
        logged_match = LoggedMatch.begin(
            event_log, KITTED, Terms(), views.MatchDetails("camera", 1, "2026-01-01"), None
        )
        logged_match.rename("Reds", "Whites")
        logged_match.decide("start", StartPeriod(0.0))
        for n in range(1, 21):
            logged_match.decide(f"goal {n}", AwardGoal(float(n), Team.HOME))
        assert len(worded) == len(logged_match.view["open"]) == 20

        shown = logged_match.view
        logged_match.match.add(Tick(21.0))
        logged_match.judge(Position(21.5, None, ()), PITCH, [])
        assert logged_match.standing.t >= 21
        assert logged_match.view is shown

        logged_match.rename("Rossi", "Whites")
        assert all("Rossi" in call["words"]["en"] for call in logged_match.view["open"])


def test_a_rolling_ball_is_logged_at_once_and_shown_at_the_next_pulse(tmp_path):
    with closing(EventLog(tmp_path)) as event_log:
        logged_match = LoggedMatch.begin(
            event_log, KITTED, Terms(), views.MatchDetails("camera", 1, "2026-01-01"), None
        )
        logged_match.decide("start", StartPeriod(0.0))
        logged_match.judge(Position(5.0, None, ()), PITCH, [])
        logged_match.judge(Position(5.1, None, ()), PITCH, [Roll(t=5.1, place=Outline(10, 0, 11, 0.3))])
        assert event_log.rows(logged_match.id, "entry")[-1].body["type"] == "roll"
        assert logged_match.standing.t < 5.1
        logged_match.advance_clock()
        assert logged_match.standing.t >= 5.1


def test_a_match_that_ends_with_the_ball_rolling_has_a_final_sheet(tmp_path):
    with closing(EventLog(tmp_path)) as event_log:
        logged_match = LoggedMatch.begin(
            event_log, KITTED, Terms(half_s=60), views.MatchDetails("camera", 1, "2026-01-01"), None
        )
        logged_match.decide("start", StartPeriod(0.0))
        logged_match.decide("goal", AwardGoal(1.0, Team.HOME))
        for t in (61, 70):
            logged_match.judge(Position(t, None, ()), PITCH, [])
        logged_match.decide("second half", StartPeriod(100.0))
        for n in range(56 * 6):
            t = 159.2 + n / 56
            rolls = [Roll(t=t - 0.04, place=Outline(n, 0, 11, 0.3))] if 161 < t < 162.5 else []
            logged_match.judge(Position(t, None, ()), PITCH, rolls)
            logged_match.advance_clock()
        assert (logged_match.sheet["final"], logged_match.sheet["winner"]) == (True, "home")
        assert event_log.newest("sheet").body == logged_match.sheet
