"""Every number by which pieces are followed and events are decided, as one frozen value.

A name ends in its unit. A cost is a negative log-odds, and a chance is a probability.
"""

from __future__ import annotations

from dataclasses import dataclass

from rules.values.position import TOP_FIGURE_MM_S


@dataclass(frozen=True)
class MotionModel:
    friction_mm_s2: float  # the usual slowing
    acceleration_sigma_mm_s2: float  # how far any one movement departs from that, along its line or across it


@dataclass(frozen=True)
class Scheduling:
    """Where the measurer looks, and how often."""

    idle_s: float = 0.085  # between close-ups of a piece that is doing nothing that matters
    early_share: float = 0.55  # of its wait, after which a piece goes along with a batch that is due anyway
    most_sigma_mm: float = 8.0  # of a prediction. A piece further off its aim needs a second close-up
    frame_s: float = 0.018  # the least time to the next chance of one
    horizon_s: float = 0.03  # a piece that could meet another within this is measured in every frame
    near_mm: float = 28.0  # between centres, for that: two radii, and the error of a prediction
    lob_s: float = 0.12  # of a fast ball's way to a line, which shows whether it is in the air
    keeper_near_mm: float = 60.0  # a goalkeeper this near the ball may be about to meet it
    rod_mm: float = 90.0  # from the middle of a goal line, within which the ball may meet a rod, which has no track
    slow_mm_s: float = 200.0  # a piece this slow goes less than a base's radius between frames, and waits a little
    slow_s: float = 0.03  # that it waits between measurements
    lost_s: float = 0.25  # between close-ups of a lost figure's place, where it may have been nudged or raised
    lost_ball_s: float = 0.05  # between searches for a ball that is under a hand, where it may be passed
    search_mm: float = 150.0  # round a lost piece, and as much again for each frame in which a shot may have travelled
    repeat_mm_s: float = 120.0  # a piece this fast that has not moved at all shows a repeated frame
    repeat_levels: float = 24.0  # of 255: the most that compression changes any pixel of one
    repeat_outliers: float = 1e-4  # the share of pixels that it may change by more, even so
    repeat_s: float = 0.09  # for longer than this, the piece has simply stopped
    smearing_s: float = 0.02  # a longer exposure smears a flicked figure over more than its own width
    shadow_mm: float = 55.0  # a streak this near a moving piece may be its shadow
    eager_s: float = 0.06  # a piece that has just set off or gone is sought in every frame for this long
    new_leg_s: float = 0.11  # and the ball for this long, since it takes four samples to confirm a leg
    plain_change: float = 2.5  # times the least that counts, in a thumbnail: such a change cannot wait
    recheck_s: float = 0.5  # one piece that seems unchanged is still measured this often
    doubtful_s: float = 8.0  # and one that was not plain when last measured goes ahead of the others by this
    sweep_s: float = 0.13  # hands are found this often: at a piece, they move about a finger's width meanwhile
    changed_cells: int = 16  # of the change map. Fewer are only a piece, and no hand
    swept_cells: int = 400  # as a hand changes when it moves by more than a cell of the occlusion mask
    flight_tiles: int = 8  # of the detector, in one frame, for a ball that has just been lost
    lost_tiles: int = 3  # for any other lost piece
    sweep_tiles: int = 2  # for changes that nothing explains
    most_unresolved: int = 12  # places at a hand that are kept for a second look
    astray_mm: float = 40.0  # a figure found this far from its prediction may be another
    bare_share: float = 0.3  # of the cells at an empty place are cloth, whatever lines and neighbours are there
    fingertip_score: float = 0.4  # of the detector. Beside a hand, less is not worth a close-up
    least_chance: float = 0.15  # below this a close-up shows nothing
    most_candidates: int = 120  # a table holds 26 pieces; the rest is clutter, and the surest go first
    cloth_tile_s: float = 0.25  # between tiles of the second opinion, while a team is short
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
    partial_view_mm: float = 3.0  # a finger over part of a base shifts its detection by less
    obscured_sigma_ratio: float = 1.8  # and widens its sigma by more
    averaged_detections: int = 4  # their errors are mostly shared, so more would not help
    restate_mm: float = 0.25  # a resting piece's place is restated only for a larger correction
    confirming_detections: int = 3  # a false detection seldom lasts longer
    memory: float = 0.7  # of what earlier detections said about kind and appearance, against a new one as clear
    clear_view_weight: float = 0.5  # the least weight of a clear view's colours, against one as sharp as those before
    partial_view_weight: float = 0.25  # the most weight of any other view's, once there has been a clear one
    new_piece_chance: float = 0.6  # for a detection that no track expects
    least_on_cloth: float = 0.2  # with less cloth round it, something new is more likely print on a sleeve
    forget_s: float = 20.0  # a missing piece keeps its id this long, in case it is being carried
    forget_other_ball_s: float = 0.5  # a ball that is not in play has none, and would catch the real one as it passed
    tentative_misses: int = 2  # frames in a row, after which a doubtful track is dropped


