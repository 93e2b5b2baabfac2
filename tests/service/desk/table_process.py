"""A table with no camera, in a process of its own: python -m tests.service.desk.table_process FOLDER SECONDS.

Both its clocks are that many seconds ahead of the machine's.
"""

import sys
import time
from pathlib import Path

if __name__ == "__main__":
    ahead_s, wall, uptime = float(sys.argv[2]), time.time, time.monotonic
    time.time, time.monotonic = lambda: wall() + ahead_s, lambda: uptime() + ahead_s

    from service.desk.table import exporter as chronicle
    from tests.service.desk.venue import TableBench

    chronicle.TAPPED_S = 0.0  # its taps are the goals themselves
    table = TableBench(Path(sys.argv[1]))
    print(table.port, flush=True)
    sys.stdin.read()
    table.close()
