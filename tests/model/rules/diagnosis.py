"""Body parts, and the status's answer to "would a touch move it, and if not, why?"."""

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.wishes import MOTORS
from tests.rigs.waiting import wait_for

DEVICES = ("lush", "edge", "board")


class Diagnosis(Base):
    def _status_of(self, device):
        listed = self.room.app.status()["devices"]
        return next((each for each in listed if each["spec"] == self.room.specs[device]), None)

    @action(device=st.sampled_from(DEVICES), part=st.sampled_from(["*", "*/Head", "*/Back"]))
    def choose_part(self, device, part):
        """Only the head is ever touched."""
        if self.room.ask("set_reactions", name=self.room.names[device], reacts_to={"parts": [part]}):
            self.wishes.devices[device].is_on_a_touched_part = part != "*/Back"

    @action(device=st.sampled_from(DEVICES))
    def take_the_offered_fix(self, device):
        obstacle = (self._status_of(device) or {}).get("obstacle")
        if self.room.damaged or not obstacle or not (command := (obstacle["fix"] or {}).get("command")):
            return
        fields = dict(command)
        name = fields.pop("command")
        if name == "resume":
            self.resume()
        elif name == "pair_device":
            assert fields["spec"] == self.room.specs[device]
            self.pair(device)
        elif name == "configure_device":
            assert self.room.ask(name, **fields), self.room.result
            meant = "server" if fields["name"] == self.room.names["server"] else device
            self.wishes.devices[meant].enabled = True
        else:
            # No click switches a toy on, and the wishes cannot follow an edited profile.
            return
        wait_for(lambda: self._status_of(device)["obstacle"] != obstacle, lambda: f"an end to {obstacle}")

    def after_step(self):
        super().after_step()
        if self.wishes.touched and not self.wishes.profiles[self.wishes.profile].imported:
            wait_for(
                lambda: not self._still_without_a_reason(),
                lambda: f"a reason for {self._still_without_a_reason()}",
                40,
            )

    def _still_without_a_reason(self):
        self.judge.look()
        running = {device for device, feature in MOTORS if self.room.level((device, feature))}
        still = [d for d in DEVICES if d not in running and self.wishes.devices[d].is_on_a_touched_part]
        return [status for status in map(self._status_of, still) if status and not status["obstacle"]]

    def put_right(self):
        super().put_right()
        self.choose_part("board", "*")
