"""The command, but a file waits for analysis and for replay, so that a busy machine loses none of its frames."""

import sys
from queue import Queue

from service.cli import main
from service.live import playback, replays, sideline
from service.pipeline.watching import Watcher


class PatientQueue(Queue):
    def put_nowait(self, item):
        self.put(item)


# Outside the `if`, since the capture process imports this file too.
watch = Watcher.watch
Watcher.watch = lambda watcher, frame, hurry=False: watch(watcher, frame)
playback.Playback._held = property(lambda self: True, lambda self, held: None)
sideline.Queue, sideline.NICENESS = PatientQueue, 0
replays.WAIT_S = 60

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
