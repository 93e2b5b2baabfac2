import platform
import subprocess
import sys

import pytest

FILL_A_QUEUE = """
import ctypes, threading
from service.capture.tuning import tune_process
{}
thread = threading.Thread(target=lambda: [bytearray(100_000) for _ in range(24)])
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps a heap for each thread")
@pytest.mark.parametrize(("first", "heaps"), [("", 2), ("tune_process()", 1)])
def test_the_threads_that_capture_share_one_heap(first, heaps, monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    run = subprocess.run([sys.executable, "-c", FILL_A_QUEUE.format(first)], capture_output=True, text=True, check=True)
    assert run.stderr.count("Arena ") == heaps
