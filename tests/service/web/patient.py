"""The command, but a file waits for analysis and for replay, so that a busy machine loses none of its frames."""

import sys

from service.capture import workers
from service.capture.frame_queue import FrameQueue
from service.cli import main
from service.pipeline.frame_processor import FrameProcessor
from service.recording import replays

# Outside the `if`, since the capture process imports this file too.
process = FrameProcessor.process
FrameProcessor.process = lambda processor, frame, hurry=False: process(processor, frame)
FrameQueue._backpressure = property(lambda self: True, lambda self, on: None)
workers.NICENESS = 0
replays.WAIT_S = 60

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