@dataclass(frozen=True)
class Association:
    """Which detection is which piece."""

    same_piece_mm: float = 9.0  # two centres closer than this are one piece seen twice
    part_of_mm: float = 16.0  # a vague figure this near a clearer piece is its head, arm or rod
    vague_chance: float = 0.8  # below which a figure is vague
    usual_error_mm: float = 5.0  # of a prediction, beyond the filter's own sigma: contacts are not modelled
    gate_mm: float = 20.0  # at that sigma. A detection inside the gate needs less proof
    top_ball_mm_s: float = 10_000.0  # the hardest shot
    top_figure_mm_s: float = TOP_FIGURE_MM_S  # the hardest flick
    top_keeper_mm_s: float = 2_000.0  # a dive
    set_off_mm: float = 40.0  # a figure found further from where it stood could be any that a hand has just covered
    unconfirmed_reach_mm: float = 80.0  # or a false detection could claim any detection
    in_gate_chance: float = 0.25  # the least, of being the right kind, inside the gate
    gone_chance: float = 0.6  # outside it, for a piece whose place is empty
    flicked_chance: float = 0.75  # for a figure that a finger has just covered
    still_hidden_chance: float = 0.93  # for a piece that may still be under a hand
    fingertip_chance: float = 0.9  # the most that a fingertip scores as a piece
    half_hidden: float = 0.25  # of an outline. With more hidden, its place may be far out
    fast_mm_s: float = 1000.0  # a piece this fast is not struck again
    knocked_mm_s: float = 700.0  # that a sliding figure gains when another piece runs into it
    far_ball_mm: float = 120.0  # a blurred ball this far from its prediction must have only just been seen
    streak_s: float = 0.12  # that is, within this
    unpaired_cost: float = 22.0  # a costlier pairing is two different pieces
    hidden_cost: float = 2.0  # a piece under a hand has most likely stayed there
    unconfirmed_cost: float = 4.0  # a track that may be a ghost gives way to a confirmed one
    same_kit_cost: float = 7.0  # the appearance cost of team-mates
    another_kit_cost: float = 15.0  # the least at which they cannot
    changed_appearance_cost: float = 4.0  # the most that appearance counts against a piece that can turn over
    wrong_kit_cost: float = 18.0  # and against any other


@dataclass(frozen=True)
class Stitching:
    """Which lost piece a new track continues."""

    nudge_mm: float = 50.0  # a figure is usually moved about this far under a hand
    hidden_distance_weight: float = 2.0  # and seldom much further
    flick_distance_weight: float = 0.5  # a flick may come from anywhere within reach
    deflected_cost: float = 2.0  # against one that is off its line, and so must have met something
    lately_s: float = 1.0  # a finger covers a figure about this long before it flicks it
    ball_mass_ratio: float = 0.75  # to a figure's
    gone_distance_weight: float = 0.4  # one that is known to have left may have gone any distance
    hidden_cost: float = 2.5  # a piece under a hand has most likely stayed there
    sliding_mm_s: float = 80.0  # a slower piece shows no heading in three frames
    aside_mm: float = 6.0  # the error of its line where it was first seen
    heading_rad: float = 0.1  # and of that line's direction, with the curl of a spinning base
    fallen_noise: float = 1.8  # times the usual spread of an appearance, since a fallen figure shows its underside
    new_piece_cost: float = 6.5  # a costlier match is another piece
    ambiguous_cost: float = 0.7  # two matches nearer than this cannot be reported apart


