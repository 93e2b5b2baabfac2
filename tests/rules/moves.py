"""Scripts that give the facts of a move, as the camera would. Home attacks the right-hand goal."""

from dataclasses import replace

import pytest

from rules.match import Match
from rules.values.calls import Kind
from rules.values.events import Accept, Advantage, Dismiss, SetPossession, Tick
from rules.values.facts import Contact, Crossing, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, Touch
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Position, Role, Team
from rules.values.refusals import Refused
from rules.values.terms import Mode, Terms
from tests.rules.positions import ball, figure

RECORDING = Terms(half_s=None, recording=True)
UNREFEREED = replace(RECORDING, mode=Mode.AUTO)
VERDICTS = {True: Verdict.YES, False: Verdict.NO, None: Verdict.CLOSE}
LEFT_KEEPER, RIGHT_KEEPER = 21, 22
KICK_OFF = [
    (-540, 190),
    (-380, -120),
    (-370, 80),
    (-230, -250),
    (-220, 230),
    (-150, -90),
    (-50, -190),
    (-45, 170),
    (-60, 300),
    (-125, 0),
]
KEEPERS = [
    figure(number, None, end * 590, role=Role.KEEPER, keeps=end)
    for number, end in ((LEFT_KEEPER, End.LEFT), (RIGHT_KEEPER, End.RIGHT))
]


