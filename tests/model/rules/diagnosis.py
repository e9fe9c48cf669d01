"""Body parts, the status's answer to "would a touch move it, and if not, why?", and its fixes."""

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.wishes import MOTORS, PRESETS, ProfileWish
from tests.rigs.waiting import wait_for

DEVICES = ("lush", "edge", "board")
SHARED_TOP = 0.4
SHARED = f"""format = 1
[signals.touch]
kind = "ogb"
path = "zone"
[[mappings]]
signal = "touch"
channel = "vibrate"
device = "NAME"
output = [0.0, {SHARED_TOP}]
"""


class Diagnosis(Base):
    _shared_profiles = 0

    @action(device=st.sampled_from(DEVICES), part=st.sampled_from(["*", "*/Head", "*/Back"]))
    def choose_part(self, device, part):
        """Only the head is ever touched."""
        if self.ask_of(device, "set_reactions", reacts_to={"parts": [part]}):
            self.wishes.devices[device].is_on_a_touched_part = part != "*/Back"

    @action(motor=st.sampled_from([motor for motor in MOTORS if motor[0] in ("lush", "edge")]))
    def follow_nothing(self, motor):
        if self.ask_of(motor[0], "assign_feature", feature=motor[1], channel="none"):
            self.wishes.of(motor).has_channel = False

    @action(aim=st.sampled_from(["stranger", "edge"]))
    def try_a_shared_profile(self, aim):
        """It is aimed at a name that nobody has, or only at another device. The user takes the fix."""
        room, wishes, before = self.room, self.wishes, self.wishes.profile
        if room.damaged:
            return
        self._shared_profiles += 1
        name = f"shared-{self._shared_profiles}"
        room.profile_path(name).write_text(SHARED.replace("NAME", room.names.get(aim, aim)))
        wishes.profiles[name] = ProfileWish(0.0, {motor: SHARED_TOP for motor in MOTORS if motor[0] == aim})
        self.switch_profile(name)
        self.judge.check(self.must_run())
        self.take_the_offered_fix("lush")
        self.judge.check(self.must_run())
        if wishes.profile == name:
            self.switch_profile(before)

    @action(device=st.sampled_from(DEVICES))
    def take_the_offered_fix(self, device):
        obstacle = (self.status_of(device) or {}).get("obstacle")
        if self.room.damaged or not obstacle or not (command := (obstacle["fix"] or {}).get("command")):
            return
        assert self._send(command), self.room.result
        self._note_fix(device, command)
        # No click switches a toy on, or connects what the user has not paired.
        if command["command"] != "connect_devices" or (device, "motor1") in self.must_run():
            wait_for(lambda: self.status_of(device)["obstacle"] != obstacle, lambda: f"an end to {obstacle}")

    @action()
    def lengthen_the_stroke_as_offered(self):
        finding, travels = (self.status_of("board") or {}).get("shortened"), list(PRESETS.values())
        if finding and finding["fix"] and not self.room.damaged and self._send(finding["fix"]["command"]):
            self.wishes.travel = travels[travels.index(self.wishes.travel) + 1]
            assert self.status_of("board")["shortened"] != finding

    @action()
    def restore_the_settings_as_offered(self):
        room = self.room
        self.damage_file("settings", "removed")

        def offered():
            fixes = (check["fix"] for check in room.app.send("diagnose") if check["link"] == "settings")
            return next((fix["command"] for fix in fixes if fix), None)

        assert self._send(wait_for(offered, "an offer to restore the settings")), room.result
        assert room.settings_path.exists()
        del room.damaged[room.settings_path]

    def _send(self, command):
        self.tally[f"fix {command['command']}"] += 1
        return self.room.ask(**command)

    def _note_fix(self, device, command):
        """What the button says, and no more."""
        room, wishes = self.room, self.wishes
        match command["command"]:
            case "resume":
                wishes.resume()
            case "intensity":
                assert not wishes.intensity
                wishes.intensity = 25
            case "activate":
                wishes.activated = self.is_surely_active = True
            case "connect_devices":
                wishes.released = wishes.may_be_released = False
            case "pair_device":
                assert command["spec"] == room.specs[device]
                self.pair(device)
            case "configure_device":
                wishes.devices["server" if command["name"] == room.names["server"] else device].enabled = True
            case "assign_feature":
                wishes.of((device, command["feature"])).has_channel = True
            case "use_profile":
                self.note_profile("default")
            case "match_device":
                aimed = {motor: SHARED_TOP for motor in MOTORS if motor[0] == device}
                wishes.profiles[wishes.profile].aimed |= aimed
            case other:
                raise AssertionError(f"the model does not know the fix {other}")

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
        wishes = self.wishes
        # The touch hardly moves, so a feel may be the reason.
        excused = {m[0] for m in MOTORS if self.room.level(m) or not wishes.of(m).feels_a_still_touch}
        still = [d for d in DEVICES if d not in excused and wishes.devices[d].is_on_a_touched_part]
        statuses = [status for status in map(self.status_of, still) if status and not status["obstacle"]]
        # Sleep applies even if it could not be saved.
        return [
            status for status in statuses if not any(each["feel"]["sleep"] for each in status["features"])
        ]

    def put_right(self):
        super().put_right()
        self.choose_part("board", "*")
