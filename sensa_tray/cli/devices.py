"""`sensa devices`: with or without a running program."""

import contextlib
import math
import sys
import time
from collections.abc import Sequence
from typing import Any

import click

from sensa_tray.cli.device_access import Access, reach_devices
from sensa_tray.cli.device_link_loss import link_loss, offer_stop_on_link_loss
from sensa_tray.cli.device_models import models
from sensa_tray.cli.device_text import device_lines, found_lines
from sensa_tray.cli.support import echo, echo_json, json_option, send
from sensa_tray.config.schema import folded
from sensa_tray.control.commands import Command
from sensa_tray.features.devices import api as commands

SCAN_POLL_S = 0.2
JOG_REPEAT_S = 0.1

_feature_option = click.option("--feature", default="", help="One motor or axis, as `list` names it.")
_driver_options = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="A setting of its driver, such as dtr=off.",
)


def number(text: str) -> float:
    """Only a finite one: JSON would carry nan or inf as null, which removes a limit."""
    with contextlib.suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise click.BadParameter(f"{text!r} is not a number such as 0.5.")


def number_or_off(text: str) -> float | str:
    return "off" if text.lower() == "off" else number(text)


@click.group()
def devices() -> None:
    """Find, pair, limit and test devices."""


devices.add_command(link_loss)
devices.add_command(models)


@devices.command()
@click.option("--seconds", type=number, default=8.0, show_default=True)
@click.option(
    "--only", multiple=True, type=click.Choice(["bluetooth", "serial", "network", "intiface"], False)
)
@click.option("--intiface", default="", metavar="URL", help="Ask this server in place of the usual one.")
@json_option
def scan(seconds: float, only: tuple[commands.ScanPlace, ...], intiface: str, as_json: bool) -> None:
    """Look for Bluetooth devices, serial ports, devices on the network and Intiface's devices."""
    with reach_devices() as access:
        access.send(commands.ScanDevices(seconds, list(only), intiface))
        result = _follow_scan(access)
    for note in result.notes:
        echo(note, error=True)
    if as_json:
        echo_json(result.found)
    elif result.found:
        _echo_lines([line for found in result.found for line in found_lines(found)])
        echo("", "To pair one, run: sensa devices pair SPEC")
    else:
        echo("Nothing was found. Switch the device on, and disconnect it from other apps.")


@devices.command()
@click.argument("spec")
@click.option("--name", default="", help="What to call it.")
@_driver_options
def pair(spec: str, name: str, options: tuple[str, ...]) -> None:
    """Save a device. From then on it connects whenever input is heard."""
    with reach_devices() as access:
        paired = access.send(commands.PairDevice(spec, name, _pairs(options)))
    echo(f'Paired as {paired["name"]}. To try it, run: sensa devices test "{paired["name"]}"')
    if paired["warning"]:
        echo(paired["warning"])
    if paired.get("offers_stop_on_link_loss"):
        offer_stop_on_link_loss(paired["name"])


@devices.command("list")
@json_option
def list_devices(as_json: bool) -> None:
    """Show each device with its state, battery, features and limits."""
    with reach_devices() as access:
        overview = access.overview()
    for problem in overview.pairing.problems:
        echo(problem, error=True)
    for wanted in overview.pairing.unmatched:
        echo(
            f'The profile aims at {wanted}, which is not paired. Run: sensa devices match "{wanted}" NAME',
            error=True,
        )
    if as_json:
        echo_json(overview.devices)
    elif overview.devices:
        _echo_lines([line for device in overview.devices for line in device_lines(device)])
    else:
        echo("No device is paired. To find one, run: sensa devices scan")


@devices.command()
@click.argument("name")
@_feature_option
def test(name: str, feature: str) -> None:
    """Run a short, gentle test."""
    with reach_devices(drives=True) as access:
        echo(access.send(commands.RunDeviceTest(name, feature)))


@devices.command()
@click.argument("name")
@click.argument("feature")
@click.argument("value", type=number)
@click.option("--seconds", type=click.FloatRange(0, 60), default=2.0, show_default=True)
def jog(name: str, feature: str, value: float, seconds: float) -> None:
    """Hold one feature at a value from 0 to 1 of its range, to find comfortable limits."""
    if not 0 <= value <= 1:
        raise click.UsageError("A jog takes a value from 0 to 1.")
    with reach_devices(drives=True) as access:
        access.send(commands.ConnectDevice(name))
        end_s = time.perf_counter() + seconds
        try:
            while time.perf_counter() < end_s:
                access.send(commands.JogDevice(name, feature, value))
                time.sleep(JOG_REPEAT_S)
        finally:
            access.send(commands.JogDevice(name, feature, None))


@devices.command()
@click.argument("name")
@_feature_option
@click.option("--preset", type=click.Choice(commands.PRESETS, False), help="A stroker's range and speed.")
@click.option("--range", type=(number, number), metavar="LOW HIGH", help="From 0 to 1.")
@click.option("--speed", type=number, help="Whole travels a second.")
@click.option("--acceleration", type=number_or_off, metavar="N|off", help="Lower speeds up more softly.")
@click.option("--park", type=number_or_off, metavar="N|off", help="Where to rest, from 0 to 1 of the range.")
@click.option("--park-after", "park_after_s", type=number, metavar="SECONDS")
@click.option("--reset", is_flag=True, help="Restore the limits of a new device.")
def limit(name: str, feature: str, reset: bool, **given: Any) -> None:
    """Set the limits of every position or, if it has none, of every level."""
    values = {key: None if value == "off" else value for key, value in given.items() if value is not None}
    if reset:
        values = dict.fromkeys(given) | values
    if not values:
        raise click.UsageError("Give a limit, such as --preset normal. To see them, run: sensa devices list")
    _change(commands.LimitDevice(name, feature, **values), name)


