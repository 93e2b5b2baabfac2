"""The command, but a file waits for analysis and for replay, so that a busy machine loses none of its frames."""

import sys
import time

from service.cli import main
from service.live import playback, replays, sideline
from service.live.frame_queue import LEAST_FRAMES
from service.live.sights import Sights
from service.pipeline.watching import Watcher


class PatientSights(Sights):
    def put(self, sight):
        while len(self) >= LEAST_FRAMES:
            time.sleep(0.001)
        super().put(sight)


# Outside the `if`, since the capture process imports this file too.
watch = Watcher.watch
Watcher.watch = lambda watcher, frame, hurry=False: watch(watcher, frame)
playback.Playback._held = property(lambda self: True, lambda self, held: None)
sideline.Sights, sideline.NICENESS = PatientSights, 0
replays.WAIT_S = 60

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
