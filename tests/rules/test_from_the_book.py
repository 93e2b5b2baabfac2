"""Situations in which flicks overlap, each with the ruling that the federation's Italian text gives it."""

import pytest

from rules.values.calls import Kind, Restart
from rules.values.events import AwardRestart, Penalise
from rules.values.pitch import End
from rules.values.position import Team
from tests.rules.fast_play import SPARE, FastPlay
from tests.rules.moves import RIGHT_KEEPER, table

GOAL, AWAY_GOAL = "goal home kick_off away 7.1.1", "goal away kick_off home 7.1.1"
TO_AWAY, TO_HOME = "possession away 5.1.2", "possession home 5.1.2"
LATE, NO_GOAL = "back home 5.1.3", "no_goal home goal_flick away 4.3.4"
OFFSIDE = "offside home free_flick away 12.2.1"
FOURTH = "flick_limit home free_flick away 5.2.1"


def rolling(**more):
    """Home's 1 has passed, and the ball rolls along y = 0 past x = 100."""
    places = {"h1": (-30, 0), "h2": (100, -140), "h3": (200, 130)} | more
    return FastPlay((0, 0), **places).hits(1).to(100, 0, 0.3).halts(1)


def missed(**more):
    """Home's 2 has gone behind the rolling ball, and is still sliding."""
    return rolling(**more).flick(2).to(190, 0, 0.3).shift(2, 90, 50)


def intercepted(**more):
    return rolling(a11=(200, 15), **more).to(185).meets(11)


def shot(**more):
    return FastPlay((400, 0), h1=(370, 0), **more).hits(1)


def stranded(**more):
    """Away's spare has played the ball against home's 1, and is still on."""
    play = FastPlay((500, 80), Team.AWAY, h1=(330, 80), h2=(350, -120), h3=(380, 200), **more).slide(3, 380, 220)
    return play.brings_on_the_spare().hits(SPARE).to(351, 80).meets(1).to(370, 60).halts(SPARE).stops()


def restart(kind, ball, **places):
    return FastPlay((-100, 100), **places).tap(AwardRestart, kind, Team.HOME, ball).lift().wait(2).put(*ball).wait(1)


def thrice(**more):
    return FastPlay((-200, 0), h1=(-230, 0), **more).passes(1, -150).passes(1, -100).passes(1, -50)


def high_line(**more):
    """Away's 20 is the last defender, at x = 400."""
    return FastPlay((200, 0), **{"h1": (170, 0), "h2": (450, 150), "a20": (400, -200)} | more)


