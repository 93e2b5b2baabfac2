"""A ruling on which goal came first, after a table's sides are corrected."""

from rules.match.team.first_goal import FirstGoalRuling
from rules.match.team.game import GoldenGoal, TableGame
from rules.match.team.tie import tie_standing
from rules.values.position import Team
from rules.values.terms import Draw


def test_a_ruling_does_not_give_the_match_to_a_team_that_has_no_goal():
    goal = GoldenGoal("g", Team.AWAY, counted=True)
    games = {table: TableGame(closed=True, golden_goals=(goal,) * (table < 3)) for table in range(1, 5)}
    ruling = FirstGoalRuling(frozenset({"1/g", "2/g"}), Team.HOME)
    assert tie_standing(games, Draw.SUDDEN_DEATH, [ruling], {}).winner is Team.AWAY
