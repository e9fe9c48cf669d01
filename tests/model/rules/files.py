"""What editors, sync programs and crashes do to the settings and to the profile in use."""

import time

import tomlkit
from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.rules.devices import LIMITS, NAMED_MOTORS

FILES = st.sampled_from(["settings", "profile"])
# Long enough for the program to have read the file.
NOTICED_S = 0.6
# A valid file that stays the same for longer may be taken for what the user meant.
SETTLED_S = 1.0
DAMAGE = {"emptied": b"", "cut in a line": b'format = 1\nprofile = "', "removed": None}


class Files(Base):
    def _path(self, file):
        return self.room.settings_path if file == "settings" else self.room.profile_path(self.wishes.profile)

    @action(file=FILES, how=st.sampled_from(list(DAMAGE)))
    def damage_file(self, file, how):
        path = self._path(file)
        if _content(path) not in DAMAGE.values():
            self.room.damaged[path] = path.read_bytes()
        if DAMAGE[how] is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(DAMAGE[how])
        time.sleep(NOTICED_S)

    @action()
    def mend_files(self):
        for path, content in self.room.damaged.items():
            # One that the program has saved since then is newer than the copy.
            if _content(path) in DAMAGE.values():
                path.write_bytes(content)
                time.sleep(NOTICED_S)
                # What a refused change had narrowed stays narrow until the user takes this offer.
                if self.room.app.status()["settings_edit"]["waiting"]:
                    self.room.ask("confirm_settings")
        self.room.damaged.clear()

    @action(file=FILES, limits_kept=st.integers(0, 3))
    def save_in_two_writes(self, file, limits_kept):
        """The first write ends just before a limit, so it is a valid file that allows more."""
        if (path := self._path(file)) in self.room.damaged:
            return
        lines = path.read_bytes().splitlines(keepends=True)
        cuts = [number for number, line in enumerate(lines) if line.startswith((b"range", b"output"))]
        if cuts:
            began_s = time.monotonic()
            path.write_bytes(b"".join(lines[: cuts[limits_kept % len(cuts)]]))
            time.sleep(NOTICED_S)
            path.write_bytes(b"".join(lines))
            if time.monotonic() - began_s > SETTLED_S:
                self.judge.excuse_everything()
            time.sleep(NOTICED_S)

    @action(motor=NAMED_MOTORS, limit=LIMITS)
    def limit_in_editor(self, motor, limit):
        (device, feature), path = motor, self.room.settings_path
        if path in self.room.damaged or self.wishes.devices[device].forgotten:
            return
        settings = tomlkit.parse(path.read_text()).unwrap()
        if table := settings.get("devices", {}).get(self.room.names[device]):
            table.setdefault("features", {}).setdefault(feature, {})["range"] = [0.0, limit]
            path.write_text(tomlkit.dumps(settings))
            self.wishes.devices[device].limits[feature] = limit

    def put_right(self):
        super().put_right()
        self.mend_files()


def _content(path):
    return path.read_bytes() if path.exists() else None
