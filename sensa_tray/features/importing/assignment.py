"""Decides which toy and feature follows each output's links."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from sensa_tray.features.importing.history import History
from sensa_tray.features.importing.model import DEFAULT_ID, Aim, Output, Setup, Toy
from sensa_tray.features.importing.toys import old_names, unnumbered
from sensa_tray.features.importing.weakest import weakest
from sensa_tray.messages import say

_OLD_ID = re.compile(r"(.+)-([0-9]{1,2})")
# In the order in which config.txt numbers a toy's features.
_CHANNELS = {"motor": "vibrate", "stroke": "stroke", "rotate": "rotate"}
_ANY = tuple(_CHANNELS.values())


def assign(setup: Setup, history: History, toys: list[Toy]) -> list[Aim]:
    if any(output.has_old_id for output in setup.outputs):
        return _by_old_ids(setup, toys)
    return _by_indices(setup, history, toys)


def _by_indices(setup: Setup, history: History, toys: list[Toy]) -> list[Aim]:
    # By the toy's name without its number, its feature and channel; then by the numbered name.
    found: dict[tuple[str, str, str], dict[str, list[Output]]] = defaultdict(lambda: defaultdict(list))
    for output in setup.outputs:
        known = history.feature(output.id, output.prefers_linear)
        if known and known[2]:
            found[unnumbered(known[0]), known[1], known[2]][known[0]].append(output)
        elif known and output.links:
            setup.skipped.append(say("importing.kind_not_driven", name=known[0], output=output.id))
        elif output.links:
            setup.skipped.append(say("importing.output_unknown", output=output.id))
    aims = []
    by_name = {toy.name: toy for toy in reversed(toys)}
    for (name, feature, channel), outputs in found.items():
        twins = [toy.name for toy in history.toys if unnumbered(toy.name) == name]
        candidates = [output for twin in twins for output in outputs.get(twin) or [Output(id=twin)]]
        if len(twins) > 1:
            _note_twins(name, candidates, setup.skipped)
        aims += [Aim(weakest(candidates), by_name[twin], feature, (channel,)) for twin in twins]
    return aims


def _by_old_ids(setup: Setup, toys: list[Toy]) -> list[Aim]:
    defaults = [output for output in setup.outputs if output.id == DEFAULT_ID]
    default = weakest(defaults) if defaults else Output(id=DEFAULT_ID)
    own = [output for output in setup.outputs if output.id != DEFAULT_ID]
    # Any toy that is paired later, or again under another name, may be one of those with options of its own.
    general = weakest([default, *own])
    names = Counter(name for toy in toys for name in old_names(toy))
    matches = {toy: _outputs_of(toy, own, names) for toy in toys}

    def unmatched(among: list[Toy]) -> list[Output]:
        ids = {output.id for toy in among for _, _, output in matches[toy]}
        return [output for output in own if output.id not in ids]

    for output in unmatched(toys):
        setup.skipped.append(say("importing.toy_unknown", output=output.id))
    if general != weakest([default]):
        setup.skipped.append(say("importing.paired_later"))
    # A toy that was never connected may be any model under a display name.
    for_any_model = weakest([default, *unmatched([toy for toy in toys if toy.saved_as])])
    aims = [Aim(general, None, "", _ANY)]
    for toy in toys:
        if matches[toy]:
            twins = max(names[name] for name in old_names(toy))
            aims += _old_aims(toy, matches[toy], default, twins, setup.skipped)
        else:
            fallback = weakest([default]) if toy.model else for_any_model
            if fallback.has_limits or fallback != general:
                stems = {name.rstrip("0123456789") for name in toy.features or _CHANNELS}
                channels = tuple(channel for stem, channel in _CHANNELS.items() if stem in stems)
                aims.append(Aim(fallback, toy, "", channels))
    return aims


def _outputs_of(toy: Toy, outputs: list[Output], known: Counter[str]) -> list[tuple[int, int, Output]]:
    """For each id that fits it: which toy of that name is meant, and which feature, both from 0."""
    names, fitting = old_names(toy), []
    for output in outputs:
        if parts := _OLD_ID.fullmatch(output.id.lower()):
            stem, number = parts[1], int(parts[2])
            if stem in names:
                fitting.append((0, number, output))
            elif stem not in known and stem[:-1] in names and stem[-1] in "123456789":
                fitting.append((int(stem[-1]), number, output))
    return fitting


def _old_aims(
    toy: Toy, fitting: list[tuple[int, int, Output]], default: Output, twins: int, skipped: list[str]
) -> list[Aim]:
    twins = max(twins, *(twin + 1 for twin, _, _ in fitting))

    def candidates(numbers: range) -> list[Output]:
        chosen = {(twin, number): output for twin, number, output in fitting if number in numbers}
        return [*chosen.values(), *([default] if len(chosen) < twins * len(numbers) else [])]

    if twins > 1:
        for number in sorted({number for _, number, _ in fitting}):
            _note_twins(unnumbered(toy.label), candidates(range(number, number + 1)), skipped)
    # For the features whose numbers are not known.
    whole = Aim(weakest([default, *(output for _, _, output in fitting)]), toy, "", _ANY)
    if toy.features is None:
        skipped.append(say("importing.features_unknown", label=toy.label))
        # Vibrators are numbered first, so these are right if it has that many.
        last = max(number for _, number, _ in fitting)
        motors = [weakest(candidates(range(number, number + 1))) for number in range(last + 1)]
        return [whole] + [
            Aim(output, toy, f"motor{number}", ("vibrate",))
            for number, output in enumerate(motors, 1)
            if output.links != whole.output.links and output.linear == default.linear
        ]
    stems = {name: name.rstrip("0123456789") for name in toy.features}
    ordered = [(name, stem) for stem in _CHANNELS for name in stems if stems[name] == stem]
    # It is not known whether pumps and thrusters were counted among the vibrators.
    others = [name for name in stems if stems[name] not in _CHANNELS]
    aims = [replace(whole, channels=("vibrate", "rotate"))] if others else []
    for number, (name, stem) in enumerate(ordered):
        earlier = toy.features[: toy.features.index(name)] if stem == "motor" else toy.features
        doubt = sum(other in earlier for other in others)
        output = weakest(candidates(range(number, number + doubt + 1)))
        aims.append(Aim(output, toy, name, (_CHANNELS[stem],)))
    return aims


def _note_twins(name: str, outputs: list[Output], skipped: list[str]) -> None:
    if any((output.links, output.linear) != (outputs[0].links, outputs[0].linear) for output in outputs):
        skipped.append(say("importing.twins", name=name))
