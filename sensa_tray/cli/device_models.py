"""`sensa devices models`."""

import click

from sensa_tray.cli.support import echo, echo_json, json_option

_LEGEND = (
    "None has been tried on a real device. The last column says what its bytes were compared with:",
    "  server  Buttplug's server, driving this model",
    "  cases   Buttplug's test cases or code, for its family",
    "  notes   protocol notes alone",
    "For any other model, use Intiface.",
)


@click.command()
@json_option
def models(as_json: bool) -> None:
    """List the Bluetooth models that are driven directly, and how each was tested."""
    from sensa_drivers.ble.listing import listed_models

    listed = listed_models()
    if as_json:
        echo_json(listed)
        return
    lines = (f"{model.name:<40} {' '.join(model.features):<28} {model.tested}" for model in listed)
    # A model that advertises several names can have an entry for each.
    echo(*dict.fromkeys(lines), "", *_LEGEND)
