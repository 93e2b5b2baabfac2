import os
import signal
import tempfile

from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["FLICKREF_HOME"] = (HOME := tempfile.TemporaryDirectory()).name  # never the user's own settings
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C, and so would its children

# The same examples on every run, and no deadline, since a busy machine is not a fault.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
