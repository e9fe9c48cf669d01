"""Stops, pauses, sleep, restarts and crashes."""

import json

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.rigs.app import sensa
from tests.rigs.waiting import wait_for


class Stopping(Base):
    @action()
    def stop(self):
        assert self.room.ask("stop")
        self.wishes.silence("stop")

    @action()
    def resume(self):
        assert self.room.ask("resume", seen=self.room.app.status()["stop_id"]), self.room.result
        self.wishes.resume()

    @action()
    def pause(self):
        assert self.room.ask("pause")
        self.wishes.pause()

    @action(percent=st.sampled_from([30, 0, 70, 100]))
    def set_intensity(self, percent):
        assert self.room.ask("intensity", percent=percent)
        self.wishes.intensity = percent
        self.judge.check(self.must_run())
        self.judge.check_a_whole_stroke()

    @action(on=st.sampled_from([True, False]))
    def set_start_paused(self, on):
        if self.room.ask("change_settings", changes=[[["desktop", "start_paused"], on]]):
            self.wishes.start_paused = on

    @action()
    def resume_overtaken_by_a_stop(self):
        self.stop()
        seen = self.room.app.status()["stop_id"]
        self.stop()
        assert not self.room.ask("resume", seen=seen)

    @action()
    def sleep(self):
        assert self.room.ask("suspend")
        self.wishes.silence("sleep")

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
            self.wishes.silence("stop")
        self.wishes.begin_run()
        self.room.start()

    def crash(self):
        """For a story with a guardian, which acts only while something runs, and only once a minute."""
        app, wishes = self.room.app, self.wishes
        assert self.must_run()
        app.wait_guardian()
        # The user chooses no new run, so what they had turned down stays down.
        kept = wishes.intensity, wishes.profile
        note, noted = self.room.home / "run" / "choices.json", [wishes.intensity / 100, wishes.profile]
        wait_for(lambda: note.exists() and [*json.loads(note.read_bytes()).values()] == noted, "its note")
        app.process.kill()
        wishes.silence("stop")
        wishes.begin_run()
        wishes.intensity, wishes.profile = kept
        self.judge.check([])
        status = wait_for(app.try_restarted_status, "the program to be back", 90)
        assert status["stopped"]
        self.room.meet(status["osc_port"])
        # Silence proves something only once it hears the game and has the devices.
        app.wait_connected(len(self.room.specs))

    def put_right(self):
        super().put_right()
        self.wake()
        self.resume()
        if not self.wishes.intensity:
            self.set_intensity(100)
