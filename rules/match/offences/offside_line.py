"""Rule 12: who stands offside as the ball is played, and where the line is."""

from __future__ import annotations

from math import hypot, inf

from rules.conditions.defence import SURELY_UPFIELD_MM, counted_at, defence_of, team_known
from rules.conditions.gaps import NEAREST_SHARE, inside_shooting_line, outside_boundary
from rules.conditions.margin import ABSENT, Margin, least
from rules.conditions.offside import Attack
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.dead_ball import surely_outside
from rules.match.play.misses import UNMOVED_MM, least_slide_s
from rules.match.play.runs import LONGEST_RUN_S
from rules.match.play.strays import last_leg_start
from rules.match.state import OffsideCandidate, Pass, PlayState, Run, RunStart, Stroke
from rules.placing.scene import apart
from rules.placing.strays import exit_point, stray_targets
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.judgement import Doubt
from rules.values.pitch import End
from rules.values.position import FIELD_FIGURES, Figure, Outline, Position, Role, Team

EXEMPT = (Restart.CORNER_FLICK, Restart.FLICK_IN)  # 12.2.7
UPFIELD_MM = 100.0  # a brush of the hand does not move a hidden defender this far
FRAME_S = 0.02  # a moving figure's place is this old, at most
BLOCKER_SPREAD_MM_S = 300.0  # how fast the sigma of a blocker grows while it is out of sight
STOPPED_MM = 1.0  # in two frames or more
END_OF_ROLL_S = 0.1  # a ball at the end of its roll moves less than the error of measurement in this time
UNDECIDED = Margin(-1.0, -1.0, 1.0, 1.0, 1.0)
EXIT_SIGMA_MM = 3.0  # a figure curls a little between the line and where it stops
EXIT_ERROR_BY_TURNS = (0.0, 0.125, 0.5)  # of its way outside: after no contact, one, or more or unknown ones
UNSEEN_EXIT_SIGMA_MM = 50.0  # and it may have slid a long way beside the line


def start_of(run: Run, team: Team, context: MatchContext) -> RunStart:
    """Measure how far offside the figure stood when it was flicked."""
    figure = replace(find(run.before, run.figure) or Figure(run.figure, team, run.origin), outline=run.origin)
    if not _may_be_offside(counted_at(figure, context.pitch), team, run.before, context):
        return RunStart(run.figure, team, -ABSENT)
    ball = run.before.ball
    attack = _attack(team, run.before, ball.outline if ball else Doubt.BALL, frozenset(), context)
    return RunStart(run.figure, team, least([attack.lead(figure), attack.without_ball(figure)]))


def snapshot_pass(state: PlayState, stroke: Stroke, context: MatchContext) -> Pass | None:
    """Take a snapshot of the offside line and who is beyond it. Return None if this stroke cannot lead to offside."""
    team, ball = stroke.teams[0], stroke.balls[0]
    if stroke.position is None or all(piece in EXEMPT for piece in stroke.set_pieces):
        return None
    if len(stroke.teams) > 1 and team is not state.attacker:
        return None
    position, end = _as_it_counts(state, stroke, stroke.position, context), context.attacked_by(team)
    onside_mm = _plainly_onside_mm(position, team, context)
    forward = [
        f for f in position.figures if f.team is team and _reach_mm(counted_at(f, context.pitch), end) > onside_mm
    ]
    if not forward:
        return None
    attack = _attack(team, position, ball, frozenset(run.figure for run in state.runs), context)
    starts = {start.figure: start.margin for start in state.starts}
    # The text does not say if one that still slides stays passive once the ball has stopped.
    for run in (*state.runs, *_flicked_if_still_rolling(state, stroke)):
        if run.figure not in starts and run.teams == (team,) and run.figure != stroke.figure:
            starts[run.figure] = margin if (margin := start_of(run, team, context).margin).surely_yes else UNDECIDED
    if _may_have_stopped(state, stroke):  # which would have ended their being passive
        starts = {number: margin if margin.surely_yes else UNDECIDED for number, margin in starts.items()}
    standing = [
        # 12.3.1: one that was flicked from an onside position is passive until the ball rests.
        OffsideCandidate(figure, least([_standing(figure, attack), starts.get(figure.id, ABSENT)]))
        for figure in forward
    ]
    standing = [candidate for candidate in standing if candidate.margin.high > 0]
    candidates = tuple(candidate for candidate in standing if candidate.figure.id != stroke.figure)
    earlier = state.played_from_offside
    stayed_offside = tuple(each for each in standing if earlier and each.figure.id == earlier.figure)
    if not candidates and not stayed_offside:
        return None
    return Pass(
        team, attack, ball, beyond(ball, attack), candidates, stayed_offside, _query(state, stroke, position, context)
    )


