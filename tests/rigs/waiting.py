import time


def wait_for(condition, what="the condition", timeout_s=20):
    """Return the first true result. The timeout only ends a hung test; it is no speed target."""
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, f"timed out waiting for {what() if callable(what) else what}"
        time.sleep(0.01)
    return result