@dataclass(frozen=True)
class Smoothing:
    """How a path is fitted to its samples."""

    window_s: float = 0.5  # of the ball's path that is fitted: friction is steady for this long
    most_samples: int = 10  # in a fit. Earlier ones count for almost nothing
    rolling: MotionModel = MotionModel(750.0, 1000.0)  # a ball on baize, its first skid included
    curl_mm_s2: float = 400.0  # across its line, by spin and the nap of the cloth
    jerk_mm_s3: float = 4000.0  # how fast its slowing changes, as when a skid becomes a roll
    longest_jerk_s: float = 0.2  # a skid is over within this
    velocity_sigma_mm_s: float = 4000.0  # before any sample
    timing_sigma_s: float = 0.002  # of a sample, which a rolling shutter spreads
    padded_timing_sigma_s: float = 0.012  # in a video with repeated frames, whose times are rounded to its own rate
    padded_s: float = 5.0  # a video is taken to be so for this long after a repeat
    watched_s: float = 0.13  # between two samples further apart, anything may have happened
    gate: float = 16.0  # squared sigmas. A sample further from the path is an outlier, or follows a contact
    doubtful_gate: float = 5.0  # beyond this, a sample waits for the next, which shows a slight contact better
    most_outliers: int = 3  # in a row: a glint or a fingertip lasts no longer
    longest_wait_s: float = 0.28  # for the samples that tell which, at a low frame rate
    speed_error: float = 0.05  # of a velocity, by parallax and the end of a skid
    least_change_mm_s: float = 15.0  # and whatever its size
    contact_cost: float = 4.5  # against a contact between any two samples


@dataclass(frozen=True)
class Height:
    """Whether the ball is off the cloth. One camera sees height only as a shift away from the point below it."""

    gravity_mm_s2: float = 9810.0
    grounded_mm_s: float = 450.0  # a slower ball is on the cloth
    lift_sigma_s: float = 0.006  # a hard strike rarely lifts it by more than a hundredth of a second's travel
    most_lift_sigma_mm: float = 20.0  # few balls that are not chipped rise by more
    carried_sigma_mm: float = 60.0  # the height of a ball in a hand
    highest_chip_mm: float = 100.0  # twice the height of the goal
    landing_s: float = 0.1  # a ball falls for about this long from the least height that its size shows
    lift_mm: float = 50.0  # the underside of a chip that just passes under the bar
    window_s: float = 0.15  # about the shortest flight that ends at the height of the bar
    least_samples: int = 4  # three fix a parabola, and the fourth checks it
    least_s: float = 0.06  # gravity shows in no less
    stroke_timing_s: float = 0.02  # the error in when a ball was struck, if it may have been chipped
    pull_share: float = 1.1  # of gravity's seeming pull at the cloth, for a ball that is nearer the camera
    pull_sigma: float = 0.15  # the height that it reaches is not known
    over_the_bar_mm: float = 60.0  # the underside of a lob that a roof could hold, as it reaches the goal line
    over_the_bar_sigma_mm: float = 20.0  # lobs differ by about a ball's width
    longest_flight_s: float = 0.35  # that of a lob 150 mm high
    frictions: tuple[tuple[float, MotionModel], ...] = (  # how often a ball on the cloth rolls, and skids
        (0.7, MotionModel(700.0, 400.0)),
        (0.3, MotionModel(1900.0, 500.0)),
    )
    lob_chance: float = 0.05  # of any shot that a roof could hold, before its path is seen
    post_to_roof_chance: float = 0.1  # that a lob which meets the frame goes on to the roof
    least_roof_chance: float = 0.003  # whatever its path, of which a shot from close range shows only a few samples
    in_net_heights: tuple[tuple[float, float], ...] = ((0.9, 0.0), (0.1, 25.0))  # how often it is down, and falling
    size_samples: int = 12  # of the ball on the cloth, with which its size in the net is compared
    usual_size_samples: int = 100  # of the moving ball. Most are on the cloth, so their median is its size there
    lifted_sigmas: float = 2.0  # by which its radius must be larger, since light and blur change it too
    size_bias_mm: float = 0.08  # by which light and background change a measured radius from place to place
    roof_holds_mm_s: float = 1500.0  # no roof holds a faster ball
    fastest_lob_mm_s: float = 1800.0  # how fast such a ball seems to go, by its height and its rise
    caught_mm_s: float = 900.0  # a ball that cleared the bar crosses the roof of the net faster than this