def _may_have_stopped(state: PlayState, stroke: Stroke) -> bool:
    """Whether the ball was played so soon after it came to rest that no rest was reported."""
    last = next((each for each in reversed(state.trail) if each.t < stroke.t - 2 * FRAME_S), None)
    return last is not None and apart(last.place, stroke.balls[0]) < STOPPED_MM


def _flicked_if_still_rolling(state: PlayState, stroke: Stroke) -> list[Run]:
    """List the last move's flicks, if the ball was played so soon after its rest that it may not have stopped."""
    rolled_at = max((each.t for each in state.trail if each.t < stroke.t), default=-inf)
    just_stopped = stroke.run is not None and stroke.run.rolling and stroke.t - rolled_at < END_OF_ROLL_S
    return [run for run in state.finished if just_stopped and stroke.t - run.t < LONGEST_RUN_S]


def beyond(ball: Outline, attack: Attack) -> Margin:
    """12.2.1a: the ball is wholly in the shooting area, and part of it has passed the defender who sets the line."""
    inside = inside_shooting_line(ball, attack.defence.end, attack.pitch, attack.readings)
    return least([inside, attack.past_the_line(ball)])


def _may_be_offside(base: Outline, team: Team, position: Position, context: MatchContext) -> bool:
    reach_mm = _reach_mm(base, context.attacked_by(team))
    return reach_mm > 0 and reach_mm > _plainly_onside_mm(position, team, context)


def _reach_mm(base: Outline, end: End) -> float:
    return end * base.x + 4 * base.sigma


def _plainly_onside_mm(position: Position, team: Team, context: MatchContext) -> float:
    """Return a depth short of which every attacker is onside. It saves measuring them, the engine's slowest step."""
    end, opponent, depths, rank = context.attacked_by(team), team.opponent, [], 1
    for figure in position.figures:
        if figure.team is opponent and figure.role is Role.FIELD:
            if figure.seen and figure.team_sure and not figure.lying:
                base = counted_at(figure, context.pitch)
                depths.append(end * base.x - 4 * base.sigma)
        elif figure.role is Role.SPARE and not figure.parked:
            rank = 2
    counted = len(depths) >= rank and context.readings.figures_outside_count
    line_mm = sorted(depths)[-rank] - SURELY_UPFIELD_MM if counted else 0.0
    return max(line_mm, NEAREST_SHARE * context.pitch.length_mm / 4)


def _query(state: PlayState, stroke: Stroke, position: Position, context: MatchContext) -> Query | None:
    defenders = stroke.teams[0].opponent
    found = sum(f.role is Role.FIELD and (f.team is defenders or not team_known(f)) for f in position.figures)
    doubts = {
        Query.STRIKER: stroke.figure is None or len(stroke.teams) > 1,
        Query.BLOCK_FLICK: stroke.maybe_block,
        Query.SET_PIECE: any(piece in EXEMPT for piece in stroke.set_pieces),
        Query.RESTART: state.skipped is not None,  # this stroke may be that restart, and so exempt
        Query.ENDS: context.ends_guessed,
        Query.POSSESSION: stroke.disputed,
        # With no blind spot to hold it, a missing defender could be anywhere.
        Query.POSITION: found < FIELD_FIGURES - state.forfeited.count(defenders) and not position.blind_spots,
    }
    return next((query for query, in_doubt in doubts.items() if in_doubt), None)


def _standing(figure: Figure, attack: Attack) -> Margin:
    margin = least([attack.lead(figure), attack.without_ball(figure)])
    return margin if figure.seen and team_known(figure) else margin.or_else([-ABSENT])


def _as_it_counts(state: PlayState, stroke: Stroke, struck: Position, context: MatchContext) -> Position:
    """Return the position with each figure where the rules count it as the ball is played."""
    position, end = stroke.run.before if stroke.run else struck, context.attacked_by(stroke.teams[0])
    figures, runs = [], {run.figure: run for run in state.runs}
    put_down = (figure for figure in struck.figures if find(position, figure.id) is None)  # since the flick
    for figure in (*position.figures, *put_down):
        run, now = runs.get(figure.id), find(struck, figure.id) or figure
        if figure.id == stroke.figure and stroke.origins:
            figures.append(replace(figure, outline=stroke.origins[0]))
            continue
        if figure.team is not stroke.teams[0] and figure.id not in state.knocked:
            stopped = next((each for each in state.finished if each.figure == figure.id and each.t < stroke.t), None)
            figure = _defender_place(
                figure, now, run or (stopped if _moved(figure, now) else None), stroke, end, bool(run)
            )
        elif run or not figure.seen:  # a team-mate on the move, or one that has come out from under a hand
            figure = now
        figures.append(_on_the_line(state, _maybe_put_back(figure, context), run, context))
    return replace(position, figures=tuple(figures))


