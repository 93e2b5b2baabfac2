"""The layout of the stored training samples, shared by the renderer and the training."""

import numpy as np
from numpy.typing import NDArray

from models import layout

Arrays = dict[str, NDArray[np.generic]]

TILE = 128  # cells along a side of one of the detector's samples
STORED_CLOSE_UP = layout.CLOSE_UP_SIZE + 8  # close-ups are stored with room to be shifted
NOTHING = len(layout.KINDS)
MOST_HIDDEN = 0.65  # beyond this a piece is neither required nor forbidden


class TileLabel:
    """The columns of the label of one piece in a tile. Unused rows are -1."""

    KIND, PLACE, HIDDEN, COLUMNS = 0, slice(1, 3), 3, 4  # the place is a column and a row


class CloseUpLabel:
    """The columns of a close-up's label. The measures and colours are as in `models.layout`."""

    KIND, TILT, MEASURES, COLOURS, HIDDEN, SMEAR, COLUMNS = 0, 1, slice(2, 6), slice(6, 15), 15, 16, 17
    OFFSET, SIZE = slice(2, 4), slice(4, 6)  # the halves of the measures
