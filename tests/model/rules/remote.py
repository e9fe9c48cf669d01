"""The remote, whose buttons and presses are also those of the headset's panel."""

import json

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.wishes import PRESETS
from tests.rigs.remote import ask

STEPS = st.sampled_from(["less", "more"])


class Remote(Base):
    def _panel(self):
        return json.loads(ask(self.room.app.send("remote_url"), "/panel")[1])["panel"]

    def _press(self, press):
        """Whether it was carried out. A button that is greyed out has no press."""
        status = ask(self.room.app.send("remote_url"), "/press", press)[0] if press else None
        assert status in (None, 200, 400, 409), self.room.app.output
        return status == 200

    def _setting(self, label, device=None):
        panel = self._panel()
        owners = [card for card in panel["devices"] if card["name"] == self.room.names.get(device)]
        settings = [each for owner in (owners if device else [panel]) for each in owner["settings"]]
        absent = {"less": None, "more": None, "choices": []}
        return next((each for each in settings if each["label"] == label), absent)

    @action(first=st.sampled_from(["stop", "pause"]), overtaken=st.sampled_from([True, False]))
    def halt_and_resume_on_the_panel(self, first, overtaken):
        assert self._press(self._panel()[first]["press"])
        self.wishes.silence("stop") if first == "stop" else self.wishes.pause()
        shown = self._panel()["resume"]["press"]
        if overtaken:
            self.stop()
        assert self._press(shown) != overtaken
        if not overtaken:
            self.wishes.resume()

    @action(step=STEPS)
    def step_intensity(self, step):
        if self._press(self._setting("Intensity")[step]):
            self.wishes.intensity = _stepped(self.wishes.intensity, step, range(0, 101, 10))

    @action(device=st.sampled_from(["board", "lush", "edge"]), step=STEPS)
    def step_strength(self, device, step):
        wish = self.wishes.devices[device]
        if self._press(self._setting("Strength", device)[step]):
            wish.strength = _stepped(wish.strength, step, (25, 50, 75, 100))

    @action(step=STEPS)
    def step_preset(self, step):
        setting, travels = self._setting("Stroke", "board"), list(PRESETS.values())
        if setting["choices"]:
            if self._press(setting["choices"][1]["press"]):
                self.wishes.travel = travels[1]
        elif self._press(setting[step]):
            assert self.wishes.travel in travels, "the user's own limits were offered as a step"
            self.wishes.travel = travels[_stepped(travels.index(self.wishes.travel), step, range(3))]

    @action(device=st.sampled_from(["board", "lush", "edge"]), place=st.integers(1, 4))
    def choose_feel_on_the_panel(self, device, place):
        choices = self._setting("Feel", device)["choices"]
        if choices and self._press(press := choices[-place]["press"]):
            self.note_feel((device, ""), feel=press["choice"])

    @action()
    def feel_while_adjusting(self):
        """As the headset does it. It is asked for on and on, so only the program can end it at a stop."""
        self.go_afk()
        panel = self._panel()
        if panel["state"] != "stopped":
            self.room.feeling_since, self.wishes.feels_while_adjusting = panel["stop_id"], True


def _stepped(value, step, stops):
    if step == "less":
        return max((stop for stop in stops if stop < value), default=value)
    return min((stop for stop in stops if stop > value), default=value)
