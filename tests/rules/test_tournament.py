"""Groups, Swiss rounds, the knock-out, standings and waves, played out with seeded results."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.tournament.competition import Competition, System, competition_state
from rules.tournament.groups import deal_groups, round_robin
from rules.tournament.knock_out import Qualifier, first_round
from rules.tournament.matches import Entrant, Result, ScheduledMatch, Slot, TeamResult
from rules.tournament.standings import GROUP_CRITERIA, standings
from rules.tournament.waves import allocate_tables, choose_referees
from rules.values.position import Team
from service.desk.server.competition.matching import cheapest_matching

seeded = settings(derandomize=True, max_examples=30, deadline=None)
seeds = st.integers(0, 10**6)


def entrants(count, chance=None):
    return [Entrant(n, chance and chance.choice([None, "A", "B", "C"])) for n in range(count)]


def state_of(competition):
    return competition_state(competition, cheapest_matching)


def play_round(competition, result):
    state = state_of(competition)
    matches = state.rounds[state.current_round]
    played = {each.slot: replace(each, result=result(each)) for each in matches if each.needs_table and not each.sent}
    drawn = {state.current_round: [(each.home, each.away) for each in matches]}
    return replace(competition, sent={**competition.sent, **played}, drawn=drawn | competition.drawn)


def play_out(competition, result):
    while state_of(competition).current_round is not None:
        competition = play_round(competition, result)
    return competition


def by_chance(chance):
    return lambda _: Result(chance.randrange(3), chance.randrange(3), chance.choice([*Team]))


def better_seed_wins(match):
    return Result(int(match.home < match.away), int(match.away < match.home))


@st.composite
def competitions(draw):
    chance, system = random.Random(draw(seeds)), draw(st.sampled_from(System))
    count = draw(st.integers(4, 14 if system is System.SWISS else 26))
    groups = draw(st.integers(1 + count // 10, count // 2))
    return Competition(
        system=system, entrants=entrants(count, chance), groups=groups, swiss_rounds=3, qualifiers=2
    ), by_chance(chance)


@seeded
@given(st.integers(2, 40), st.integers(1, 8), seeds)
def test_in_a_group_everyone_meets_once_and_rests_at_most_once(count, groups, seed):
    dealt = deal_groups(entrants(count, random.Random(seed)), min(groups, count // 2))
    assert sorted(player for group in dealt for player in group) == [*range(count)]
    assert max(map(len, dealt)) - min(map(len, dealt)) <= 1
    for group in dealt:
        rounds = round_robin(group)
        pairs = [pair for each in rounds for pair in each if None not in pair]
        assert sorted(tuple(sorted(pair)) for pair in pairs) == [*combinations(group, 2)]
        assert len(rounds) == len(group) - 1 + len(group) % 2
        assert all(sorted(p for pair in each for p in pair if p is not None) == group for each in rounds)
        assert all(abs(2 * sum(home == player for home, _ in pairs) - (len(group) - 1)) <= 2 for player in group)


def test_seeds_are_dealt_to_and_fro_and_clubmates_kept_apart():
    assert deal_groups(entrants(8), 3) == [[0, 5, 6], [1, 4, 7], [2, 3]]
    assert deal_groups([Entrant(0, "X"), Entrant(1, "Y"), Entrant(2, "Y"), Entrant(3)], 2) == [[0, 2], [1, 3]]
    assert deal_groups([Entrant(0, group=1), Entrant(1, group=1), Entrant(2), Entrant(3)], 2) == [[2, 3], [0, 1]]


def fewest_repeats(players, met):
    @cache
    def best(left):
        return min(
            (met[frozenset((left[0], other))] + best(tuple(p for p in left[1:] if p != other)) for other in left[1:]),
            default=0,
        )

    return best(tuple(players))


@seeded
@given(st.integers(2, 10), seeds)
def test_swiss_repeats_no_pairing_or_bye_while_it_can_be_avoided(count, seed):
    competition = Competition(system=System.SWISS, entrants=entrants(count), swiss_rounds=count + 1)
    met, everyone = Counter(), [*range(count), *[None] * (count % 2)]
    for matches in state_of(play_out(competition, by_chance(random.Random(seed)))).rounds:
        pairs = [frozenset((each.home, each.away)) for each in matches]
        assert Counter(player for pair in pairs for player in pair) == Counter(everyone)
        assert sum(met[pair] for pair in pairs) == fewest_repeats(everyone, met)
        met.update(pairs)


@pytest.mark.parametrize(("count", "rounds"), [(5, 4), (5, 5), (6, 4), (6, 5), (7, 7), (8, 6), (10, 9), (13, 13)])
def test_swiss_leaves_room_so_that_no_later_round_must_repeat(count, rounds):
    competition = Competition(system=System.SWISS, entrants=entrants(count), swiss_rounds=rounds)
    for seed in range(60 // count):
        played = state_of(play_out(competition, by_chance(random.Random(seed)))).rounds
        pairs = {frozenset((match.home, match.away)) for each in played for match in each}
        assert len(pairs) == rounds * ((count + 1) // 2)


def test_swiss_sets_the_top_half_against_the_bottom_and_then_winners_against_winners():
    competition = Competition(system=System.SWISS, entrants=entrants(9), swiss_rounds=2)
    assert [each.players for each in state_of(competition).rounds[0]] == [(0, 4), (1, 5), (2, 6), (3, 7), (8,)]
    assert {row.points for row in state_of(competition).standings[0]} == {0}
    state = state_of(play_round(competition, better_seed_wins))
    points = {row.player: row.points for row in state.standings[0]}
    assert points[8] == 3
    assert sum(points[each.home] != points[each.away] for each in state.rounds[1] if not each.bye) == 1


@seeded
@given(competitions(), st.integers(1, 9))
def test_nobody_is_on_two_tables_and_there_is_one_winner(made, tables):
    competition, result = made
    state = state_of(play_out(competition, result))
    for matches in state.rounds:
        allocated = allocate_tables(matches, range(1, tables + 1))
        assert [each.match for each in allocated] == [match for match in matches if not match.bye]
        assert allocated[-1].wave == (len(allocated) - 1) // tables
        for wave in range(allocated[-1].wave + 1):
            now = [each for each in allocated if each.wave == wave]
            referees = choose_referees([each.match for each in now], competition.entrants, {}, {0}, Counter())
            people = [*(p for each in now for p in each.match.players), *(p for p in referees if p is not None)]
            assert (len(set(people)), len({each.tables for each in now})) == (len(people), len(now))
            assert 0 not in referees
            assert None not in referees or len({0, *people}) == len(competition.entrants)
    knock_out = [match for each in state.rounds[state.knock_out_from :] for match in each]
    beaten = [player for match in knock_out for player in match.players if player != match.winner]
    assert sorted([*beaten, state.winner]) == sorted(
        p for match in state.rounds[state.knock_out_from] for p in match.players
    )
    assert state.outdated == []


@seeded
@given(competitions(), seeds)
def test_standings_equal_a_recount_even_after_a_correction(made, seed):
    competition, result = made
    competition = play_out(competition, result)
    slot = random.Random(seed).choice(sorted(competition.sent))
    competition = replace(
        competition, sent={**competition.sent, slot: replace(competition.sent[slot], result=Result(0, 7))}
    )
    state = state_of(competition)
    played = [match for match in competition.sent.values() if match.slot.round < state.knock_out_from]
    for rows in state.standings:
        for row in rows:
            scores = [
                m.result[:2] if m.home == row.player else m.result[1::-1] for m in played if row.player in m.players
            ]
            byes = competition.swiss_rounds - len(scores) if competition.system is System.SWISS else 0
            points = 3 * byes + sum(3 if ours > theirs else ours == theirs for ours, theirs in scores)
            assert (row.played, row.points) == (len(scores), points)
            assert (row.goals_for, row.goals_against) == tuple(map(sum, zip(*scores, strict=True)))
        assert [row.points for row in rows] == sorted((row.points for row in rows), reverse=True)


@pytest.mark.parametrize(
    ("results", "play_off", "order", "why"),
    [
        ({(0, 1): (0, 1), (0, 2): (9, 0)}, (), [1, 0, 2], "head_to_head_points"),
        ({(0, 1): (1, 0), (1, 2): (1, 0), (2, 0): (3, 0)}, (), [2, 1, 0], "head_to_head_difference"),
        ({(0, 1): (1, 0), (1, 2): (3, 2), (2, 0): (2, 1)}, (), [2, 1, 0], "head_to_head_goals"),
        ({(0, 1): (1, 1), (0, 2): (1, 0), (1, 2): (2, 0)}, (), [1, 0, 2], "goal_difference"),
        ({(0, 1): (1, 1), (0, 2): (1, 0), (1, 2): (2, 1)}, (), [1, 0, 2], "goals"),
        ({(0, 1): (1, 1), (0, 2): (1, 0), (1, 2): (1, 0)}, (1, 0), [1, 0, 2], "play_off"),
        ({(0, 1): (1, 1), (0, 2): (1, 0), (1, 2): (1, 0)}, (1, 2), [0, 1, 2], "seed"),
        ({(0, 1): (1, 1), (0, 2): (1, 0), (1, 2): (1, 0)}, (), [0, 1, 2], "seed"),
    ],
)
def test_each_tie_break_decides_in_its_turn_and_is_named(results, play_off, order, why):
    matches = [ScheduledMatch(Slot(0, 0), *pair, result=Result(*score)) for pair, score in results.items()]
    rows = standings([0, 1, 2], matches, GROUP_CRITERIA, play_off)
    assert ([row.player for row in rows], rows[0].ahead_by) == (order, why)


@seeded
@given(st.integers(2, 16), st.integers(1, 4), seeds)
def test_the_best_have_the_byes_and_no_first_match_repeats_a_group_s(groups, each, seed):
    chance = random.Random(seed)
    places = [(group, position) for position in range(each) for group in chance.sample(range(groups), groups)]
    ranked = [Qualifier(n, *place) for n, place in enumerate(places)]
    pairs = first_round(ranked)
    assert sorted(home for home, away in pairs if away is None) == [*range(2 * len(pairs) - len(ranked))]
    assert all(ranked[home].group != ranked[away].group for home, away in pairs if away is not None)


def test_a_correction_leaves_the_knock_out_as_drawn_and_marks_what_no_longer_follows():
    competition = play_out(
        Competition(system=System.GROUPS, entrants=entrants(6), groups=2, qualifiers=2), better_seed_wins
    )
    assert state_of(competition).winner == 0

    def reversing(*players):
        match = next(each for each in competition.sent.values() if set(each.players) == set(players))
        return state_of(
            replace(
                competition, sent={**competition.sent, match.slot: replace(match, result=Result(*match.result[1::-1]))}
            )
        )

    assert [each.players for each in reversing(3, 4).outdated] == [(1, 3)]  # 4 should have qualified
    assert [each.players for each in reversing(0, 2).outdated] == [(0, 1)]  # 2 should be in the final
    assert reversing(0, 1).winner == 1


def test_a_player_who_withdraws_loses_the_rest_by_walkover_and_does_not_qualify():
    competition = play_round(Competition(system=System.GROUPS, entrants=entrants(4), qualifiers=4), better_seed_wins)
    competition = replace(competition, entrants=[Entrant(0, withdrawn=True), *entrants(4)[1:]])
    state = state_of(play_out(competition, better_seed_wins))
    (row,) = (row for row in state.standings[0] if row.player == 0)
    assert (row.won, row.lost, row.goals_against) == (1, 2, 10)
    assert [each.players for each in state.rounds[3]] == [(1,), (2, 3)]


def team_result_by_chance(chance):
    def result(_):
        games = [(chance.randrange(3), chance.randrange(3)) for _ in range(4)]
        won = sum(home > away for home, away in games), sum(away > home for home, away in games)
        return TeamResult(*map(sum, zip(*games, strict=True)), won, Result(*won, chance.choice([*Team])).winner)

    return result


@seeded
@given(competitions(), seeds, st.integers(4, 18))
def test_teams_stand_by_games_and_no_table_has_two_of_their_matches(made, seed, tables):
    competition = play_out(replace(made[0], teams=True), team_result_by_chance(random.Random(seed)))
    state = state_of(competition)
    played = [match for match in competition.sent.values() if match.slot.round < state.knock_out_from]
    for row in (row for rows in state.standings for row in rows):
        games = [m.result.score[:: 1 if m.home == row.player else -1] for m in played if row.player in m.players]
        assert row.points == 3 * row.byes + sum(3 if ours > theirs else ours == theirs for ours, theirs in games)
        assert (row.games_for, row.games_against) == tuple(map(sum, zip(*games, strict=True)))
    for matches in state.rounds:
        allocated = allocate_tables(matches, range(tables), each=4)
        assert len({(each.wave, table) for each in allocated for table in each.tables}) == 4 * len(allocated)
    assert state.winner is not None


def test_teams_level_on_points_are_parted_by_games_before_goals():
    results = {(0, 2): TeamResult(9, 1, (2, 1), Team.HOME), (1, 2): TeamResult(3, 0, (3, 0), Team.HOME)}
    matches = [ScheduledMatch(Slot(0, 0), *pair, result=result) for pair, result in results.items()]
    first, second, _ = standings(
        [0, 1, 2], matches, Competition(system=System.GROUPS, entrants=[], teams=True).criteria
    )
    assert (first.player, first.ahead_by, second.difference) == (1, "game_difference", 8)