class Move:
    def __init__(self, at, *figures, blind_spots=()):
        self.t, self.facts, self.blind_spots, self.terms = 0.0, [], blind_spots, RECORDING
        self.figures = {each.id: each for each in (*figures, *KEEPERS)}
        self.rest(*(at if isinstance(at, tuple) else (at,)))

    @property
    def position(self):
        return Position(self.t, self.ball, tuple(self.figures.values()), self.blind_spots)

    def _tell(self, kind, place=None, **fields):
        self.t += 0.02
        self.facts.append(kind(t=self.t, place=place or self.ball.outline, **fields))
        return self

    def wait(self, seconds):
        self.t += seconds
        return self

    def shift(self, number, x, y=None, **flags):
        """Moves a figure, with no fact."""
        was = self.figures[number]
        outline = replace(was.outline, x=x, y=was.outline.y if y is None else y)
        self.figures[number] = replace(was, outline=outline, **flags)
        return self

    def flick(self, number, **more):
        return self._tell(Flick, self.figures[number].outline, figure=number, before=self.position, **more)

    def strike(self, number, struck=True):
        return self._tell(Touch, figure=number, struck=struck, position=self.position)

    def play(self, number):
        return self.flick(number).strike(number)

    def off(self, number, x=None, y=0.0):
        """The ball rolls against a resting figure."""
        place = self.figures[number].outline
        self.ball = ball(place.x - 21, place.y) if x is None else ball(x, y)
        return self.strike(number, struck=False)

    def knock(self, number, other):
        return self._tell(Contact, self.figures[other].outline, figure=number, other=other)

    def stop(self, number, x, y=None):
        self.shift(number, x, y)
        return self._tell(Rest, self.figures[number].outline, figure=number, position=self.position).wait(0.2)

    def pass_(self, number, x, y=0.0):
        """A whole flick: the figure stops where the ball lay, and the ball rolls to rest."""
        was = self.ball.outline
        return self.play(number).stop(number, was.x, was.y).rest(x, y)

    def slide(self, number, x, y=None):
        return self.flick(number).stop(number, x, y)

    def carry(self, number, x, y=None, **flags):
        self._tell(PickedUp, self.figures[number].outline, figure=number).shift(number, x, y, **flags)
        return self._tell(Placed, self.figures[number].outline, figure=number, position=self.position).wait(0.2)

    def bring(self, figure):
        self.figures[figure.id] = figure
        return self._tell(Placed, figure.outline, figure=figure.id, position=self.position).wait(0.2)

    def take_off(self, number):
        return self._tell(PickedUp, self.figures.pop(number).outline, figure=number)

    def barrier(self, number, x, y):
        return self._tell(Rebound, replace(self.figures[number].outline, x=x, y=y), off=Obstacle.BARRIER, figure=number)

    def line_up(self, home_end=End.LEFT):
        """Both teams and the ball are set for a kick-off. Figures 10 and 20 stand at the ball, outside the circle."""
        for n, (x, y) in enumerate(KICK_OFF, 1):
            for number, team, turn in ((n, Team.HOME, -home_end), (n + 10, Team.AWAY, home_end)):
                self.figures[number] = figure(number, team, x * turn, y * turn)
        return self.lift().wait(2).put(0)

    def kick_off(self, number=10, home_end=End.LEFT):
        return self.line_up(home_end).pass_(number, 60 if self.figures[number].outline.x < 0 else -60)

    def set_up_a_shot(self, team=Team.HOME, end=End.RIGHT):
        passer, shooter = (8, 9) if team is Team.HOME else (18, 19)
        return self.tap(SetPossession, team).shift(shooter, end * 370, -20).pass_(passer, end * 400)

    def score(self, team=Team.HOME, end=End.RIGHT, **doubts):
        shooter = 9 if team is Team.HOME else 19
        return self.set_up_a_shot(team, end).play(shooter).cross(end * 611, 0, **{"goal": True, **doubts}).wait(1)

    def roll(self, *places):
        for place in places:
            self.ball = ball(*place) if isinstance(place, tuple) else ball(place)
            self._tell(Roll)
        return self

    def rest(self, x, y=0.0):
        self.ball = ball(x, y)
        return self._tell(Rest, figure=None, position=self.position).wait(0.2)

    def lift(self):
        return self._tell(PickedUp, figure=None)

    def put(self, x, y=0.0):
        self.ball = ball(x, y)
        return self._tell(Placed, figure=None, position=self.position).wait(0.2)

    def post(self, x):
        self.ball = ball(x, 60)
        return self._tell(Rebound, off=Obstacle.GOAL_FRAME)

    def cross(self, x, y, goal=False, across=True):
        self.ball = ball(x, y)
        line = Side(1 if y > 0 else -1) if abs(y) > 400 else End(1 if x > 0 else -1)
        return self._tell(Crossing, line=line, across=VERDICTS[across or None], into_goal=VERDICTS[goal])

    def tap(self, decision, *details, **more):
        self.t += 0.02
        self.facts.append(decision(self.t, *details, **more))
        return self

    def tick(self, seconds):
        return self.wait(seconds).tap(Tick)

    def answer(self, decision, kind=None):
        """Answers the newest call that is open, or the newest of that kind."""
        calls = [each.call for each in self.match().standing().calls if kind in (None, each.call.kind)]
        return self.tap(decision, calls[0].id)

    def accept(self, kind=None):
        return self.answer(Accept, kind)

    def dismiss(self, kind=None):
        return self.answer(Dismiss, kind)

    def advantage(self):
        return self.answer(Advantage)

    def under(self, terms):
        self.terms = terms
        return self

    def match(self):
        match = Match(self.terms)
        for event in self.facts:
            match.add(event)
        return match

    def calls(self, *kinds):
        """Return the calls of those kinds, or by default all but touches and changes of possession."""
        calls = [call for _, call in self.match().calls]
        return [call for call in calls if (call.kind in kinds if kinds else not call.kind.commentary)]

    def in_play(self):
        return self.match().standing().play

    def guide(self):
        return self.match().guide(self.position)

    def places(self):
        """Where each piece must go, by figure."""
        targets = [each.target for each in self.guide().places]
        return {"ball" if t.ball else t.figure: t.place and (round(t.place.x), round(t.place.y)) for t in targets}

    def told(self, *kinds, shootable=False):
        """Return each call as a short string. A referred one gives only its kind, its query and an offence's clause."""
        return [_short(call) for call in self.calls(*kinds) if shootable or call.kind is not Kind.SHOOTABLE]


def _short(call):
    if call.query:
        return f"{call.kind}? {call.query}" + (f" {call.rule}" if call.sanction and call.kind != "offside" else "")
    sanction = call.sanction if call.sanction not in ("restart", call.kind) else None
    parts = call.kind, call.team, call.period, call.card, sanction, call.restart, call.taker, call.rule
    return " ".join(filter(None, parts))


def table(cases):
    """For `parametrize`: named cases of a move and the calls that it should give."""
    return {"argnames": ("move", "told"), "argvalues": cases.values(), "ids": cases}


def refusal(move):
    """Return why the last event is refused."""
    *earlier, last = move.facts
    match = Match(move.terms, earlier)
    with pytest.raises(Refused) as refused:
        match.add(last)
    return refused.value.reason