POSSESSION = {
    "5.1.2 a miss, then the ball meets a standing team-mate": (
        missed(h4=(260, 10)).to(240).meets(4).to(245, -30).stop(2, 88, 90).stops(),
        [TO_AWAY],
    ),
    "5.1.2 two volleys in turn keep the ball": (
        rolling().hits(2).to(180, 60).halts(2).hits(3).to(150, -20).halts(3).stops(),
        [],
    ),
    "5.1.3 a team-mate is flicked after the miss, and hits the ball": (
        missed().hits(3).to(200, -80).stop(2, 88, 90).halts(3).stops(),
        [TO_AWAY, LATE],
    ),
    "5.1.3 the same after the figure that missed has stopped": (
        missed().stop(2, 89, 60).wait(-0.2).to(220).hits(3).to(230, -80).halts(3).stops(),
        [TO_AWAY, LATE],
    ),
    "5.1.3 it is flicked after the miss, and touches nothing": (
        missed().stop(2, 89, 60).wait(-0.2).to(220).flick(3).to(280).stop(3, 190, 60).stops(),
        [TO_AWAY],
    ),
    "5.1.3 after an interception it hits a figure": (
        intercepted().to(190, -30).flick(3).to(192, -50).knock(3, 11).halts(3, 11).stops(),
        [LATE],
    ),
    "5.1.3 flicked before the interception, it hits a figure after it": (
        rolling(a11=(200, 15)).flick(3).to(185, 0, 0.08).meets(11).to(187, -10, 0.04).knock(3, 11).halts(3, 11).stops(),
        [LATE],
    ),
    "5.1.2 off a defender onto a standing team-mate, then a volley": (
        intercepted(h4=(190, -80)).to(188, -59).meets(4).to(220, -40).hits(3).to(240, -120).halts(3).stops(),
        [],
    ),
    "5.3.2 the striker follows through onto the rebound": (
        FastPlay((0, 0), h1=(-30, 0), a11=(70, 0))
        .hits(1)
        .to(49)
        .meets(11)
        .to(30)
        .shift(1, 9)
        .strike(1)
        .halts(1)
        .stops(),
        [],
    ),
    "6.1.2 the blocker was on its way when the pass was intercepted": (
        rolling(a11=(200, 15), a12=(300, -90)).flick(12).to(185).meets(11).to(190, -40).arrives(12).to(90, 0).stops(),
        [TO_AWAY],
    ),
    "6.1.2 and it misses the loose ball": (
        rolling(a11=(200, 15), a12=(330, -90)).flick(12).to(185).meets(11).to(190, -40).stop(12, 260, -90).stops(),
        [TO_AWAY],
    ),
    "5.2.4 the defender flicks at the loose ball, and misses in turn": (
        intercepted(a12=(330, -150)).to(190, -40, 0.3).flick(12).to(192, -60).stop(12, 200, -160).stops(),
        [TO_AWAY, TO_HOME],
    ),
    "6.2.11 the blocker takes the ball after the attacker has gone past": (
        rolling(a12=(300, 40)).flick(2).flick(12).to(190, 0, 0.26).shift(2, 90, 50).arrives(12).to(60, -40).stops(),
        [TO_AWAY],
    ),
    "6.2.7 the blocker takes it before the attacker has got there": (
        rolling(a12=(190, 40)).flick(2).flick(12).to(130, 0, 0.08).shift(2, 128, -90).arrives(12).to(60, -40).stops(),
        ["back away back_on_the_fly 6.2.7"],
    ),
    "6.2.3 a block-flick sent while the miss still slides is no miss": (
        missed(a12=(330, 200)).flick(12).stop(2, 88, 90).stop(12, 280, 120).stops(),
        [TO_AWAY],
    ),
    "6.2.10 the attacker misses, and the blocker hits a figure": (
        missed(a12=(260, 200)).flick(12).knock(12, 3).halts(12, 3).stop(2, 88, 90).stops(),
        ["back away 6.2.10"],
    ),
    "5.3.3 the figure that has missed runs into another": (
        missed(a12=(88, 110)).knock(2, 12).stop(2, 89, 90).halts(12).stops(),
        ["back home back_and_change 5.3.3"],
    ),
    "2.3.7 a defender felled earlier in the same run of volleys still intercepts": (
        rolling(a11=(200, 100), h3=(250, 200))
        .shift(11, 200, 100, lying=True)
        .hits(2)
        .to(183, 85)
        .meets(11)
        .to(150, 120)
        .halts(2)
        .stops(),
        [TO_AWAY],
    ),
}
GOALS = {
    "7.1.1 a volley from inside, off a pass from outside": (
        FastPlay((200, 0), h1=(170, 0), h2=(280, -90)).hits(1).to(330, 0, 0.4).halts(1).hits(2).goes_in(),
        [GOAL],
    ),
    "7.1.1 a volley before the ball is wholly in": (
        FastPlay((200, 0), h1=(170, 0), h2=(260, -90)).hits(1).to(305, 0, 0.4).halts(1).hits(2).goes_in(),
        ["no_goal home goal_flick away 7.2.1"],
    ),
    "7.1.1 the volleyer comes from its own half": (
        FastPlay((200, 0), h1=(170, 0), h2=(-40, -60)).hits(1).to(330, 0, 0.4).halts(1).hits(2).goes_in(),
        ["no_goal home goal_flick away 7.2.1"],
    ),
    "8.1.2 a save comes back off a standing attacker, and is volleyed in": (
        shot(h2=(480, -90), h3=(400, -150)).halts(1).saved().to(497, -77).meets(2).to(500, -50).hits(3).goes_in(),
        [GOAL],
    ),
    "5.3.2 the shooter follows through onto the save": (
        shot().saved().to(480, 10).shift(1, 459, 8).strike(1).goes_in(),
        [GOAL],
    ),
    "5.1.3 the rebound is hit in off the goalkeeper": (
        shot(h2=(420, -150)).halts(1).saved().to(500, -60).hits(2).saved().goes_in(),
        [LATE, NO_GOAL],
    ),
    "2.5.1 the rebound from a post is still the attacker's": (
        shot(h2=(430, 150)).halts(1).to(580, 60).post(588).to(500, 70).hits(2).goes_in(),
        [GOAL],
    ),
    "4.3.5 the side that has lost the ball knocks it into its own goal": (
        FastPlay((-400, 0), h1=(-430, 0), h2=(-330, 90), a11=(-330, 0))
        .hits(1)
        .to(-351)
        .halts(1)
        .meets(11)
        .to(-390, 50)
        .hits(2)
        .goes_in(end=End.LEFT),
        [LATE, "goal away kick_off home 7.3.1"],
    ),
    "4.3.4 a blocker knocks the ball into the attacker's goal": (
        FastPlay((-450, 0), h1=(-480, 20), a11=(-300, -90))
        .hits(1)
        .to(-400, -30)
        .halts(1)
        .hits(11)
        .goes_in(end=End.LEFT),
        ["back away back_on_the_fly 6.2.7", "no_goal away goal_flick home 4.3.4"],
    ),
    "6.1.2 the blocker scores with the ball that its team-mate has intercepted": (
        FastPlay((-450, 0), h1=(-480, 0), h10=(-570, 250), a11=(-380, 0), a12=(-300, -120))
        .hits(1)
        .flick(12)
        .to(-401)
        .halts(1)
        .meets(11)
        .to(-420, -40)
        .arrives(12)
        .goes_in(end=End.LEFT),
        [AWAY_GOAL],
    ),
    "4.3.7 the attacker plays on after the blocker has hit a figure, and scores": (
        FastPlay((200, 0), h1=(170, 0), h2=(280, -90), h3=(100, 200), a11=(0, 200))
        .hits(1)
        .flick(11)
        .to(260)
        .knock(11, 3)
        .to(330, 0, 0.3)
        .hits(2)
        .goes_in(),
        ["back away 6.2.7", GOAL],
    ),
    "9.2.5 the third flick by one figure scores into the empty goal": (
        stranded().passes(1, 400, 40).passes(1, 430, 20).hits(1).goes_in(),
        [GOAL],
    ),
    "9.2.5 three on the fly": (
        stranded().hits(1).to(400, 40).halts(1).hits(1).to(440, 20).halts(1).hits(1).goes_in(),
        [GOAL],
    ),
    "9.2.5 three, and a second figure on the fly": (
        stranded().passes(1, 400, 40).passes(1, 430, 20).hits(1).to(450, -20).halts(1).hits(2).goes_in(),
        ["no_goal home goal_flick away 9.2.5"],
    ),
    "9.2.5 one, and a second figure on the fly": (
        stranded().hits(1).to(420, -20).halts(1).hits(2).goes_in(),
        ["no_goal home goal_flick away 9.2.5"],
    ),
    "9.2.2 the goalkeeper is back before the second figure plays": (
        stranded().passes(1, 420, -20).take_off(SPARE).shift(RIGHT_KEEPER, 590).hits(2).goes_in(),
        [GOAL],
    ),
    "9.2.3 the ball is lost a second time with the spare still on": (
        stranded(a11=(440, 60))
        .slide(3, 300, 260)
        .hits(11)
        .to(351, 80)
        .meets(1)
        .to(370, 50)
        .halts(11)
        .stops()
        .hits(1)
        .to(420, -20)
        .halts(1)
        .hits(2)
        .goes_in(),
        [GOAL],
    ),
}
OUTS = {
    "13.1.3 a save, off an attacker in the area, and out from the area": (
        shot(h2=(450, 250), a20=(570, -300)).saved().to(465, 235).meets(2).goes_out(470, 412),
        ["out away flick_in away 13.1.3"],
    ),
    "13.1.3 the same, and out in midfield": (
        shot(h2=(450, 250), a20=(570, -300)).saved().to(455, 230).meets(2).goes_out(200, 412),
        ["out home flick_in home 13.1.3"],
    ),
    "13.1.3 the attacker stands on the shooting line": (
        shot(h2=(303, 250), a20=(570, -300)).saved().to(322, 242).meets(2).goes_out(360, 412),
        ["out home flick_in home 13.1.3"],
    ),
    "13.1.1 the defender plays the saved ball out": (
        shot(a11=(480, -100)).saved().to(500, -150).hits(11).goes_out(520, -412),
        ["out home flick_in home 13.1.1"],
    ),
    "4.3.3 the side that has lost the ball knocks it out off a defender": (
        intercepted(a12=(180, -150)).to(190, -40).hits(3).to(178, -129).meets(12).goes_out(100, -412),
        [LATE, "out away flick_in away 4.3.3"],
    ),
    "15.1.1 a volley from inside is forced over the goal line": (
        FastPlay((200, 0), h1=(170, 0), h2=(280, -90), a11=(450, 110))
        .hits(1)
        .to(330, 0, 0.4)
        .hits(2)
        .to(440, 92)
        .meets(11)
        .goes_out(612, 130),
        ["out home corner_flick home 15.1.1"],
    ),
}
COUNTS = {
    "5.2.1 the fourth flick misses the rolling ball": (
        FastPlay((-200, 0), h1=(-230, 0))
        .passes(1, -150)
        .passes(1, -100)
        .hits(1)
        .to(-50)
        .halts(1)
        .flick(1)
        .to(0)
        .stop(1, -60, 90)
        .stops(),
        [FOURTH],
    ),
    "5.2.1 a team-mate misses after three": (thrice(h2=(-100, 100)).slide(2, 0, 80), []),
    "5.2.3 three flicks, a save that comes back to the same figure, and three more": (
        FastPlay((330, 0), h1=(300, 0))
        .passes(1, 360)
        .passes(1, 400)
        .hits(1)
        .halts(1)
        .saved()
        .to(400)
        .meets(1)
        .to(410, 10)
        .stops()
        .passes(1, 440, 20),
        [],
    ),
    "4.2.6 the kick-off's taker tries again, and misses": (
        restart(Restart.KICK_OFF, (0, 0), h1=(-30, 0)).passes(1, 60).slide(1, 60, 70),
        ["back home back_and_change 4.2.6"],
    ),
    "10.2.9 the taker volleys its own free-flick": (
        restart(Restart.FREE_FLICK, (0, 100), h1=(-30, 100)).hits(1).to(60, 100, 0.4).halts(1).hits(1).to(150, 100),
        ["back home back_and_change 10.2.9"],
    ),
    "10.1.1 an indirect free-flick is volleyed in by a team-mate": (
        restart(Restart.FREE_FLICK, (250, 0), h1=(220, 0), h2=(280, -90)).hits(1).to(330, 0, 0.4).hits(2).goes_in(),
        [GOAL],
    ),
    "13.2.14 a flick-in is volleyed on into the far quarter": (
        restart(Restart.FLICK_IN, (-150, 399), h1=(-180, 425), h2=(-200, 200))
        .hits(1)
        .to(-90, 250, 0.4)
        .shift(1, -160, 416)
        .halts(1)
        .hits(2)
        .to(400, 200, 0.5)
        .stops(),
        [],
    ),
    "14.2.8 a goal-flick comes back into the area off a defender": (
        restart(Restart.GOAL_FLICK, (-560, 60), h1=(-590, 60), a11=(-280, 60))
        .hits(1)
        .to(-301, 60)
        .meets(11)
        .to(-450)
        .stops(),
        [],
    ),
    "15.2.6 the second early corner-flick": (
        restart(Restart.CORNER_FLICK, (588, 388), h1=(610, 410))
        .tap(Penalise, Team.HOME, "15.2.6")
        .hits(1)
        .to(450, 200)
        .tap(Penalise, Team.HOME, "15.2.6"),
        ["offence home retake corner_flick home 15.2.6", "offence home free_flick away 15.2.6"],
    ),
}
OFFSIDES = {
    "12.1.1 the cover does not get far enough back": (
        high_line(h3=(230, -90)).hits(1).flick(20).to(260, 0, 0.3).shift(20, 425).hits(3).to(480, 60).stops(),
        [OFFSIDE],
    ),
    "12.1.1 the cover stops between the flick and the touch": (
        high_line(h3=(230, -90))
        .hits(1)
        .flick(20)
        .to(260, 0, 0.3)
        .flick(3)
        .stop(20, 490)
        .arrives(3)
        .to(520, 60)
        .stops(),
        [],
    ),
    "12.2.6 the defender steps up between the flick and the touch": (
        high_line(a20=(480, -200)).flick(1).flick(20).wait(0.1).shift(20, 380).arrives(1).to(520, 60).stops(),
        [],
    ),
    "12.2.8 it had stepped up and stopped before the volley": (
        high_line(a20=(480, -200), h3=(230, -90))
        .hits(1)
        .flick(20)
        .to(240, 0, 0.3)
        .stop(20, 380)
        .to(260)
        .hits(3)
        .to(520, 60)
        .stops(),
        [OFFSIDE],
    ),
    "12.3.1 the passer runs on past the defender, and a team-mate volleys": (
        high_line(h2=(230, -90)).hits(1).to(260, 0, 0.3).shift(1, 450, 150).hits(2).goes_out(612, -150),
        ["out away goal_flick away 14.1.1"],
    ),
    "12.2.7 the corner is stopped, and played on with the taker left where it is": (
        restart(Restart.CORNER_FLICK, (588, -388), h1=(610, -410), h2=(300, -100), a20=(480, 100))
        .hits(1)
        .to(400, -150, 0.5)
        .stop(1, 570, -360)
        .stops()
        .hits(2)
        .to(520, -190)
        .stops(),
        [OFFSIDE],
    ),
    "2.1.1 a defender that slid off beside its goal line counts where it left": (
        high_line(a11=(280, 380)).passes(1, 230).slide(11, 560, 480).hits(1).to(520, 60).stops(),
        [OFFSIDE],
    ),
    "2.1.1 an attacker that left deep in the area, and slid back outside": (
        FastPlay((470, 380), h1=(500, 370), h2=(200, 250), a20=(400, -200))
        .hits(1)
        .to(280, 280, 0.4)
        .stop(1, 330, 480)
        .stops()
        .hits(2)
        .to(480, 300)
        .stops(),
        [OFFSIDE],
    ),
}


@pytest.mark.parametrize(**table(POSSESSION))
def test_who_has_the_ball(move, told):
    assert move.heard(Kind.POSSESSION) == told


@pytest.mark.parametrize(**table(GOALS | OUTS | COUNTS | OFFSIDES))
def test_the_call(move, told):
    assert move.heard() == told
