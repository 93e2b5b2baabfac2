"""Keeping a match must not cost more with each goal."""

from contextlib import closing

from rules.values.events import AwardGoal, StartPeriod, Tick
from rules.values.facts import Roll
from rules.values.position import Outline, Position, Team
from rules.values.terms import Terms
from service.live import views
from service.live.scorer import Scorer
from service.storage.journal import Journal
from tests.rules.positions import PITCH
from tests.tablet.bench import KITTED


def test_an_open_call_is_worded_once_and_again_only_when_a_name_changes(tmp_path, monkeypatch):
    worded, call_view = [], views.call_view
    monkeypatch.setattr(views, "call_view", lambda call, *more: worded.append(call.id) or call_view(call, *more))
    with closing(Journal(tmp_path)) as journal:
        scorer = Scorer.begin(journal, KITTED, Terms(), views.Fixture("camera", 1, "2026-01-01"), None)
        scorer.rename("Reds", "Whites")
        scorer.decide("start", StartPeriod(0.0))
        for n in range(1, 21):
            scorer.decide(f"goal {n}", AwardGoal(float(n), Team.HOME))
        assert len(worded) == len(scorer.view["open"]) == 20

        shown = scorer.view
        scorer.match.add(Tick(21.0))
        scorer.see(Position(21.5, None, ()), PITCH, [])
        assert scorer.standing.t >= 21
        assert scorer.view is shown

        scorer.rename("Rossi", "Whites")
        assert all("Rossi" in call["words"]["en"] for call in scorer.view["open"])


def test_a_rolling_ball_is_logged_at_once_and_shown_at_the_next_pulse(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        scorer = Scorer.begin(journal, KITTED, Terms(), views.Fixture("camera", 1, "2026-01-01"), None)
        scorer.decide("start", StartPeriod(0.0))
        scorer.see(Position(5.0, None, ()), PITCH, [])
        scorer.see(Position(5.1, None, ()), PITCH, [Roll(t=5.1, place=Outline(10, 0, 11, 0.3))])
        assert journal.rows(scorer.id, "entry")[-1].body["type"] == "roll"
        assert scorer.standing.t < 5.1
        scorer.keep_time()
        assert scorer.standing.t >= 5.1


def test_a_match_that_ends_with_the_ball_rolling_has_a_final_sheet(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        scorer = Scorer.begin(journal, KITTED, Terms(half_s=60), views.Fixture("camera", 1, "2026-01-01"), None)
        scorer.decide("start", StartPeriod(0.0))
        scorer.decide("goal", AwardGoal(1.0, Team.HOME))
        for t in (61, 70):
            scorer.see(Position(t, None, ()), PITCH, [])
        scorer.decide("second half", StartPeriod(100.0))
        for n in range(56 * 6):
            t = 159.2 + n / 56
            rolls = [Roll(t=t - 0.04, place=Outline(n, 0, 11, 0.3))] if 161 < t < 162.5 else []
            scorer.see(Position(t, None, ()), PITCH, rolls)
            scorer.keep_time()
        assert (scorer.sheet["final"], scorer.sheet["winner"]) == (True, "home")
        assert journal.newest("sheet").body == scorer.sheet
