"""Calls in plain words. Nothing else in the rules words anything."""

from __future__ import annotations

from rules.values.calls import Call, Kind, Query, Restart

RESTARTS = {
    Restart.KICK_OFF: "kick-off",
    Restart.FLICK_IN: "flick-in",
    Restart.GOAL_FLICK: "goal-flick",
    Restart.CORNER_FLICK: "corner-flick",
    Restart.FREE_FLICK: "free-flick",
}
SURE = {
    Kind.SHOOTABLE: "Shootable",
    Kind.GOAL: "Goal for {team}",
    Kind.NO_GOAL: "No goal: {restart} to {taker}",
    Kind.OUT: "Out: {restart} to {taker}",
    Kind.OFFSIDE: "Offside against {team}: {restart} to {taker}",
}
SURE_BY_CLAUSE = {
    "7.3.1": "Goal for {team} (own goal)",
    "7.2.1": "No goal, the shot was not regular: {restart} to {taker}",
    "13.1.5": "No goal straight from a flick-in: {restart} to {taker}",
    "14.1.3": "No goal straight from a goal-flick: {restart} to {taker}",
}
REFERRED = {
    Kind.SHOOTABLE: "Shootable?",
    Kind.GOAL: "Goal for {team}?",
    Kind.NO_GOAL: "No goal?",
    Kind.OUT: "Out, {restart} to {taker}?",
    Kind.OFFSIDE: "Offside against {team}?",
}
QUERIES = {
    Query.LINE: "Check that the ball was wholly across the line",
    Query.UNSEEN: "The camera did not see how the ball got there",
    Query.GOAL_MOUTH: "Check whether the ball went into the goal",
    Query.STRIKER: "Check who played the ball",
    Query.SHOT: "Check where the ball and the shooter were",
    Query.LAST_TOUCH: "Check whose figure touched the ball last",
    Query.FORCING: "Check whether it was forced",
    Query.KEEPER: "Check whether the goalkeeper turned it there",
    Query.SET_PIECE: "The ball may have come straight from a restart",
    Query.BLOCK_FLICK: "A block-flick may have hit the ball",
    Query.OFFENCE: "Settle the offside first",
    Query.ENDS: "The teams' ends are only a guess",
    Query.POSSESSION: "Check who has possession",
    Query.POSITION: "Check where the figure and the defenders stood",
    Query.PASS: "Check how the ball was played",
}


def words(call: Call) -> str:
    if call.query:
        pattern = f"{REFERRED[call.kind]} {QUERIES[call.query]}"
    else:
        pattern = SURE_BY_CLAUSE.get(call.rule, SURE[call.kind])
    return pattern.format(team=call.team, taker=call.taker, restart=call.restart and RESTARTS[call.restart])
