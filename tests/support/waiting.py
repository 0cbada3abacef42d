"""Waits on conditions, so that tests are quick on a quiet machine and still pass on a loaded one."""
import time

PATIENCE_SECONDS = 90


def wait_for(condition, what, seconds=PATIENCE_SECONDS, longest_pause=0.25):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    pause = 0.01
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, longest_pause)
    return value
