"""Logs each fact and call for `--verbose`, and what was in doubt when a call was referred."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterator, Sequence

from rules.match.play.ball_path import maybe_touched_last
from rules.match.play.hidden_play import DOUBT_S
from rules.match.play.obscured import MOVE_S
from rules.match.state import PlayState
from rules.values.calls import Call
from rules.values.facts import Fact, Roll, Touch
from service.wording.calls import call_text

logger = logging.getLogger(__name__)


class CallLog:
    def __init__(self) -> None:
        self._inferred: deque[Fact] = deque(maxlen=8)

    def add(self, event: object, calls: Sequence[Call], before: PlayState) -> None:
        """Log an event and the calls that it gave. `before` is the play's state as the event came."""
        if not logger.isEnabledFor(logging.INFO):
            return
        if isinstance(event, Fact) and not isinstance(event, Roll):
            logger.debug("%s", _describe(event))
            self._inferred.extend([event] * (not event.seen))
        for call in calls:
            logger.info("%.2f s: %s (%s)", call.t, call_text(call), call.rule)
            if call.query:
                logger.info("  referred with the query %s", call.query)
                for doubt in _doubts(before, call.t):
                    logger.info("  in doubt: %s", doubt)
                for fact in (each for each in self._inferred if each.t > call.t - DOUBT_S):
                    logger.info("  not plainly seen: %s", _describe(fact))


def _doubts(play: PlayState, t: float) -> Iterator[str]:
    stroke, held = play.stroke, play.possession
    doubts = {
        "who has possession": held is not None and not held.sure,
        "whether the striker's team had possession": stroke and stroke.disputed,
        "when and where the ball was struck": stroke and not stroke.timed,
        "whether the stroke was a fourth flick": stroke and stroke.maybe_fourth,
        "the flick count": play.spell and not play.spell.sure,
        "whether the stroke was a block-flick": stroke and stroke.maybe_block,
        "whether the striker had just taken a restart": stroke and stroke.maybe_taker_again,
        "whether the stroke was a restart": stroke and len(stroke.set_pieces) > 1,
        "whether the ball was played again, unseen": play.maybe_replayed,
        "whether another figure touched the ball": maybe_touched_last(play),
        "whether a restart was skipped": play.skipped,
    }
    yield from (text for text, applies in doubts.items() if applies)
    yield from (f"whether {team} offended, unseen" for team in sorted(play.suspected))
    signs = ((sign.name.lower().replace("_", " "), at) for sign, at in play.signs.items() if t - at < MOVE_S)
    yield from (f"a sign of hidden play at {at:.2f} s ({name})" for name, at in signs)


def _describe(fact: Fact) -> str:
    details = {
        k: v for k, v in vars(fact).items() if k not in ("t", "place", "seen", "probability", "position", "before")
    }
    nobody = {"figure": "unknown" if isinstance(fact, Touch) else "ball", "other": "ball"}
    named = {name: nobody[name] if value is None else getattr(value, "name", value) for name, value in details.items()}
    fields = "".join(f" {name}={value}" for name, value in named.items() if value != ())
    how = f"{'seen' if fact.seen else 'inferred'}, p={fact.probability:.3f}"
    return f"{fact.t:.2f} s: {type(fact).__name__}{fields} at ({fact.place.x:.0f}, {fact.place.y:.0f}), {how}"
