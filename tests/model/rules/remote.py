"""The remote, whose presses are also those of the headset's panel."""

import json

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.rigs.remote import ask


class Remote(Base):
    @action(overtaken=st.booleans())
    def stop_and_resume_on_the_remote(self, overtaken):
        url = self.room.app.send("remote_url")
        assert ask(url, "/press", {"control": "stop"})[0] == 200
        self.wishes.silences.add("stop")
        shown = json.loads(ask(url, "/panel")[1])["panel"]["resume"]["press"]
        if overtaken:
            self.stop()
        assert ask(url, "/press", shown)[0] == (409 if overtaken else 200)
        if not overtaken:
            # Changes nothing more, and keeps the wishes as any Resume leaves them.
            self.resume()
