"""What several files of tests share."""

import os
import signal
import time
from pathlib import Path

import coinperm

RESULTS = Path(__file__).parents[2] / "results"
CYCLE_81 = [[0, 1, 3], [3, 2, 0], [0, 0, 3]]
PATIENCE_SECONDS = 120

# A search that takes core-days, and its run's name.
LONG_SEARCH = "coinperm.search(5, mode='spectrum', threads=1)"
LONG_RUN = "5x5-0123-spectrum"


def wait_until(condition):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


def long_run():
    """Its report, or None if it is not stored yet."""
    try:
        return coinperm.status(LONG_RUN, state=f"coinperm-state/python/{LONG_RUN}")
    except coinperm.Error:
        return None


def long_run_is_under_way():
    report = long_run()
    return report is not None and report.status == "running" and report.covered > 0


def with_ctrl_c(code):
    """The code, in a Python that heeds Ctrl-C even if the tests are a background job."""
    return f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{code}"


def press_ctrl_c(process):
    """A terminal signals the whole process group."""
    os.killpg(process.pid, signal.SIGINT)
