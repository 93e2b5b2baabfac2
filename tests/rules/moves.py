"""Scripts that give the facts of a move, as the camera would. Home attacks the right-hand goal."""

from dataclasses import replace

from rules.match.fold import fold
from rules.match.ground import Ground
from rules.match.sides import Sides
from rules.match.state import State
from rules.values.ends import Ends
from rules.values.facts import Contact, Crossing, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, Touch
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Position, Role
from tests.rules.positions import PITCH, ball, figure

GROUND = Ground(PITCH, Sides(Ends(End.LEFT), named=True))
VERDICTS = {True: Verdict.YES, False: Verdict.NO, None: Verdict.CLOSE}
LEFT_KEEPER, RIGHT_KEEPER = 21, 22
KEEPERS = [
    figure(number, None, end * 590, role=Role.KEEPER, keeps=end)
    for number, end in ((LEFT_KEEPER, End.LEFT), (RIGHT_KEEPER, End.RIGHT))
]


class Move:
    def __init__(self, at, *figures, blind_spots=()):
        self.t, self.facts, self.blind_spots = 0.0, [], blind_spots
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

    def folded(self, ground=GROUND):
        state, calls = State(), []
        for fact in self.facts:
            state, made = fold(state, fact, ground)
            calls += made
        return state, calls

    def told(self, shootable=False, ground=GROUND):
        """Each call in short. A referred one is only its kind and its query."""
        return [
            f"{call.kind}? {call.query}"
            if call.query
            else " ".join(filter(None, (call.kind, call.team, call.restart, call.taker, call.rule)))
            for call in self.folded(ground)[1]
            if shootable or call.kind != "shootable"
        ]


def table(cases):
    """For `parametrize`: named cases of a move and what is told of it."""
    return {"argnames": ("move", "told"), "argvalues": cases.values(), "ids": cases}