@devices.command()
@click.argument("name")
@click.argument("feature")
@click.argument("channel")
def assign(name: str, feature: str, channel: str) -> None:
    """Make a feature follow a channel, "none" or its "default"."""
    _change(commands.AssignFeature(name, feature, channel), name)


@devices.command()
@click.argument("name")
@click.argument("parts", nargs=-1)
@_feature_option
@click.option(
    "--by",
    type=click.Choice(["others", "self", "both"], False),
    help="Whose touch. Default: as the profile says.",
)
@click.option("--reset", is_flag=True, help="React to whatever the profile reads again.")
def react(name: str, parts: tuple[str, ...], feature: str, by: str | None, reset: bool) -> None:
    """Make it react only to these body parts, such as socket/Mouth or "plug/*".

    It is saved with the device, and holds under every profile.
    """
    if bool(parts) == reset:
        raise click.UsageError("Give either body parts, such as socket/Mouth, or --reset.")
    own = None if by is None else by != "others"
    chosen = None if reset else commands.Reactions(parts=list(parts), own=own, others=by != "self")
    _change(commands.SetReactions(name, feature, chosen), name)


@devices.command("set")
@click.argument("name")
@click.option("--strength", type=int, metavar="PERCENT", help="The share of its limits that it may use.")
@click.option("--always-connected/--no-always-connected", default=None, help="Stay connected without input.")
@_driver_options
@click.option("--feel", help="direct, natural, motion, pulse or wave; for strokers follow, auto or lively.")
@click.option("--slider", "sliders", type=(str, number), multiple=True, metavar="NAME VALUE", help="0 to 1.")
@click.option("--sleep/--no-sleep", default=None, help="Stay off until there are three strokes.")
@click.option("--idle", type=number, metavar="LEVEL", help="From 0 to 1, while the game is live.")
@click.option("--ease-frozen/--no-ease-frozen", default=None, help="Halve a contact that does not change.")
@click.option("--reset-feel", "reset", is_flag=True, help="Remove the feel, its sliders and its switches.")
@_feature_option
def set_device(
    name: str,
    strength: int | None,
    always_connected: bool | None,
    options: tuple[str, ...],
    feature: str,
    **feel: Any,
) -> None:
    """Change a device's settings, or the feel of one feature."""
    general = commands.ConfigureDevice(name, None, always_connected, strength, _pairs(options))
    feel["sliders"] = dict(feel["sliders"])
    felt = commands.SetFeel(name, feature=feature, **feel)
    changes = [] if felt == commands.SetFeel(name, feature=feature) else [felt]
    if general == commands.ConfigureDevice(name):
        if not changes:
            raise click.UsageError("Give a setting, such as --strength 50 or --feel natural.")
        _change(felt, name)
    elif feature:
        raise click.UsageError("--feature goes only with a feel, its sliders and its switches.")
    else:
        _change(general, name, then=changes)


@devices.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a device, in the profiles too."""
    _change(commands.RenameDevice(name, new_name), new_name)


@devices.command()
@click.argument("wanted")
@click.argument("name")
@click.option("--profile", default="", help="By default, the one in use.")
def match(wanted: str, name: str, profile: str) -> None:
    """Aim at the device NAME what a profile aims at WANTED, a name that is not paired."""
    _change(commands.MatchDevice(wanted, name, profile), name)


@devices.command()
@click.argument("name")
def disable(name: str) -> None:
    """Leave a device unused, but keep its settings."""
    _change(commands.ConfigureDevice(name, enabled=False), name)


@devices.command()
@click.argument("name")
def enable(name: str) -> None:
    """Use a disabled device again."""
    _change(commands.ConfigureDevice(name, enabled=True), name)


@devices.command()
@click.argument("name")
def forget(name: str) -> None:
    """Remove a device and its settings."""
    with reach_devices() as access:
        kept = access.send(commands.ForgetDevice(name))
    echo(kept or f"Forgot {name}.")


@devices.command()
def connect() -> None:
    """Make the running program connect its devices now."""
    send(commands.ConnectDevices())
    echo("Connecting.")


@devices.command()
def release() -> None:
    """Make the running program let other programs have its devices."""
    send(commands.ReleaseDevices())
    echo("Released. To take them back, run: sensa devices connect")


def _change(command: Command[Any], name: str, then: Sequence[Command[Any]] = ()) -> None:
    with reach_devices() as access:
        for each in (command, *then):
            access.send(each)
        for device in access.overview().devices:
            if folded(device.name) == folded(name) or device.spec == name:
                _echo_lines(device_lines(device))


def _follow_scan(access: Access) -> commands.PairingStatus:
    shows_progress = sys.stderr.isatty()
    try:
        while (status := access.overview().pairing).scanning:
            if shows_progress:
                click.echo(
                    f"\rScanning {status.progress:4.0%}, {len(status.found)} found", nl=False, err=True
                )
            time.sleep(SCAN_POLL_S)
    finally:
        if shows_progress:
            click.echo("\r" + " " * 30 + "\r", nl=False, err=True)
        access.send(commands.StopScan())
    return status


def _pairs(options: tuple[str, ...]) -> dict[str, str]:
    if bad := [option for option in options if "=" not in option]:
        raise click.BadParameter(f"write {bad[0]!r} as KEY=VALUE.", param_hint="--option")
    split = (option.partition("=") for option in options)
    return {key.strip().lower().replace("-", "_"): value.strip() for key, _, value in split}


def _echo_lines(lines: list[str]) -> None:
    echo(*lines)
