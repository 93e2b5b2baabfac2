"""The trained networks, as ONNX files. Import this package before ONNX Runtime."""

import os

# Or ONNX Runtime, as it loads, keeps an id for this machine, and reports its use over the internet.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