@dataclass(frozen=True)
class Handling:
    """Whether a piece moves by itself or in a hand. Struck, it starts at full speed and slows along a line."""

    sliding: MotionModel = MotionModel(2200.0, 1300.0)  # a flicked figure
    carried: MotionModel = MotionModel(-1500.0, 4000.0)  # a hand gathers speed
    least_friction_mm_s2: float = 300.0  # nothing on the cloth slows by less
    free_mm_s: float = 60.0  # slower than this, a piece is only settling
    fastest_start_mm_s: float = 1200.0  # no hand is so fast within a frame of taking hold
    fastest_clear_start_mm_s: float = 600.0  # nor so fast, when several samples show that it has left the hand
    clear_of_hands_gain: float = 2.0  # for moving with no hand at it. The mask misses some fingers
    at_hand_cost: float = 1.0  # a piece that moves with a hand at it is more often carried
    start_s: float = 0.045  # two frames, since the first may catch it barely under way
    sudden_start_gain: float = 4.0  # for being at full speed at once, as no carried piece is
    outlier_cost: float = 1.0  # for leaving out the first two samples
    curl_share: float = 0.05  # of its way, that a struck piece strays from a line
    most_residual_cost: float = 6.0  # it may have met something
    window_s: float = 0.3  # of the movement that is fitted
    decided_chance: float = 0.95  # either way, at which no more samples are waited for
    least_move_mm: float = 1.2  # beyond the error of measurement
    carry_s: float = 0.5  # no flick keeps a figure at the hand this long, nor hides it
    fetch_s: float = 1.5  # a ball that rests elsewhere after so long out of sight may have been fetched and set
    far_mm: float = 60.0  # a piece that is next seen at rest further off than this, at a hand, was carried


@dataclass(frozen=True)
class Slides:
    """Whether a sliding figure has been flicked again, or has met something that does not move."""

    samples: int = 6  # that are searched for a fresh start. It shows in the first two after it
    least_friction_mm_s2: float = 700.0  # on a polished base
    most_friction_mm_s2: float = 5000.0  # on an unpolished one
    reach_error: float = 1.2  # of a speed from two samples
    lost_s: float = 0.02  # with no sample this near an incident or after it, it was out of sight
    stopped_s: float = 0.04  # in one place for this long, it has stopped
    least_turning_mm_s: float = 150.0  # a slower figure shows no heading from one sample to the next
    turn_rad: float = 0.5  # a spinning base curls by less
    swerve_rad: float = 0.3  # from its heading so far, which the error of two steps in a row does not reach
    least_heading_mm: float = 15.0  # a shorter slide shows no heading, if one of its ends is an outlier
    least_step_mm: float = 5.0  # over two frames, to show the heading after a swerve
    least_blow_mm_s: float = 300.0  # a figure that sends another off more slowly may lose as much by friction alone
    least_momentum_share: float = 0.4  # of that speed, which it loses. Bases weigh alike, so it loses about all of it


