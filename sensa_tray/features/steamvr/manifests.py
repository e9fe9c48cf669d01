"""The files that tell SteamVR who we are, how to start us, and which buttons we read."""

import json
import os
import subprocess
import sys
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.features.steamvr.gestures import BUTTONS, HANDS
from sensa_tray.launching import launch_command
from sensa_tray.messages import LANGUAGES, say, worded

APP_KEY = "sensa.tray"
APP_NAME = "Sensa Tray"
ACTION_SET = "/actions/main"
BUZZ = f"{ACTION_SET}/out/buzz"
ACTIONS = {name: f"{ACTION_SET}/in/{name}" for name in BUTTONS}
# Each controller's input and its mode. A wand's pad is pressed to walk, so it uses the grip.
_INPUTS = {
    "knuckles": ("thumbstick", "joystick"),
    "oculus_touch": ("joystick", "joystick"),
    "pico_controller": ("joystick", "joystick"),
    "vive_controller": ("grip", "button"),
}
_LANGUAGE_TAGS = {"en": "en_us", "zh": "zh_cn", "ja": "ja_jp"}


def application_file(home: Home) -> Path:
    """SteamVR remembers this path, so it never changes."""
    return home.config / "steamvr" / "sensa.vrmanifest"


def actions_file(home: Home) -> Path:
    return application_file(home).with_name("actions.json")


def write(home: Home) -> None:
    contents = {application_file(home): _application(home), actions_file(home): _actions()}
    for controller in _INPUTS:
        contents[actions_file(home).with_name(f"{controller}.json")] = _binding(controller)
    for path, content in contents.items():
        text = json.dumps(content, indent=2)
        if not path.is_file() or path.read_bytes() != text.encode():
            files.save_text(path, text, backup=False)


def _application(home: Home) -> object:
    program, *words = launch_command(f"{__package__}.launcher")
    if os.environ.get("SENSA_HOME"):
        words.append(str(home.config))
    entry = {
        "app_key": APP_KEY,
        "launch_type": "binary",
        "binary_path_windows" if sys.platform == "win32" else "binary_path_linux": program,
        "arguments": subprocess.list2cmdline(words),
        "is_dashboard_overlay": True,
        "action_manifest_path": str(actions_file(home)),
        "strings": {"en_us": {"name": APP_NAME}},
    }
    return {"source": "builtin", "applications": [entry]}


def _actions() -> object:
    inputs = [
        {"name": path, "type": "boolean", "requirement": "suggested" if name in HANDS else "optional"}
        for name, path in ACTIONS.items()
    ]
    labels = {path: say(f"steamvr.action.{name}") for name, path in (ACTIONS | {"buzz": BUZZ}).items()}
    return {
        "action_sets": [{"name": ACTION_SET, "usage": "leftright"}],
        "actions": [*inputs, {"name": BUZZ, "type": "vibration", "requirement": "suggested"}],
        "default_bindings": [{"controller_type": each, "binding_url": f"{each}.json"} for each in _INPUTS],
        "localization": [
            {"language_tag": _LANGUAGE_TAGS[language], ACTION_SET: APP_NAME}
            | {path: worded(label, language) for path, label in labels.items()}
            for language in LANGUAGES
        ],
    }


def _binding(controller: str) -> object:
    part, mode = _INPUTS[controller]
    sources = [
        {
            "path": f"/user/hand/{hand}/input/{part}",
            "mode": mode,
            "inputs": {"click": {"output": ACTIONS[hand]}},
        }
        for hand in HANDS
    ]
    haptics = [{"path": f"/user/hand/{hand}/output/haptic", "output": BUZZ} for hand in HANDS]
    return {
        "app_key": APP_KEY,
        "controller_type": controller,
        "name": APP_NAME,
        "bindings": {ACTION_SET: {"sources": sources, "haptics": haptics}},
    }
