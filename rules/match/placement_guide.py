"""What is wrong with the table as it is set, and how far each piece has still to go."""

from __future__ import annotations

from dataclasses import dataclass

from rules.match.flow import periods, shoot_out
from rules.match.flow.state import CENTRE, MatchState, Stage
from rules.match.state import PlayState
from rules.placing.progress import progress
from rules.placing.scene import RestartScene
from rules.placing.strays import stray_targets
from rules.restarts import PROCEDURES
from rules.restarts.open_play import open_play_faults
from rules.restarts.shoot_out import shot_faults
from rules.values.calls import Period, Restart
from rules.values.placings import Fault, Progress, Target
from rules.values.position import Outline, Position, Team

RESET_BY_HAND = (Restart.KICK_OFF, Restart.GOAL_FLICK)


@dataclass(frozen=True)
class PlacementGuide:
    faults: tuple[Fault, ...] = ()
    places: tuple[Progress, ...] = ()


def placement_guide(match: MatchState, position: Position) -> PlacementGuide:
    scene, play = match.context.scene(match.context.sides.label(position)), match.play
    if match.stage is Stage.BREAK:
        upcoming = periods.next_period(match)
        if upcoming in (None, Period.SHOOT_OUT):
            return PlacementGuide()
        return _restart(scene, Restart.KICK_OFF, periods.kicks_off(match, upcoming), CENTRE, ())
    if match.period is Period.SHOOT_OUT:
        spot = shoot_out.spot(match)
        faults = shot_faults(scene, shoot_out.shooter(match), spot, match.shoot_out_end)
        return PlacementGuide(tuple(faults), progress([Target("16.1.5", spot, ball=True)], scene))
    if due := play.due:
        kept = () if due.restart in RESET_BY_HAND else _targets(play, scene)
        return _restart(scene, due.restart, due.team, due.spot, kept)
    return PlacementGuide(tuple(open_play_faults(scene)), progress(_targets(play, scene), scene))


def _restart(
    scene: RestartScene, restart: Restart, team: Team | None, spot: Outline, kept: tuple[Target, ...]
) -> PlacementGuide:
    procedure = PROCEDURES[restart]
    taker = scene.taker(team, spot)
    team = team or (taker.team if taker else None)
    kept = tuple(
        target for target in kept if taker is None or target.figure != taker.id or target.rule.startswith("2.4.")
    )
    faults = tuple(procedure.faults(scene, team, spot)) if team else ()
    return PlacementGuide(faults, progress((Target(procedure.ball_rule, spot, ball=True), *kept), scene))


def _targets(play: PlayState, scene: RestartScene) -> tuple[Target, ...]:
    """Return the newest target of each piece. A stray that was not seen to stop gets one from where it stands."""
    unseen = stray_targets(scene, {}) if not play.runs and not play.due else ()
    newest = {(t.figure, t.ball, t.figure is None and t.place): t for t in (*unseen, *play.strays, *play.targets)}
    return tuple(newest.values())
