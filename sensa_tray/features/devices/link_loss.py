"""A Lovense toy's own option to stop when its link is lost."""

from sensa_drivers import DeviceError
from sensa_tray.devices import test_run
from sensa_tray.devices.member import Member, driver_options
from sensa_tray.devices.roster import Roster
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.devices.api import LinkLossOption, SetStopOnLinkLoss
from sensa_tray.messages import say


def may_have_option(member: Member) -> bool:
    return _family_of(member) == "lovense"


def set_stop_on_link_loss(roster: Roster, command: SetStopOnLinkLoss) -> LinkLossOption:
    member = roster.find(command.name)
    # One that was paired while it was off has yet to show its family.
    is_unknown = member.entry.spec.driver == "ble" and not _family_of(member)
    if not (is_unknown or may_have_option(member)):
        raise BadInputError(say("devices.link_loss.lovense_only", name=member.name))
    test_run.connect(roster, member)
    assert member.device is not None
    try:
        stops = member.device.stop_on_link_loss(command.stops)
    except DeviceError as error:
        raise SensaError(say("core.about", name=member.name, text=str(error))) from error
    if stops is None:
        raise SensaError(say("devices.link_loss.unsupported", name=member.name))
    if command.stops not in (None, stops):
        raise SensaError(say("devices.link_loss.not_kept", name=member.name))
    if stops:
        return LinkLossOption(True, say("devices.link_loss.stops", name=member.name))
    return LinkLossOption(False, say("devices.link_loss.runs_on", name=member.name))


def _family_of(member: Member) -> str:
    reported = member.description.options if member.description else {}
    return {**reported, **driver_options(member.entry.settings)}.get("family", "").lower()
