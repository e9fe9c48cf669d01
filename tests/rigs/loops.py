"""A fault in an event loop's own code, which no task can catch."""


def break_once(loop):
    """Returns the error that the loop's next turn raises."""
    error = OSError("injected")

    def fail():
        del loop._run_once
        raise error

    loop.call_soon_threadsafe(setattr, loop, "_run_once", fail)
    return error
