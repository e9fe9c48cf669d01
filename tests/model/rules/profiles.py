"""Switching, editing and importing profiles."""

import json

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.room import profile_text
from tests.model.wishes import ProfileWish
from tests.rigs.oscgoesbrrr import history_entry
from tests.rigs.waiting import wait_for

EDGE_1, EDGE_2 = ("edge", "motor1"), ("edge", "motor2")
# An OscGoesBrrr config.txt, the top that it gives in general, and the motors that it treats otherwise.
IMPORTS = {
    "each motor": ("lovenseedge-0.scale=0\nlovenseedge-1.scale=1", 1.0, {EDGE_1: 0.0}),
    "one motor": ("all.touchSelf=1\nlovenseedge-0.scale=0.2", 1.0, {EDGE_1: 0.2}),
    "all toys": ("all.scale=0.3\nlovenseedge-1.scale=0.1", 0.3, {EDGE_2: 0.1}),
}
HISTORY = {
    "intiface.0.0": history_entry("Lovense Lush", "Vibrate"),
    "intiface.1.0": history_entry("Lovense Edge", "Vibrate"),
    "intiface.1.1": history_entry("Lovense Edge", "Vibrate"),
}
PROFILES = st.sampled_from(["aimed", "default", "full"])


class Profiles(Base):
    @action(name=PROFILES)
    def switch_profile(self, name):
        # With the user's file gone, "default" is the built-in one, and choosing it is deliberate.
        if self.room.profile_path(name) in self.room.damaged:
            return
        if self.room.ask("use_profile", name=name):
            self.note_profile(name)
        elif self.room.app.status()["profile"] == name:
            # The choice could not be saved, and the user was told that it lasts until the next start.
            self.note_profile(name, is_saved=False)

    @action(name=PROFILES)
    def switch_profile_for_this_run(self, name):
        """As the avatar's menu does."""
        if not self.room.damaged and self.room.ask("use_profile", name=name, remember=False):
            self.note_profile(name, is_saved=False)

    def note_profile(self, name, is_saved=True):
        self.wishes.use(name)
        self.room.clients.with_partner |= self.wishes.profiles[name].spatial
        if is_saved:
            self.wishes.profile_at_start = name

    @action(top=st.sampled_from([0.2, 0.5, 1.0]), in_editor=st.booleans())
    def edit_profile(self, top, in_editor):
        room, name = self.room, self.wishes.profile
        path, wish = room.profile_path(name), self.wishes.profiles[name]
        if wish.imported or wish.spatial or path in room.damaged:
            return
        edited = ProfileWish(top, wish.aimed)
        text = profile_text(edited, room.names["edge"])
        if in_editor:
            is_shortened = text.count("[[mappings]]") < path.read_text().count("[[mappings]]")
            path.write_text(text)
            if is_shortened:
                # It could have been cut short, so the program asks for it to be chosen again.
                self.switch_profile(name)
        elif not room.ask("save_profile", name=name, base=path.read_text(), edit=text):
            return
        self.wishes.profiles[name] = edited

    @action(which=st.sampled_from(list(IMPORTS)))
    def import_and_use(self, which):
        room, devices = self.room, self.wishes.devices
        # Otherwise the import also pairs, which is another rule's job.
        if any(devices[device].forgotten for device in ("server", "lush", "edge")):
            return
        text, top, aimed = IMPORTS[which]
        (room.folder / "config.txt").write_text(f"bio.port={room.server.port}\n{text}\n")
        (room.folder / "backendData.json").write_text(json.dumps({"deviceHistory": HISTORY}))
        if room.ask("import_profile", path=str(room.folder / "config.txt")):
            name = room.result["profile"]
            # It says which toys it will pair: here, only a twin that has come back under a new name.
            self.wishes.twins_may_be_paired |= any("is paired" in line for line in room.result["done"])
            self.wishes.profiles[name] = ProfileWish(top, dict(aimed), imported=True)
            self.switch_profile(name)

    @action(activate=st.sampled_from([True, False]))
    def follow_a_partner(self, activate):
        self.switch_profile("lean")
        if activate and self.wishes.profile == "lean":
            self.activate()

    def activate(self):
        if self.room.ask("activate", seen=self.room.app.status()["stop_id"]):
            self.wishes.activated = self.is_surely_active = True

    @action()
    def centre_here(self):
        """It edits the profile in use, and must neither activate it nor end an activation."""
        room, wishes = self.room, self.wishes
        if wishes.profile != "lean":
            self.switch_profile("lean")
        if wishes.profile != "lean" or room.damaged:
            return
        was_active = room.app.status()["spatial_active"]
        if wishes.touched and "sleep" not in wishes.silences:
            wait_for(lambda: room.ask("centre_partner"), lambda: f"other than {room.result}")
            assert room.result["centre_deg"] != [0, 0]
            self.is_surely_active = was_active
        elif not wishes.touched:
            assert not room.ask("centre_partner")

    def put_right(self):
        super().put_right()
        wish = self.wishes.profiles[self.wishes.profile]
        if wish.imported or wish.spatial:
            self.switch_profile("aimed")
