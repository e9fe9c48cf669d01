"""Stops, sleep and restarts."""

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.rigs.app import sensa


class Stopping(Base):
    @action()
    def stop(self):
        assert self.room.ask("stop")
        self.wishes.silences.add("stop")

    @action()
    def resume(self):
        assert self.room.ask("resume", seen=self.room.app.status()["stop_id"]), self.room.result
        # No wake message follows a logoff that another program vetoes, so Resume ends a sleep too.
        self.wishes.silences -= {"stop", "sleep"}

    @action()
    def resume_overtaken_by_a_stop(self):
        self.stop()
        seen = self.room.app.status()["stop_id"]
        self.stop()
        assert not self.room.ask("resume", seen=seen)

    @action()
    def sleep(self):
        assert self.room.ask("suspend")
        self.wishes.silences.add("sleep")

    @action()
    def wake(self):
        assert self.room.ask("wake")
        self.wishes.silences.discard("sleep")

    @action(stop_meanwhile=st.booleans())
    def restart(self, stop_meanwhile):
        # Starting with a file deleted is the documented way to start afresh.
        self.mend_files()
        self.room.quit()
        if stop_meanwhile:
            sensa(self.room.home, "stop")
            self.wishes.silences.add("stop")
        self.wishes.silences.discard("sleep")
        self.wishes.profile = self.wishes.profile_at_start
        self.room.start()

    def put_right(self):
        super().put_right()
        self.wake()
        self.resume()