@dataclass(frozen=True)
class Collisions:
    """What turned the ball, or moved a figure."""

    gap_mm: float = 2.0  # between outlines that have met, for the error of their radii and times
    gap_sigma_mm: float = 1.0  # the error in the two pieces' radii
    most_standing_gap_mm: float = 5.0  # between a standing base and where the ball turned, with the error of that place
    near_miss_mm: float = 12.0  # a piece that passes this near as a figure sets off may have done so by a path unseen
    corner_share: float = 0.125  # of a figure's way between two samples, by which its path may cut a corner
    longest_corner_mm: float = 80.0  # a longer way between two samples cuts the corner no more
    normal_sigma_mm: float = 9.0  # from the point opposite the ball's change of velocity, which spin and friction shift
    least_weight: float = 0.13  # of a figure, which is two sigmas off. With less it is not named
    unseen_weight: float = 0.001  # of something that was not seen
    landing_weight: float = 0.1  # of its having come down from a chip, where the turn looks like that
    fastest_fall_mm_s: float = 2500.0  # with the bounce that follows
    unordered_s: float = 0.03  # two touches nearer in time may have come in either order, or with more between
    simultaneous_s: float = 0.04  # the times of two contacts may be wrong by this much against each other
    most_gain: float = 1.3  # no base is knocked away faster than this times the speed of what hit it
    slow_ball_mm_s: float = 120.0  # a ball this slow hardly moves a base that it meets
    moving_weight: float = 20.0  # a figure that slides up to the ball has more likely met it than one that stands by
    keeper_reach_mm: float = 16.0  # from its middle: it has arms, and no round outline
    post_reach_mm: float = 9.0  # a post's radius, and the error in its place
    swerve_rad: float = 0.45  # a sharper turn is no bounce, and no error of measurement
    driven_gain: float = 2.0  # a ball that goes this many times as fast has been struck from behind
    speed_gain: float = 1.1  # by which a ball may seem to speed up at a standing piece, by the error of two velocities
    least_blow_mm_s: float = 150.0  # neither spin nor the cloth changes the ball's velocity by so much at once
    unseen_near_mm: float = 90.0  # a hidden figure or a rod this near may have turned the ball
    same_touch_s: float = 0.08  # one figure's touches this close together are one touch
    same_glance_s: float = 0.15  # the same, for a touch that only the figure's movement shows
    behind_ball_s: float = 0.35  # a ball that meets a base may hide it for this long
    rebound_mm: float = 5.0  # a sliding figure never turns back by itself, but a spinning one curls a little
    least_surround_mm: float = 30.0  # from the lines to a figure at the barrier
    candidate_mm: float = 200.0  # a figure under a hand this near may have struck the ball
    longest_flick_mm: float = 450.0  # and one that is seen to have slid past it, from this far
    strike_mm: float = 8.0  # between the ball and a hidden striker's straight path; the real one bends at the ball
    emerging_s: float = 0.15  # a striker that comes from under a hand has a track of its own by then
    deflection_mm: float = 20.0  # the same for the ball's path and a figure that it moved
    patience_s: float = 0.5  # for the arm to lift, while every later fact waits


@dataclass(frozen=True)
class ClosePasses:
    """Whether two pieces that passed each other closely have touched."""

    near_mm: float = 27.0  # between centres: two radii, and the other's way since its last sample
    after_s: float = 0.1  # of their paths afterwards, which shows a bend
    remeasured_s: float = 0.3  # after which a resting piece's averaged place shows a nudge
    most_nudge_mm: float = 12.0  # within `after_s`. A blow that sends it further is no graze
    knock_s: float = 0.02  # a piece that a blow sends half that far is seen to have moved by then
    longest_s: float = 0.35  # that later facts wait, and that two pieces which have met stay together
    gap_sigma_mm: float = 0.3  # for the error of their radii and times
    corner_share: float = 0.25  # of their step towards each other, by which the nearest samples may stay apart
    most_overlap_mm: float = 3.0  # with more, one was off the cloth
    unnoticed_mm: float = 3.0  # paths that would have overlapped by up to this look alike: no gap, and little bend
    either: MotionModel = MotionModel(1500.0, 1300.0)  # of a ball or a figure
    bend_cost: float = 1.5  # the usual chi-square of two paths that have not met
    nudges_mm: tuple[float, ...] = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)  # by which a graze moves a piece, all as likely
    shared_error: float = 0.7  # of a sigma, which is the same before and after
    least_chance: float = 0.002  # below this, nothing is reported
    unwatched_chance: float = 0.05  # for a pass that one of them made out of sight
    suggested_chance: float = 0.1  # for a figure that swerved, or went from sight heading for another
    likely_touch_chance: float = 0.5  # from this on it is reported as a touch of the ball, and below it as a near miss
    likely_contact_chance: float = 0.45  # the same for two figures


