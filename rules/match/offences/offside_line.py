"""Rule 12: who stands offside as the ball is played, and where the line is."""

from __future__ import annotations

from rules.conditions.defence import OUT_OF_THE_RUNNING_MM, defence_of, team_known
from rules.conditions.gaps import NEAREST_SHARE, inside_shooting_line
from rules.conditions.margin import ABSENT, Margin, least
from rules.conditions.offside import Attack
from rules.match.cases import find
from rules.match.ground import Ground
from rules.match.state import Pass, Run, Start, State, Stroke, Suspect
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.judgement import Doubt
from rules.values.pitch import End
from rules.values.position import Figure, Outline, Position, Role, Team

EXEMPT = (Restart.CORNER_FLICK, Restart.FLICK_IN)  # 12.2.7
UPFIELD_MM = 100.0  # no brush of a hand takes a hidden defender this far, to become the last one


def start_of(run: Run, team: Team, ground: Ground) -> Start:
    if not _may_be_offside(run.origin, team, run.before, ground):
        return Start(run.figure, team, -ABSENT)
    ball = run.before.ball
    attack = _attack(team, run.before, ball.outline if ball else Doubt.BALL, frozenset(), ground)
    figure = replace(find(run.before, run.figure) or Figure(run.figure, team, run.origin), outline=run.origin)
    return Start(run.figure, team, least([attack.lead(run.origin), attack.stance(figure)]))


def freeze(state: State, stroke: Stroke, ground: Ground) -> Pass | None:
    """None when no offence can come of this stroke."""
    team, ball = stroke.teams[0], stroke.balls[0]
    if stroke.position is None or all(piece in EXEMPT for piece in stroke.set_pieces):
        return None
    if len(stroke.teams) > 1 and team is not state.attacker:
        return None
    position, end = _before_blocks(state, stroke, stroke.position), ground.attacked_by(team)
    onside_mm = _plainly_onside_mm(position, team, ground)
    forward = [f for f in position.figures if f.team is team and _reach_mm(f.outline, end) > onside_mm]
    if not forward:
        return None
    attack = _attack(team, position, ball, frozenset(run.figure for run in state.runs), ground)
    starts = {start.figure: start.margin for start in state.starts}
    standing = [
        # 12.3.1: one that was flicked from an onside position is passive until the ball rests.
        Suspect(figure, least([_standing(figure, attack), starts.get(figure.id, ABSENT)]))
        for figure in forward
    ]
    standing = [suspect for suspect in standing if suspect.margin.high > 0]
    suspects = tuple(suspect for suspect in standing if suspect.figure.id != stroke.figure)
    earlier = state.played_from_offside
    lingerers = tuple(each for each in standing if earlier and each.figure.id == earlier.figure)
    if not suspects and not lingerers:
        return None
    return Pass(team, attack, ball, beyond(ball, attack), suspects, lingerers, _query(state, stroke, ground))


def beyond(ball: Outline, attack: Attack) -> Margin:
    """12.2.1a: the ball is wholly in the shooting area, and part of it has passed the defender who sets the line."""
    inside = inside_shooting_line(ball, attack.defence.end, attack.pitch, attack.readings)
    return least([inside, attack.past_the_line(ball)])


def _may_be_offside(base: Outline, team: Team, position: Position, ground: Ground) -> bool:
    reach_mm = _reach_mm(base, ground.attacked_by(team))
    return reach_mm > 0 and reach_mm > _plainly_onside_mm(position, team, ground)


def _reach_mm(base: Outline, end: End) -> float:
    return end * base.x + 4 * base.sigma


def _plainly_onside_mm(position: Position, team: Team, ground: Ground) -> float:
    """Nobody short of this needs measuring. Few ever do, and measuring is the fold's dearest step."""
    end, opponent, depths, rank = ground.attacked_by(team), team.opponent, [], 1
    for figure in position.figures:
        if figure.team is opponent and figure.role is Role.FIELD:
            if figure.seen and figure.team_sure and not figure.lying:
                depths.append(end * figure.outline.x - 4 * figure.outline.sigma)
        elif figure.role is Role.SPARE and not figure.parked:
            rank = 2
    counted = len(depths) >= rank and ground.readings.figures_outside_count
    line_mm = sorted(depths)[-rank] - OUT_OF_THE_RUNNING_MM if counted else 0.0
    return max(line_mm, NEAREST_SHARE * ground.pitch.length_mm / 4)


def _query(state: State, stroke: Stroke, ground: Ground) -> Query | None:
    doubts = {
        Query.STRIKER: stroke.figure is None or len(stroke.teams) > 1,
        Query.BLOCK_FLICK: stroke.maybe_block,
        Query.SET_PIECE: any(piece in EXEMPT for piece in stroke.set_pieces),
        Query.RESTART: state.skipped is not None,  # this may be it, and exempt
        Query.ENDS: ground.ends_guessed,
    }
    return next((query for query, in_doubt in doubts.items() if in_doubt), None)


def _standing(figure: Figure, attack: Attack) -> Margin:
    margin = least([attack.lead(figure.outline), attack.stance(figure)])
    return margin if figure.seen and team_known(figure) else margin.or_else([-ABSENT])


def _before_blocks(state: State, stroke: Stroke, struck: Position) -> Position:
    """12.2.4, 12.2.6: as things stood at the flick, and before any block-flick that is still on its way.

    12.2.8: one that has stopped counts where it stands, legal or not.
    """
    position = stroke.run.before if stroke.run else struck
    figures, runs = [], {run.figure: run for run in state.runs}
    for figure in position.figures:
        run = runs.get(figure.id)
        if figure.id == stroke.figure and stroke.origins:
            figure = replace(figure, outline=stroke.origins[0])
        elif run and figure.team is not stroke.teams[0]:
            figure = find(run.before, figure.id) or figure
        elif run or not figure.seen:  # a team-mate on the move, or one that has come out from under a hand
            figure = find(struck, figure.id) or figure
        figures.append(figure)
    return replace(position, figures=tuple(figures))


def _attack(team: Team, position: Position, ball: Outline | Doubt, moving: frozenset[int], ground: Ground) -> Attack:
    """The flicking hand always hides somebody. One that stood still, well upfield, is taken to be there yet."""
    end = ground.attacked_by(team)
    defenders = [f for f in position.figures if f.team is team.opponent and f.role is Role.FIELD]
    depths = sorted(end * figure.outline.x for figure in defenders if figure.seen)
    spare_on = any(f.role is Role.SPARE and f.team is team.opponent and not f.parked for f in position.figures)
    rank = 1 + spare_on
    if len(depths) >= rank:
        upfield = {f.id for f in defenders if end * f.outline.x < depths[-rank] - UPFIELD_MM} - moving
        figures = tuple(replace(f, seen=True) if f.id in upfield and not f.seen else f for f in position.figures)
        position = replace(position, figures=figures)
    defence = defence_of(team.opponent, end, position, ground.pitch, ground.readings)
    return Attack(defence, ball, ground.pitch, ground.readings)