def _defender_place(
    at_the_flick: Figure, now: Figure, run: Run | None, stroke: Stroke, end: End, moving: bool
) -> Figure:
    """Return a defender at the place where it counts for offside.

    One that drops back counts where it is, and one that steps up with the pass counts where it set off (12.2.6). One
    that had stopped counts where it stands, legal or not (12.2.8). Being pushed does not move it (12.2.4).
    """
    if run is None:
        return at_the_flick if at_the_flick.seen else now
    start, age_s = find(run.before, now.id) or at_the_flick, max(stroke.t - run.t, FRAME_S)
    if not now.seen:
        return replace(start, outline=replace(start.outline, sigma=BLOCKER_SPREAD_MM_S * age_s))
    if end * (now.outline.x - start.outline.x) <= 0:
        gone_mm = apart(start.outline, now.outline)
        if not moving or gone_mm < UNMOVED_MM or age_s < least_slide_s(gone_mm):
            return start
        # A stop is reported late, so it may count at either place.
        x, y = (start.outline.x + now.outline.x) / 2, (start.outline.y + now.outline.y) / 2
        return replace(start, outline=replace(start.outline, x=x, y=y, sigma=hypot(now.outline.sigma, gone_mm / 4)))
    # It has slid on since it was measured.
    blur_mm = apart(start.outline, now.outline) / age_s * FRAME_S / 2 if moving else 0.0
    x, sigma = now.outline.x + end * blur_mm, hypot(now.outline.sigma, blur_mm)
    return replace(now, outline=replace(now.outline, x=x, sigma=sigma))


def _moved(was: Figure, now: Figure) -> bool:
    return now.seen and apart(was.outline, now.outline) > 4 * now.outline.sigma


def _maybe_put_back(figure: Figure, context: MatchContext) -> Figure:
    """Widen the place of a figure that a hand hides in a goal area, since it may have been moved out (2.2.2)."""
    base = figure.outline
    if figure.seen or figure.role is not Role.FIELD or surely_outside(base, context):
        return figure
    alone = Position(0.0, None, (replace(figure, seen=True),))
    target = next(stray_targets(context.scene(alone), {}), None)
    if target is None or target.place is None:
        return figure
    return replace(figure, outline=replace(base, sigma=hypot(base.sigma, apart(base, target.place))))


def _on_the_line(state: PlayState, figure: Figure, run: Run | None, context: MatchContext) -> Figure:
    """Move a figure that has left the pitch to where it will be put back (2.1.1, 2.2.3, 13.2.10).

    One that came back off the barrier may not count at all (2.1.4), so it is marked unseen.
    """
    base, neutral = figure.outline, figure.id in state.neutral
    if figure.role is not Role.FIELD or not context.readings.figures_outside_count:
        return figure
    if not neutral and not surely_outside(base, context):
        return figure
    target = next((each.place for each in state.strays if each.figure == figure.id), None)
    if target is None and run and not surely_outside(run.origin, context):
        target = exit_point(last_leg_start(run, context), base, context.pitch)
    if target is None:  # where it left is not known
        return replace(figure, outline=replace(base, sigma=hypot(base.sigma, UNSEEN_EXIT_SIGMA_MM)))
    ended_here = (each for each in state.finished if each.end and apart(each.end, base) < EXIT_SIGMA_MM)
    run = run or next((each for each in ended_here if each.figure == figure.id), None)  # or it was knocked there
    turns = 0 if neutral else min(len(run.turns), 2) if run else 2
    sigma = hypot(base.sigma, EXIT_SIGMA_MM, EXIT_ERROR_BY_TURNS[turns] * apart(target, base))
    if run and outside_boundary(run.origin, context.pitch, context.readings).mm > -2 * base.radius:
        sigma = hypot(sigma, apart(target, run.origin) / 2)  # it set off along the line, and may have left it anywhere
    outline = replace(base, x=target.x, y=target.y, sigma=sigma)
    return replace(figure, outline=outline, seen=figure.seen and not neutral)


def _attack(
    team: Team, position: Position, ball: Outline | Doubt, moving: frozenset[int], context: MatchContext
) -> Attack:
    """Build the attack, counting as seen any hidden defender that stood still well upfield.

    The flicking hand always hides some figure, so otherwise no offside would ever be sure.
    """
    end = context.attacked_by(team)
    defenders = [f for f in position.figures if f.team is team.opponent and f.role is Role.FIELD]
    depths = sorted(end * figure.outline.x for figure in defenders if figure.seen)
    spare_on = any(f.role is Role.SPARE and f.team is team.opponent and not f.parked for f in position.figures)
    rank = 1 + spare_on
    if len(depths) >= rank:
        upfield = {f.id for f in defenders if end * f.outline.x < depths[-rank] - UPFIELD_MM} - moving
        figures = tuple(replace(f, seen=True) if f.id in upfield and not f.seen else f for f in position.figures)
        position = replace(position, figures=figures)
    defence = defence_of(team.opponent, end, position, context.pitch, context.readings)
    return Attack(defence, ball, context.pitch, context.readings)
