"""`sensa status`."""

from typing import Any

import click

from sensa_tray.cli import support


@click.command()
@support.json_option
def status(as_json: bool) -> None:
    """Show what the running program hears and drives."""
    snapshot = support.status()
    if as_json:
        support.echo_json(snapshot)
    else:
        support.echo(*_lines(snapshot))


def _lines(snapshot: dict[str, Any]) -> list[str]:
    lines = [
        snapshot["summary"],
        f"Profile: {snapshot['profile']}",
        f"OSC port: {snapshot['osc_port'] or 'none'}",
    ]
    if (avatar := snapshot["game"]["avatar"])["id"]:
        lines.append(
            f"Avatar: {avatar['name']} ({avatar['id']})" if avatar["name"] else f"Avatar: {avatar['id']}"
        )
    if snapshot["intensity"] < 1:
        lines.append(f"Intensity: {snapshot['intensity']:.0%}")
    if snapshot["spatial_used"]:
        lines.append(f"Spatial input: {'active' if snapshot['spatial_active'] else 'not active'}")
    sections = {
        "Signals": [_value(name, value, "") for name, value in snapshot["signals"].items()],
        "Channels": [
            _value(name, value, snapshot["reasons"].get(name, ""))
            for name, value in snapshot["channels"].items()
        ],
        "Devices": [
            f"{device['name']} ({device['spec']}): {'connected' if device['connected'] else 'not connected'}"
            for device in snapshot["devices"]
        ],
        "Problems": [problem for problem in snapshot["problems"] if problem != snapshot["summary"]],
    }
    for title, rows in sections.items():
        if rows:
            lines += [f"{title}:", *(f"  {row}" for row in rows)]
    return lines


def _value(name: str, value: float | None, reason: str) -> str:
    shown = f"{value:.3f}" if value is not None else f"stopped, because {reason}" if reason else "no value"
    return f"{name:<16} {shown}"
