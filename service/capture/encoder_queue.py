"""An old name that tests/service/web/patient.py imports. Delete this file once that patches FrameQueue itself."""

from service.capture.frame_queue import FrameQueue

EncoderQueue = FrameQueue
