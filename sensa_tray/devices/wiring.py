"""From saved settings to the channel that a feature follows and the limits that bind it. Pure."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sensa_drivers import Feature, Kind, Limits
from sensa_drivers.features import MIN_SPEED_PER_S, THRUST_RISE_S, default_limits
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.motion.channels import POSITION_CHANNELS, Route, narrowed_route
from sensa_tray.signals.ogb.reach import Reach

RouteValues = Mapping[Route, float | None]
Origins = dict[str, Route]


class Source(NamedTuple):
    """The routes that feed one feature."""

    feature: str
    is_level: bool
    routes: tuple[Route, ...]


def kind_of(channel: str) -> Kind:
    return Kind.POSITION if channel in POSITION_CHANNELS else Kind.LEVEL


def settings_of(feature: Feature, device: DeviceSettings) -> FeatureSettings:
    name = feature.name.casefold()
    return next(
        (saved for key, saved in device.features.items() if key.casefold() == name), FeatureSettings()
    )


def channel_of(feature: Feature, device: DeviceSettings) -> str | None:
    chosen = settings_of(feature, device).channel
    if chosen is None:
        return feature.default_channel
    # A position that followed a level would take "stopped" for "go to the bottom".
    return chosen if chosen != "none" and kind_of(chosen) is feature.kind else None


def reach_of(feature: Feature, device: DeviceSettings) -> Reach | None:
    return settings_of(feature, device).reacts_to or device.reacts_to


def reaches_of(device: DeviceSettings) -> set[Reach]:
    chosen = (device.reacts_to, *(feature.reacts_to for feature in device.features.values()))
    return {reach for reach in chosen if reach is not None and not reach.is_nothing}


def range_of(feature: Feature, device: DeviceSettings) -> tuple[float, float]:
    default = default_limits(feature.kind)
    return settings_of(feature, device).range or (default.low, default.high)


def limits_of(feature: Feature, device: DeviceSettings) -> Limits:
    """Strength scales a level's power, and a position's travel (about its middle) and speed."""
    saved = settings_of(feature, device)
    low, high = range_of(feature, device)
    share = device.strength / 100
    if feature.kind is Kind.LEVEL:
        rise_s = THRUST_RISE_S if feature.thrusts or channel_of(feature, device) == "thrust" else 0.0
        return Limits(low * share, high * share, rise_s=rise_s)
    margin = (high - low) * (1 - share) / 2
    speed = max(MIN_SPEED_PER_S, saved.speed * share)
    return Limits(low + margin, high - margin, speed, saved.acceleration, saved.park, saved.park_after_s)


def is_aimed_at(names: Collection[str], routes: Iterable[Route]) -> bool:
    aims = {(route[0] or "").casefold() for route in routes}
    return any(name.casefold() in (aim, aim.rpartition("/")[0]) for name in names for aim in aims)


def sources_of(
    names: Collection[str], features: Collection[Feature], device: DeviceSettings, routes: Collection[Route]
) -> tuple[Source, ...]:
    """A feature with chosen parts reads only narrowed routes, so it rests until the engine has them."""
    reaches = {feature.name: reach_of(feature, device) for feature in features}
    sources = []
    for source in profile_sources(names, features, device, routes):
        if (reach := reaches[source.feature]) is None:
            sources.append(source)
        elif not reach.is_nothing:
            twins = (narrowed_route(route, reach) for route in source.routes)
            sources.append(source._replace(routes=tuple(twin for twin in twins if twin in routes)))
    return tuple(sources)


def profile_sources(
    names: Collection[str], features: Iterable[Feature], device: DeviceSettings, routes: Collection[Route]
) -> tuple[Source, ...]:
    """Mappings aimed at a feature outrank those aimed at its device, which outrank the general ones."""
    device_names = {name.casefold() for name in names}
    aimed = [((route[0] or "").casefold(), route) for route in routes]
    sources = []
    for feature in features:
        if (channel := channel_of(feature, device)) is None:
            continue
        feature_names = {f"{name}/{feature.name.casefold()}" for name in device_names}
        chosen = (
            [route for aim, route in aimed if aim in feature_names and kind_of(route[1]) is feature.kind]
            or [route for aim, route in aimed if aim in device_names and route[1] == channel]
            or [route for aim, route in aimed if not aim and route[1] == channel]
        )
        if chosen:
            sources.append(Source(feature.name, feature.kind is Kind.LEVEL, tuple(chosen)))
    return tuple(sources)


def position_origins(sources: Iterable[Source], values: RouteValues) -> Origins:
    """The route that each position follows just now."""
    return {
        feature: route
        for feature, is_level, routes in sources
        if not is_level
        for route in reversed(routes)
        if values[route] is not None
    }


def read_sources(sources: Iterable[Source], values: RouteValues) -> dict[str, float]:
    """As on one channel: a level takes the largest value, and a position the first."""
    result: dict[str, float] = {}
    for feature, is_level, routes in sources:
        for route in routes:
            value = values[route]
            if value is not None and (feature not in result or (is_level and value > result[feature])):
                result[feature] = value
    return result
