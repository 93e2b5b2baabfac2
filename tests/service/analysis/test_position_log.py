"""Which frames get a line in positions.jsonl."""

import io
import json

from rules.values.position import BlindSpot
from service.storage.positions import PositionLog, position_record
from tests.rules.positions import away, ball, home, judged

FPS = 50
HAND = (BlindSpot(500, 560, 0, 90),)


def lines(scenes):
    """Returns the lines by the numbers of their frames."""
    log = PositionLog(file := io.StringIO())
    for frame, scene in enumerate(scenes):
        log.add(frame / FPS, scene)
    log.flush()
    return {round(line.pop("t") * FPS): line for line in map(json.loads, file.getvalue().splitlines())}


def test_a_line_of_the_file_is_the_record_that_the_tablet_gets():
    first, second = (judged(ball(n), home(450.004), away(420 - n), blind_spots=HAND) for n in (0, 9))
    records = {0: {"ball": None, "figures": []}, 2: position_record(first), 3: position_record(second)}
    assert lines([None, None, first, second]) == records


def test_jitter_has_no_line_but_a_creep_has():
    assert [*lines(judged(ball(n % 2 / 10), home(450 + n % 3 / 20)) for n in range(100))] == [0]
    assert [*lines(judged(ball(0), home(450 + n * 0.003)) for n in range(100))] == [0, 67]


def test_a_slide_is_sampled_and_each_resting_place_has_its_line_while_another_piece_slides_on():
    written = lines(judged(ball(min(n, 40)), home(-400 + min(n, 17))) for n in range(60))
    assert [*written] == [0, 13, 17, 30, 40]
    assert (written[17]["figures"][0]["x"], written[40]["ball"]["x"]) == (-383, 40)


def test_a_verdict_that_holds_for_one_frame_has_its_line():
    def scene(n):
        hand = HAND * (n == 9)
        return judged(ball(320 if n == 3 else 300), home(450, seen=n != 6), away(420), blind_spots=hand)

    written = lines(map(scene, range(20)))
    assert [*written] == [0, 3, 4, 6, 7, 9, 10]
    assert written[3]["ball"]["shootable"]["verdict"] == "yes"
    assert written[9]["figures"][0]["offside"]["verdict"] == "unseen"


def test_a_margin_that_is_measured_afresh_while_the_pieces_stand_has_a_line():
    written = lines(judged(ball(0), home(450, radius=10 if n < 5 else 10.5)) for n in range(30))
    assert [line["figures"][0]["radius"] for line in written.values()] == [10, 10.5]
