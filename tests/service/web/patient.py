"""The command, but a file waits for analysis and for replay, so that a busy machine loses none of its frames."""

import sys
import time

from service.capture import playback, workers
from service.capture.encoder_queue import EncoderQueue
from service.capture.frame_queue import LEAST_FRAMES
from service.cli import main
from service.pipeline.frame_processor import FrameProcessor
from service.recording import replays


class BlockingEncoderQueue(EncoderQueue):
    def put(self, item):
        while len(self) >= LEAST_FRAMES:
            time.sleep(0.001)
        super().put(item)


# Outside the `if`, since the capture process imports this file too.
process = FrameProcessor.process
FrameProcessor.process = lambda processor, frame, hurry=False: process(processor, frame)
playback.Playback._held = property(lambda self: True, lambda self, held: None)
workers.EncoderQueue, workers.NICENESS = BlockingEncoderQueue, 0
replays.WAIT_S = 60

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
