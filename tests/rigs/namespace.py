"""A private network for tests that use mDNS or the game's usual ports."""

import contextlib
import ctypes
import functools
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.rigs import needs

THIS_HOST, OTHER_HOST = "10.99.0.1", "10.99.0.2"
_INSIDE = "SENSA_TEST_NAMESPACE"
_CLONE_NEWNET = 0x40000000


def is_inside():
    return _INSIDE in os.environ


def in_namespace(test):
    """Runs the test in a second pytest, whose network is loopback and one cable that leads nowhere."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        if is_inside():
            _ip("link set lo up", "link add near type veth peer name far", "link set far up")
            _ip(f"addr add {THIS_HOST}/24 dev near", "link set near up")
            test(*args, **kwargs)
            return
        needs.program("ip")
        unshare = [needs.program("unshare"), "--map-root-user", "--net"]
        if subprocess.run([*unshare, "true"], capture_output=True).returncode:
            needs.missing("network namespaces are not allowed here")
        node = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        result = subprocess.run(
            [*unshare, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "timeout", node],
            cwd=needs.REPOSITORY,
            env=inherited | {_INSIDE: "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0 and "1 passed" in result.stdout, result.stdout + result.stderr

    return run


@contextlib.contextmanager
def other_host():
    """Gives `run(function)`, which calls it at the cable's far end. Its sockets and threads stay there."""
    assert is_inside()

    def leave():
        assert ctypes.CDLL(None).unshare(_CLONE_NEWNET) == 0
        return threading.get_native_id()

    with ThreadPoolExecutor(1) as thread:

        def run(function, *args):
            return thread.submit(function, *args).result()

        _ip(f"link set far netns {run(leave)}")
        run(_ip, "link set lo up", f"addr add {OTHER_HOST}/24 dev far", "link set far up")
        yield run


def _ip(*commands):
    for command in commands:
        subprocess.run(["ip", *command.split()], check=True)
