"""Corrects the place of a ball whose edge the crossbar hides.

With one side of its outline hidden, a ball that is taken to be too small is also placed too far from the bar, by about
as much. The outline network must judge the size from the picture, but a match ball's is known.
"""

from __future__ import annotations

from dataclasses import replace

from calibration import Table
from rules.values.pitch import End
from rules.values.position import BALL_RADIUS_MM
from vision.detection.close_ups import place_below
from vision.values.detection import BALL, NETWORK_BIAS_MM, Detection, ball_radius

BAR_RADIUS_MM = 2.0
# From the middle of the ball to that of the bar, as they appear: where the errors of size and place begin to go
# together, and where they do so wholly. A bar that is nearer than the third leaves both edges in view.
GAPS_MM = (16.5, 8.5, 5.0)
KNOWN_SCALE = 0.01  # with the scale less sure than this, the ball's size says no more than the picture does


def with_known_size(detection: Detection, table: Table) -> Detection:
    (x, y), pitch = detection.place, table.pitch
    end = End.RIGHT if x > 0 else End.LEFT
    if detection.kind != BALL or end not in pitch.goal_lines or pitch.scale_sigma > KNOWN_SCALE:
        return detection
    goal, (clear_mm, hidden_mm, least_mm) = pitch.goal_near(end), GAPS_MM
    bar_x, height = pitch.goal_lines[end].middle_at(0), goal.height_mm + BAR_RADIUS_MM
    seems_x, _ = place_below(table.camera, (bar_x, 0.0, height), BALL_RADIUS_MM)
    _, y_at_bar = place_below(table.camera, (x, y, BALL_RADIUS_MM), height)
    gap_mm, match_ball = end * (seems_x - x), ball_radius(detection.radius, detection.radius_sigma) == BALL_RADIUS_MM
    if not (least_mm < gap_mm < clear_mm and goal.inside_posts(y_at_bar) > 0 and match_ball):
        return detection
    share = min((clear_mm - gap_mm) / (clear_mm - hidden_mm), 1.0)
    return replace(detection, place=(x + end * share * (BALL_RADIUS_MM - detection.radius - NETWORK_BIAS_MM), y))
