"""A controller that records commands, for the parts of a face that need no running program."""

from sensa_tray.features.registry import Snapshot


class FakeController:
    """`answers` maps a command's class to a function that gives its result."""

    def __init__(self, **fields):
        self.current = Snapshot(
            **{"version": "0", "summary": "Waiting for VRChat.", "profile": "default"} | fields
        )
        self.now_s = None
        self.sent = []
        self.answers = {}

    def snapshot(self):
        return self.current

    def when_stirred(self, wake):
        self.stir = wake

    def moment_s(self):
        return self.now_s

    def send(self, command):
        self.sent.append(command)
        return self.answers.get(type(command), lambda _: None)(command)
