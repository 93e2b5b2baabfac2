"""Scripts of ten-a-side play in which flicks overlap. Home is 1 to 10 and attacks the right-hand goal."""

from rules.values.calls import Kind
from rules.values.events import SetPossession, Surveyed
from rules.values.pitch import End
from rules.values.position import Role, Team
from tests.rules.moves import RIGHT_KEEPER, Move, _short
from tests.rules.positions import figure
from tests.rules.test_flicks import MARKED

SPARE = 30


class FastPlay(Move):
    """Figures that are not named stand out of the way, in home's half. Away's 20 keeps everyone onside."""

    def __init__(self, at, attacker=Team.HOME, **named):
        places = {n: (-270 + 26 * (n % 10), 345 if n <= 10 else -345) for n in range(1, 21)} | {20: (570, 300)}
        places |= {int(name[1:]): place for name, place in named.items()}
        super().__init__(at, *(figure(n, Team.HOME if n <= 10 else Team.AWAY, *xy) for n, xy in places.items()))
        self.tap(Surveyed, MARKED).lift().put(*at).tap(SetPossession, attacker).wait(1)

    def to(self, x, y=0.0, seconds=0.16):
        """The ball rolls there, and is seen in every frame."""
        start, frames = self.ball.outline, round(seconds / 0.02)
        shares = (n / frames for n in range(1, frames + 1))
        return self.roll(*((start.x + (x - start.x) * s, start.y + (y - start.y) * s) for s in shares))

    def hits(self, number):
        """Flick the figure so that it meets the ball at its present place."""
        return self.flick(number).wait(0.06).arrives(number)

    def arrives(self, number):
        base, ball = self.figures[number].outline, self.ball.outline
        way = complex(ball.x - base.x, ball.y - base.y)
        at = complex(ball.x, ball.y) - 21 * way / abs(way)
        return self.shift(number, at.real, at.imag).strike(number)

    def meets(self, number):
        return self.strike(number, struck=False)

    def halts(self, *numbers):
        """Stop these figures where they are."""
        for number in numbers:
            self.stop(number, self.figures[number].outline.x).wait(-0.2)
        return self

    def stops(self):
        return self.rest(self.ball.outline.x, self.ball.outline.y).wait(1.5)

    def passes(self, number, x, y=0.0):
        return self.hits(number).to(x, y, 0.4).halts(number).stops()

    def goes_in(self, y=35.0, end=End.RIGHT):
        return self.to(end * 595, y).cross(end * 612, y, goal=True)

    def goes_out(self, x, y):
        return self.to(x * 0.97, y * 0.97).cross(x, y)

    def saved(self):
        return self.to(566).strike(RIGHT_KEEPER)

    def brings_on_the_spare(self):
        return self.shift(RIGHT_KEEPER, 640).bring(figure(SPARE, None, 560, 80, role=Role.SPARE, keeps=End.RIGHT))

    def heard(self, *also):
        """Return the calls without touches. "Shootable" and changes of possession are included only on request."""
        unheard = {Kind.TOUCH, Kind.SHOOTABLE, Kind.POSSESSION} - {*also}
        return [_short(call) for _, call in self.match().calls if call.kind not in unheard]
