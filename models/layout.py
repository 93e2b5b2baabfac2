"""What the networks take and give. Training and vision both read it from here."""

KINDS = ("standing", "lying", "ball", "keeper")
# The height of the point over a piece's place that the networks report, for each kind.
AIM_HEIGHTS_MM = (6.0, 9.0, 11.0, 6.0)

# The detector reads a flat view at the height of a base's rim. For each of its cells it gives a score for each
# kind, and the offset to the piece in columns and rows.
DETECTOR_CELL_MM = 1.5
DETECTOR_HEIGHT_MM = 6.0
DETECTOR_STRIDE = 4

# The cover network reads a coarse flat view of the cloth. For each of its cells it scores people and barrier.
COVER_CELL_MM = 6.0
COVER_STRIDE = 2

# The outline network reads one close-up and its tilt. Lengths are millimetres in the close-up.
CLOSE_UP_CELL_MM = 0.75
CLOSE_UP_SIZE = 48
KIND = slice(0, 5)  # logits of KINDS, then of "nothing"
MEASURES = slice(5, 9)  # rightwards, downwards, radius, height of the rim
RIGHTWARDS, OFFSET = 5, slice(5, 7)  # the first of those measures, and the first two
LOG_SIGMAS = slice(9, 13)  # of the measures
SIGMA_FLOOR_MM = 0.03  # added to each sigma
COLOURS = slice(13, 22)  # sRGB from 0 to 1 of ring, disc and shirt
LOG_RING_SIGMA = 22
HIDDEN = 23  # the share of the outline that other things cover
OUTLINE_OUTPUTS = 24
