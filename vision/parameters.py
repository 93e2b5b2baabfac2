"""Every number by which pieces are followed and events are decided, as one frozen value.

A name ends in its unit. A cost is a negative log-odds, and a chance is a probability.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class MotionModel:
    friction_mm_s2: float  # the usual slowing
    acceleration_sigma_mm_s2: float  # how far any one movement departs from that, along its line or across it


@dataclass(frozen=True)
class Scheduling:
    """Where the measurer looks, and how often."""

    glance_s: float = 0.05  # between looks at a piece that has changed and is doing nothing that matters
    overdue: float = 1.6  # times that, before it is worth a batch of its own
    rolling_s: float = 0.03
    fast_mm_s: float = 350.0
    near_mm: float = 45.0  # between centres: a moving figure this near the ball may be about to touch it
    eager_s: float = 0.07  # a piece that has just set off or gone is sought in every frame for this long
    plain_change: float = 2.5  # times the least that counts, in a thumbnail: such a change cannot wait
    recheck_s: float = 0.2  # one piece that seems unchanged is still measured this often
    sweep_s: float = 0.098  # hands are found this often: they move about a finger's width meanwhile
    stirred_cells: int = 16  # of the change map. Fewer are only a piece, and no hand
    flight_tiles: int = 8  # of the detector, in one frame, for a ball that has just been lost
    lost_tiles: int = 3  # for any other lost piece
    sweep_tiles: int = 3  # for changes that nothing explains
    astray_mm: float = 40.0  # a figure found this far from its prediction may be another
    bare_share: float = 0.3  # of the cells at an empty place are cloth, whatever lines and neighbours are there
    least_chance: float = 0.15  # below this a close-up shows nothing
    most_candidates: int = 120  # a table holds 26 pieces; the rest is clutter, and the surest go first
    cloth_tile_s: float = 0.15  # between tiles of the second opinion, while a team is short
    readings_s: float = 1.0  # between its readings of the pieces, whose colours change only with the light


@dataclass(frozen=True)
class Tracking:
    """How a piece's place is filtered."""

    rolling: MotionModel = MotionModel(750.0, 900.0)  # a ball on baize, its first skid included
    sliding: MotionModel = MotionModel(2000.0, 1200.0)  # from a polished base to a dry one
    held: MotionModel = MotionModel(0.0, 5000.0)  # a hand or a rod
    fastest_hand_mm_s: float = 150.0  # a piece at a hand that is faster than this may be sliding past it
    gate: float = 16.0  # squared sigmas. A detection further from its prediction shows a contact
    timing_sigma_s: float = 0.002  # of a frame's time, which a rolling shutter spreads
    longest_interval_s: float = 0.15  # two detections further apart than this say nothing of velocity
    coasting_s: float = 0.1  # a lost piece is presumed to keep on for this long
    on_the_move_s: float = 0.4  # and may be moving anywhere for this long
    rest_s: float = 0.2  # in one place for this long is at rest: the slowest roll goes further
    still_sigmas: float = 2.0  # how far a detection may stray from that place
    still_mm: float = 0.35  # besides that, for the compression of the picture
    glimpse_mm: float = 3.0  # a finger over part of a base shifts its detection by less
    obscured_sigma_ratio: float = 1.8  # and widens its sigma by more
    averaged_detections: int = 4  # their errors are mostly shared, so more would not help
    restate_mm: float = 0.25  # a resting piece's place is restated only for a larger correction
    same_place_mm: float = 2.0  # no hand sets another figure down so exactly
    confirming_detections: int = 3  # a ghost seldom lasts longer
    memory: float = 0.7  # of what earlier detections said about kind and look, against a new one as clear
    new_piece_chance: float = 0.6
    least_on_cloth: float = 0.2  # with less cloth round it, something new is more likely print on a sleeve
    forget_s: float = 20.0  # a missing piece keeps its id this long, in case it is being carried
    forget_other_ball_s: float = 0.5  # a ball that is not in play has none, and would catch the real one as it passed
    forget_ghost_s: float = 0.05


@dataclass(frozen=True)
class Association:
    """Which detection is which piece."""

    same_piece_mm: float = 9.0  # two centres closer than this are one piece seen twice
    part_of_mm: float = 16.0  # a vague figure this near a clearer piece is its head, arm or rod
    vague_chance: float = 0.8
    usual_miss_mm: float = 5.0  # of a prediction, beyond the filter's own sigma: contacts are not modelled
    gate_mm: float = 20.0  # at that sigma. A detection inside the gate needs less proof
    top_ball_mm_s: float = 10_000.0  # the hardest shot
    top_figure_mm_s: float = 5_000.0  # the hardest flick
    top_keeper_mm_s: float = 2_000.0  # a dive
    unconfirmed_reach_mm: float = 80.0  # or a ghost could claim any detection
    in_step_chance: float = 0.25  # the least, of being the right kind, inside the gate
    gone_chance: float = 0.6  # outside it, for a piece whose place is empty
    flicked_chance: float = 0.75  # for a figure that a finger has just covered
    still_hidden_chance: float = 0.93  # for a piece that may still be under a hand
    fingertip_chance: float = 0.9  # the most that a fingertip scores as a piece
    half_hidden: float = 0.25  # of an outline. With more hidden, its place may be far out
    flicked_s: float = 0.25  # a flicked figure comes out from under the hand within this
    taken_s: float = 0.6  # out of sight this long and gone from its place, a figure is not merely on the move
    fast_mm_s: float = 1000.0  # a piece this fast is not struck again
    far_ball_mm: float = 120.0  # a blurred ball this far from its prediction must have only just been seen
    streak_s: float = 0.12  # that is, within this
    unpaired_cost: float = 22.0  # a dearer pairing is two different pieces
    hidden_cost: float = 2.0  # a piece under a hand has most likely stayed there
    unconfirmed_cost: float = 4.0
    same_kit_cost: float = 7.0  # the unlikeness of team-mates
    alike_cost: float = 13.0  # the most at which two figures could be taken for each other
    another_kit_cost: float = 15.0  # the least at which they cannot
    changed_look_cost: float = 4.0  # the most that a look counts against a piece that can turn another side up
    wrong_kit_cost: float = 18.0  # and against any other


@dataclass(frozen=True)
class Events:
    settled_s: float = 1.0  # by then every fact about a lost ball has been told


@dataclass(frozen=True)
class Parameters:
    scheduling: Scheduling = Scheduling()
    tracking: Tracking = Tracking()
    association: Association = Association()
    events: Events = Events()


PARAMETERS = Parameters()
