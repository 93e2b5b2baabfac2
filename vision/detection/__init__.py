"""Finds and measures the pieces in one frame, and what hides them."""

import os

# Before ONNX Runtime is loaded, or it keeps an id for this machine and reports its use over the internet.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
