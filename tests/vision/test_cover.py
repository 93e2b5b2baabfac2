import cv2
import numpy as np

from vision.detection.cover import CoverFinder


def view_with_arm(column):
    view = np.full((176, 240, 3), (50, 100, 60), np.uint8)
    if column:
        cv2.line(view, (column, 0), (column + 10, 60), (40, 60, 170), 13)
        cv2.ellipse(view, (column + 12, 72), (8, 14), 0, 0, 360, (215, 160, 135), -1)
    return view


def test_an_arm_that_comes_moves_and_goes_is_followed_as_in_the_whole_view():
    following, whole = CoverFinder(), CoverFinder()
    following.find_all(view_with_arm(None))
    for column in (50, 53, 150, None):
        following.follow_people(view_with_arm(column))
        whole.find_all(view_with_arm(column))
        assert (whole.people.sum() > 150) == bool(column)
        assert (following.people != whole.people).sum() <= 0.1 * whole.people.sum()
