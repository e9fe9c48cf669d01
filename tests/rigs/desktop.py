"""A real X server, window manager and Xfce panel, worked with the mouse and the keyboard."""

import contextlib
import os
import subprocess

from PIL import Image
from Xlib import X, display, error

from tests.rigs import needs
from tests.rigs.desktop_services import Notifications, PrivateBus
from tests.rigs.waiting import wait_for

_PANEL = """<channel name="xfce4-panel" version="1.0"><property name="configver" type="int" value="2"/>
<property name="panels" type="array"><value type="int" value="1"/><property name="panel-1" type="empty">
<property name="position" type="string" value="p=6;x=0;y=0"/><property name="size" type="uint" value="32"/>
<property name="position-locked" type="bool" value="true"/>
<property name="plugin-ids" type="array"><value type="int" value="1"/></property></property></property>
<property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>"""
WATCHER = ("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher")
GREY, GREEN, RED, AMBER, BLUE = (170, 178, 191), (23, 163, 74), (220, 38, 38), (251, 191, 36), (56, 189, 248)
_MENU_PADDING_PX, _SEPARATOR_PX = 4, 1
_SUBMENU_WAIT_S = 5


class Desktop:
    """Give `env` to the program. It also holds stand-ins for the sound player, browser and file manager."""

    def __init__(self, folder, size=(1280, 800)):
        self.folder, self.size = folder, size
        self._cleanup = contextlib.ExitStack()
        self._panel = None

    def __enter__(self):
        with contextlib.ExitStack() as self._cleanup:
            programs = self.folder / "bin"
            programs.mkdir(parents=True)
            for name, line in (("pw-play", 'cksum <"$1"'), ("xdg-open", 'echo "$1"')):
                (programs / name).write_text(f'#!/bin/sh\n{line} >>"$0.log"\n')
                (programs / name).chmod(0o755)
            self.env = {
                "HOME": str(self.folder),
                "XDG_CONFIG_HOME": str(self.folder / "config"),
                "XDG_DATA_HOME": str(self.folder / "data"),
                "PATH": f"{programs}:{os.environ['PATH']}",
                "BROWSER": str(programs / "xdg-open"),
                "NO_AT_BRIDGE": "1",
            }
            command = [
                "Xvfb",
                "-displayfd",
                "1",
                "-screen",
                "0",
                "{}x{}x24".format(*self.size),
                "-nolisten",
                "tcp",
                "-noreset",
            ]
            self.x_server = self._start(*command, stdout=subprocess.PIPE)
            self.env["DISPLAY"] = f":{int(self.x_server.stdout.readline())}"
            self.x = display.Display(self.env["DISPLAY"])
            self._cleanup.callback(self._leave_x)
            self.bus = self._cleanup.enter_context(contextlib.closing(PrivateBus(self.env)))
            self.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["DBUS_SYSTEM_BUS_ADDRESS"] = self.bus.address
            self.notifications = Notifications(self.bus)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _start(self, program, *words, stdout=subprocess.DEVNULL):
        process = subprocess.Popen(
            [needs.program(program), *words], env=self.env, stdout=stdout, stderr=subprocess.DEVNULL
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.terminate)
        return process

    def _leave_x(self):
        with contextlib.suppress(error.ConnectionClosedError):
            self.x.close()

    def start_window_manager(self):
        self._start("openbox")
        check = self.x.intern_atom("_NET_SUPPORTING_WM_CHECK")
        wait_for(
            lambda: self.x.screen().root.get_full_property(check, X.AnyPropertyType), "the window manager"
        )

    def start_panel(self):
        layout = self.folder / "config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml"
        layout.parent.mkdir(parents=True, exist_ok=True)
        layout.write_text(_PANEL)
        self._panel = self._start("xfce4-panel", "--disable-wm-check")
        # Asked to end, the panel sometimes hangs.
        self._cleanup.callback(self._panel.kill)
        wait_for(lambda: self.bus.has(WATCHER[0]), "the panel's tray", 60)

    def stop_panel(self):
        self._panel.kill()
        self._panel.wait()
        wait_for(lambda: not self.bus.has(WATCHER[0]), "the panel to go")

    def xdotool(self, *words):
        subprocess.run([needs.program("xdotool"), *map(str, words)], env=self.env, check=True, timeout=30)

    def screenshot(self, size=None):
        width, height = size or self.size
        pixels = self.x.screen().root.get_image(0, 0, width, height, X.ZPixmap, 0xFFFFFFFF).data
        return Image.frombytes(
            "RGB", (width, height), pixels.encode() if isinstance(pixels, str) else pixels, "raw", "BGRX"
        )

    def icon_has(self, colour):
        pixels = self.screenshot((32, 32)).getcolors(1024)
        return sum(count for count, pixel in pixels if pixel == colour) > 4

    def wait_icon(self, colour):
        wait_for(lambda: self.icon_has(colour), f"an icon in {colour}", 40)

    def logged(self, program):
        log = self.folder / "bin" / f"{program}.log"
        return log.read_text().splitlines() if log.exists() else []

    def tray_item(self):
        items = self.bus.property(*WATCHER, "RegisteredStatusNotifierItems")
        return items and items[-1].split("/")[0]

    def menu(self, *path):
        """The properties of each line of the menu, or of the submenu under these starts of labels."""
        name = wait_for(self.tray_item, "the tray item")
        layout = self.bus.call(name, "/Menu", "com.canonical.dbusmenu", "GetLayout", "iias", 0, -1, [])[1]
        for start in (*path, None):
            children = [child.value for child in layout[2]]
            lines = [{key: value.value for key, value in child[1].items()} for child in children]
            if start is None:
                return lines
            if (row := _row_of(lines, start)) is None:
                return []
            layout = children[row]
        return None

    def line(self, *path):
        lines = self.menu(*path[:-1])
        row = _row_of(lines, path[-1])
        return {} if row is None else lines[row]

    def open_menu(self):
        wait_for(lambda: not self._popups(), "the last menu to close")
        self.xdotool("mousemove", 16, 16, "click", 1)
        wait_for(self._popups, "the menu to open")

    def point_at(self, *path):
        """Open the menu and walk the mouse down these labels, anew if a line moves meanwhile."""
        wait_for(lambda: self.line(*path).get("enabled"), lambda: f"{path} in {self.menu(*path[:-1])}")
        wait_for(lambda: self._walk(path) or self._close_menu(), f"a menu that holds still for {path}", 60)

    def click(self, *path):
        self.point_at(*path)
        self.xdotool("click", 1)

    def _walk(self, path):
        self.open_menu()
        steps, visited = [path[: depth + 1] for depth in range(len(path))], []
        for step in steps:
            try:
                x, y = wait_for(lambda step=step: self._place_of(step), timeout_s=_SUBMENU_WAIT_S)
            except AssertionError:
                return False
            # GTK ignores a click that no movement led to, or that comes at once after the menu opened.
            self.xdotool("mousemove", x - 10, y, "sleep", 0.1, "mousemove", x, y, "sleep", 0.2)
            visited.append((x, y))
        return visited == [self._place_of(step) for step in steps]

    def _place_of(self, path):
        """Where that line is on the screen, if its menu is open."""
        boxes, lines = self._popups()[len(path) - 1 :], self.menu(*path[:-1])
        if not boxes or (row := _row_of(lines, path[-1])) is None:
            return None
        box, separators = boxes[0], ["label" not in line for line in lines]
        rows_px = box.height - 2 * _MENU_PADDING_PX - sum(separators) * _SEPARATOR_PX
        row_px = rows_px / separators.count(False)
        above_px = sum(_SEPARATOR_PX if thin else row_px for thin in separators[:row])
        return box.x + 50, round(box.y + _MENU_PADDING_PX + above_px + row_px / 2)

    def _close_menu(self):
        wait_for(
            lambda: not self._popups() or self.xdotool("key", "Escape", "sleep", 0.1), "the menu to close"
        )

    def _popups(self):
        """The open menus, outermost first."""
        found = []
        for window in self.x.screen().root.query_tree().children:
            with contextlib.suppress(error.XError):
                attributes = window.get_attributes()
                if attributes.override_redirect and attributes.map_state == X.IsViewable:
                    kind = window.get_full_property(
                        self.x.intern_atom("_NET_WM_WINDOW_TYPE"), X.AnyPropertyType
                    )
                    if kind and "MENU" in self.x.get_atom_name(kind.value[0]):
                        found.append(window.get_geometry())
        return found


def _row_of(lines, start):
    return next((row for row, line in enumerate(lines) if line.get("label", "").startswith(start)), None)
