"""Whether a device, the profile and the avatar fit each other, whatever is stopped or connected just now."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from sensa_drivers import Feature, Kind
from sensa_tray.config.profile import LoadedProfile, Profile
from sensa_tray.control.checks import Fix
from sensa_tray.control.commands import UseProfile
from sensa_tray.devices import wiring
from sensa_tray.devices.member import Member
from sensa_tray.features.devices.api import AssignFeature, Finding, MatchDevice
from sensa_tray.messages import say
from sensa_tray.motion.channels import Route
from sensa_tray.signals.ogb.reach import contacts_under, shared_parts
from sensa_tray.signals.ogb.signal import OgbSpec

_STANDARD_PROFILE = "default"
_MOST_PARTS_SHOWN = 4
_CHOOSE_PARTS = Fix(say("devices.fix.choose_parts"), view="devices")


class Fit(NamedTuple):
    # The routes by which a touch can reach it. With none, `finding` says why.
    routes: list[Route]
    finding: Finding | None = None
    # Whether that is what the user asked for, and so no fault.
    is_meant: bool = False


def unmatched_names(profile: Profile, members: Iterable[Member]) -> list[str]:
    """The names that its mappings are aimed at, and that no device has."""
    aims = list(dict.fromkeys(mapping.device for mapping in profile.mappings if mapping.device))
    known = {name for member in members for name in (member.name, str(member.entry.spec))}
    names = (aim.partition("/")[0] for aim in aims if not wiring.is_aimed_at(known, [(aim, "")]))
    return list({name.casefold(): name for name in names}.values())


def fit_of(member: Member, loaded: LoadedProfile, unmatched: list[str], avatar_parts: tuple[str, ...]) -> Fit:
    """`avatar_parts` is empty unless all of them are known."""
    features, settings, plan = member.likely_features, member.entry.settings, loaded.plan
    if not any(wiring.channel_of(feature, settings) for feature in features):
        text = say("devices.why.follows_nothing")
        return Fit([], Finding(text, _assignment(member, loaded)), is_meant=_is_switched_off(member))
    sources = wiring.profile_sources(member.names_under(plan.contacts), features, settings, plan.contacts)
    if not sources:
        return _not_driven(member, loaded, unmatched)
    reaches = {feature.name: wiring.reach_of(feature, settings) for feature in features}
    wanted = [
        (route, reach)
        for source in sources
        for route in source.routes
        if (reach := reaches[source.feature]) is None or not reach.is_nothing
    ]
    if not wanted:
        return Fit([], Finding(say("devices.why.nothing_chosen"), _CHOOSE_PARTS), is_meant=True)
    # Mappings that follow no contact are not for this module to judge.
    routes = [m.route for m in plan.mappings if not contacts_under(m.signal, plan.signals)]
    routes = [route for route, _ in wanted if route in routes]
    contacts = [
        (route, spec)
        for route, reach in wanted
        for spec in plan.contacts_within(route, reach).values()
        if isinstance(spec, OgbSpec)
    ]
    if routes := routes + [route for route, spec in contacts if _can_read(spec, avatar_parts or ("*",))]:
        return Fit(routes)
    chosen = tuple(dict.fromkeys(part for _, reach in wanted if reach for part in reach.listed))
    text = _why_unread([spec for _, spec in contacts], chosen, avatar_parts, loaded.name)
    return Fit([], Finding(text, _CHOOSE_PARTS))


def _can_read(spec: OgbSpec, parts: tuple[str, ...]) -> bool:
    # A zone senses touch alone.
    kinds = ("*",) if any(feature.startswith("touch") for feature in spec.features) else ("socket", "plug")
    readable = shared_parts(shared_parts(spec.path, kinds), parts) if spec.features else ()
    return any(shared_parts(part, spec.exclude) != (part,) for part in readable)


def _why_unread(specs: list[OgbSpec], chosen: tuple[str, ...], parts: tuple[str, ...], profile: str) -> str:
    named = chosen or tuple(path for spec in specs for path in shared_parts(spec.path, "*"))
    shown = ", ".join(list(dict.fromkeys(named))[:_MOST_PARTS_SHOWN])
    if not any(spec.features for spec in specs):
        return say("devices.why.other_party", profile=profile)
    if parts and named and not shared_parts(named, parts):
        return say("devices.why.part_missing", parts=shown)
    if any(_can_read(replace(spec, features=("touch_others",)), parts or ("*",)) for spec in specs):
        return say("devices.why.needs_depth")
    return say("devices.why.part_unread", profile=profile, parts=shown)


def _is_switched_off(member: Member) -> bool:
    return all(wiring.settings_of(f, member.entry.settings).channel == "none" for f in member.likely_features)


def _not_driven(member: Member, loaded: LoadedProfile, unmatched: list[str]) -> Fit:
    settings, routes = member.entry.settings, loaded.plan.contacts
    channels = list(
        dict.fromkeys(filter(None, (wiring.channel_of(f, settings) for f in member.likely_features)))
    )
    elsewhere = [aim for aim, channel in routes if aim and channel in channels]
    for name in unmatched:
        if wiring.is_aimed_at([name], [(aim, "") for aim in elsewhere]):
            label = say("devices.fix.match", name=member.name, wanted=name)
            text = say("devices.why.unmatched", profile=loaded.name, wanted=name)
            return Fit([], Finding(text, Fix.sending(label, MatchDevice(name, member.name))))
    other = Fix.sending(say("devices.fix.standard_profile"), UseProfile(_STANDARD_PROFILE))
    if loaded.name == _STANDARD_PROFILE:
        other = Fix(say("devices.fix.open_profiles"), view="profiles")
    if elsewhere:
        return Fit([], Finding(say("devices.why.aimed_elsewhere", profile=loaded.name), other))
    text = say("devices.why.channel_unused", profile=loaded.name, channels=", ".join(channels))
    if all(wiring.kind_of(channel) is Kind.POSITION for channel in channels) or not routes:
        # As under vibrate-only.
        return Fit([], Finding(text, other), is_meant=True)
    fix = _assignment(member, loaded)
    return Fit([], Finding(text, fix if fix.command else other))


def _assignment(member: Member, loaded: LoadedProfile) -> Fix:
    """Its mildest feature, on a channel that the profile drives."""

    def is_drastic(feature: Feature) -> tuple[bool, bool]:
        return feature.default_channel is None, not feature.thrusts

    for feature in sorted(member.features, key=is_drastic):
        channel = "vibrate" if feature.kind is Kind.LEVEL else "stroke"
        # A pump is assigned only on the page, beside its limits.
        if (None, channel) in loaded.plan.contacts and (feature.default_channel or feature.thrusts):
            label = say("devices.fix.assign", name=member.name, feature=feature.name)
            return Fix.sending(label, AssignFeature(member.name, feature.name, channel))
    return Fix(say("devices.fix.open_devices"), view="devices")
