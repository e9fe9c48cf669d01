"""What a report is told of each device."""

import time

from sensa_tray.devices.member import Member, driver_options
from sensa_tray.features.devices.api import DeviceRecord


def record_of(member: Member) -> DeviceRecord:
    description, now_s = member.description, time.perf_counter()
    kept = member.device.exchanges.kept.copy() if member.device else ()
    return DeviceRecord(
        name=member.name,
        spec=str(member.entry.spec),
        options={**(description.options if description else {}), **driver_options(member.entry.settings)},
        state=member.status.state.value,
        model=description.model if description else "",
        features={each.name: f"{each.kind}, {each.steps} steps" for each in member.features},
        write_gap_s=description.timing.gap_s if description else None,
        exchanges=[(now_s - each.at_s, each.text, each.took_s) for each in kept],
    )