@dataclass(frozen=True)
class Lines:
    """Whether the ball left the playing area."""

    drift_mm: float = 10.0  # by which a few bad samples in a row could lead a fitted path astray
    turn_drift_mm: float = 2.0  # and the point at which two such paths meet, for a ball that came from well inside
    glancing_turn_drift_mm: float = 25.0  # and for one that was already at the line, where both paths may be outliers
    unconfirmed_chance: float = 0.9  # the most that rests on samples which could all be outliers
    post_room_mm: float = 6.0  # a ball whose centre is this near a post has met it, and may have gone either way
    in_net_mm: float = 3.0  # inside the posts, for the sag of the side netting
    well_inside_mm: float = 5.0  # a ball that was out is back in by so much before it can go out again
    aslant_mm: float = 200.0  # from the middle of the goal, the widest that a lob into it seems to cross the line
    look_ahead_s: float = 0.09  # a lost ball that would cross within this has most likely done so
    patience_s: float = 0.45  # for it to show itself again
    hidden_patience_s: float = 2.0  # for one that would cross later, and may yet be stopped under the arm
    fetched_s: float = 0.75  # after longer out of sight, a hand may have put it in the net
    frame_gap_s: float = 0.08  # with no frames, long enough for a shot to go in and come out again
    shot_mm_s: float = 8000.0  # a ball cannot get to the goal and back faster
    moved_mm: float = 40.0  # a ball this near its old course has not been in the goal
    near_mouth_mm: float = 150.0  # the net drops a ball within this of the goal line's middle
    aim_error_mm: float = 30.0  # beyond a post, for a path that is traced back to the mouth


@dataclass(frozen=True)
class Cuts:
    """A break in the picture shows as pieces that jump."""

    least_jump_mm: float = 12.0  # beyond what any slide explains
    most_friction_mm_s2: float = 5000.0  # on an unpolished base
    speed_ratio: float = 3.0  # no contact slows a free piece by more, short of stopping it dead
    found_within_s: float = 0.35  # the detector takes a few frames to find them all
    same_frame_s: float = 0.11  # a slow piece's last sample may be this old
    jumps: int = 2  # one can be a figure that stops dead against another
    vanishings: int = 5  # more than any flick sets moving at once


@dataclass(frozen=True)
class Events:
    sure_chance: float = 0.99  # a fact counts as seen from this probability on, and a call on any other is referred
    lag_s: float = 0.06  # by which facts trail the frames, so that they come in order
    longest_hold_s: float = 0.6  # that later facts wait for an earlier one to be settled
    kept_s: float = 2.0  # of each piece's samples
    occluded_s: float = 0.07  # a piece in view is seldom missed for so long
    occluded_frames: float = 2.5  # the same, at a low frame rate
    occluded_again_s: float = 0.15  # in which a hand can reach another figure
    vanished_s: float = 0.8  # a flicked figure shows again sooner
    row_slack_s: float = 0.011  # a sample's time is its row's, which may be half a readout before its frame's
    settled_s: float = 1.0  # by then every fact about a lost ball has been reported


@dataclass(frozen=True)
class Parameters:
    scheduling: Scheduling = Scheduling()
    tracking: Tracking = Tracking()
    association: Association = Association()
    stitching: Stitching = Stitching()
    smoothing: Smoothing = Smoothing()
    height: Height = Height()
    handling: Handling = Handling()
    slides: Slides = Slides()
    collisions: Collisions = Collisions()
    close_passes: ClosePasses = ClosePasses()
    lines: Lines = Lines()
    cuts: Cuts = Cuts()
    events: Events = Events()


PARAMETERS = Parameters()
