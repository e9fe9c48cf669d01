"""Random set-ups, imported and run, against an independent model of OscGoesBrrr's rules."""

import json
import random

import pytest

from sensa_drivers import Description
from sensa_drivers.features import features_for
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.devices import wiring
from sensa_tray.devices.memory import Memory
from sensa_tray.devices.settings import DeviceSettings
from sensa_tray.errors import BadInputError
from sensa_tray.features.importing.oscgoesbrrr import import_config
from sensa_tray.features.registry import open_settings
from tests.rigs.bench import Bench
from tests.rigs.oscgoesbrrr import history_entry

pytestmark = pytest.mark.portable

# Features in the order in which config.txt numbers them.
MODELS = {
    "Lovense Edge": ["vibrate", "vibrate"],
    "Lovense Hush": ["vibrate"],
    "Lovense Nora": ["vibrate", "rotate"],
    "Pro 2": ["vibrate", "stroke"],
    "The Handy": ["stroke"],
}
OUTPUT_TYPES = {"vibrate": "Vibrate", "rotate": "Rotate", "stroke": "HwPositionWithDuration"}
FEATURES = ["touchSelf", "touchOthers", "penSelf", "penOthers", "frotOthers"]
SWITCHES = {
    "socket": ["ownHands", "otherHands", "myPlugs", "otherPlugs", "otherSockets"],
    "plug": ["ownHands", "otherHands", "mySockets", "otherSockets", "otherPlugs"],
    "touch": ["ownHands", "otherHands"],
}
# A parameter, and the kind, id and feature that it stands for.
CONTACTS = {
    "OGB/Orf/A/PenOthers": ("socket", "A", "penOthers"),
    "OGB/Orf/B/PenSelf": ("socket", "B", "penSelf"),
    "OGB/Orf/B/FrotOthers": ("socket", "B", "frotOthers"),
    "OGB/Socket/A/TouchSelf": ("socket", "A", "touchSelf"),
    "OGB/Pen/B/PenOthers": ("plug", "B", "penOthers"),
    "OGB/Pen/A/PenSelf": ("plug", "A", "penSelf"),
    "VFH/Zone/Touch/A/Others": ("touch", "A", "touchOthers"),
    "VFH/Zone/Touch/B/Self": ("touch", "B", "touchSelf"),
    "Pat": ("parameter", "Pat", ""),
}
LINEAR = {"min": [0.1, 0.5], "max": [0.3, 0.7], "maxv": [0.05, 1, 9], "maxa": [5, 90]}
OPTIONS = {
    "type": ["all", "pen", "orf", "none"],
    "id": ["A", "B", "A, B", "*"],
    "key": ["Pat"],
    "scale": [0, 0.2, 1, 3],
    "idle": [-0.5, 0.1],
} | dict.fromkeys(FEATURES, ("true", "false", "1", "0"))
TOLERANCE = 1e-5


def some(rng, choices, chance):
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < chance}


def shaped(x, dead_zone, scale):
    return min(1, max(0, scale * (x - dead_zone) / (1 - dead_zone)))


def text_level(options, kind, part, feature, x):
    if kind == "parameter":
        linked = options.get("key") == part
    else:
        types = {"socket": ("all", "orf"), "plug": ("all", "pen")}
        linked = (
            (kind == "touch" or options.get("type", "all") in types[kind])
            and part in options.get("id", part).split(", ")
            and options.get(feature, "1" if "Others" in feature else "0") in ("1", "true")
        )
    idle = min(options.get("idle", 0), 0)
    return shaped(x, -idle / (1 - idle), options.get("scale", 1)) if linked else 0


def json_level(links, kind, part, feature, x):
    def admits(link):
        if link["kind"] != f"vrchat.sps.{kind}":
            return kind == "parameter" and link.get("parameter") == part
        include, exclude = link["filter"]["include"], link["filter"]["exclude"]
        return (
            link[SWITCHES[kind][FEATURES.index(feature)]]
            and part in (include or [part])
            and part not in exclude
        )

    mutators = [link["mutators"] for link in links if admits(link)]
    return max((shaped(x, zone["level"], scale["scale"]) for scale, zone in mutators), default=0)


def random_link(rng):
    mutators = [
        {"kind": "scale", "scale": rng.choice([0, 0.2, 1, 3])},
        {"kind": "deadZone", "level": rng.choice([0, 0.3])},
    ]
    if (kind := rng.choice([*SWITCHES, ""])) == "":
        return {"kind": "vrchat.avatarParameter", "parameter": "Pat", "mutators": mutators}
    ids = {key: rng.choice([[], [], ["A"], ["B"]]) for key in ("include", "exclude")}
    switches = {key: rng.random() < 0.7 for key in SWITCHES[kind]}
    return {"kind": f"vrchat.sps.{kind}", "filter": ids, "mutators": mutators, **switches}


def write_text_config(rng, folder, models):
    """Returns, for each toy and feature, its level as a function and its linear options."""
    default = some(rng, OPTIONS, 0.15) | some(rng, LINEAR, 0.1)
    lines, truth = [f"all.{key}={value}" for key, value in default.items()], {}
    for toy, model in enumerate(models):
        for number in range(len(MODELS[model])):
            own = some(rng, OPTIONS | LINEAR, rng.choice([0, 0.2]))
            old_id = f"{model.lower().replace(' ', '')}{models[:toy].count(model) or ''}-{number}"
            lines += [f"{old_id}.{key}={value}" for key, value in own.items()]
            truth[toy, number] = (
                (lambda *touch, options=default | own: text_level(options, *touch)),
                default | own,
            )
    (folder / "config.txt").write_text("\n".join(["bio.port=1", *lines]))
    return truth


def write_json_config(rng, folder, models):
    outputs, truth = [], {}
    for toy, model in enumerate(models):
        for number in range(len(MODELS[model])):
            links, linear = [random_link(rng) for _ in range(rng.randrange(4))], some(rng, LINEAR, 0.3)
            outputs.append({"id": f"intiface.{toy}.{number}", "links": links, "linear": linear})
            truth[toy, number] = (lambda *touch, links=links: json_level(links, *touch)), linear
    document = {"version": 4, "intifaceAddress": "ws://127.0.0.1:1", "outputs": outputs}
    (folder / "config.json").write_text(json.dumps(document))
    return truth


def features_of(model):
    return features_for([(role, 20) for role in MODELS[model]])


def spec_of(name):
    return f"buttplug:ws://127.0.0.1:1#{name}"


def prepare(rng, folder, models, names, all_known):
    """Each toy is one that was connected here, was only paired, is in the history, or comes later."""
    home, history = Home(folder / "home"), {}
    settings = open_settings(home)
    has_history = all_known or rng.random() < 0.7
    for toy, (model, name) in enumerate(zip(models, names, strict=True)):
        state = rng.choice(["seen", "paired", "new"])
        if state != "new":
            limits = {"range": [0.25, 0.6], "speed": 1.5} if not all_known and rng.random() < 0.5 else {}
            features = {features_of(model)[-1].name: limits}
            settings.change({("devices", name): {"spec": spec_of(name), "features": features}})
        if state == "seen":
            Memory(home).remember(spec_of(name), Description(model, features_of(model)))
        for number, role in enumerate(MODELS[model] if has_history else []):
            history[f"intiface.{toy}.{number}"] = history_entry(model, OUTPUT_TYPES[role])
    (folder / "backendData.json").write_text(json.dumps({"deviceHistory": history}))
    return home, settings


def routes_at(text, parameter, x):
    channels = Bench(text).at(0, {parameter: x}).channels
    return {(key.partition("@")[2] or None, key.partition("@")[0]): value for key, value in channels.items()}


def check_stroker(limits, before, linear):
    low, high = sorted([linear.get("min", 0), linear.get("max", 1)])
    assert low <= limits.low and limits.high <= high and limits.speed_per_s <= linear.get("maxv", 3)
    assert "maxa" not in linear or limits.acceleration_per_s2 <= linear["maxa"]
    if before:
        assert before.low <= limits.low and limits.high <= before.high
        assert limits.speed_per_s <= before.speed_per_s


@pytest.mark.parametrize("write", [write_text_config, write_json_config])
@pytest.mark.parametrize("seed", range(40))
def test_no_feature_gets_more_than_it_had_and_a_known_motor_gets_the_same(tmp_path, write, seed):
    rng, all_known = random.Random(seed), seed % 3 == 0
    models = rng.sample(list(MODELS), 3) if all_known else rng.choices(list(MODELS), k=rng.randint(1, 3))
    names = [f"{model} (2)" if model in models[:toy] else model for toy, model in enumerate(models)]
    names = [f"{name[:-3]}(3)" if name in names[:toy] else name for toy, name in enumerate(names)]
    truth = write(rng, tmp_path, models)
    home, settings = prepare(rng, tmp_path, models, names, all_known)
    before = settings.current.devices
    try:
        text = import_config(tmp_path, "", ProfileLibrary(home), settings, Memory(home)).path.read_text()
    except BadInputError as error:
        assert "no link that can be carried over" in str(error) and settings.current.devices == before
        text = "format = 1"
    assert all(name in before or not device.paired for name, device in settings.current.devices.items())

    for parameter, touch in CONTACTS.items():
        x = rng.choice([0.25, 0.6, 1.0])
        routes = routes_at(text, parameter, x)
        for (toy, number), (level_of, linear) in truth.items():
            feature, theirs = features_of(models[toy])[number], level_of(*touch, x)
            # Toys of one model may connect in any order. Without a history, one may be new to us.
            for name in [name for name, model in zip(names, models, strict=True) if model == models[toy]]:
                device = settings.current.devices.get(name, DeviceSettings(spec=spec_of(name)))
                sources = wiring.sources_of([name], [feature], device, routes.keys())
                ours = wiring.read_sources(sources, routes).get(feature.name)
                if feature.name != "stroke":
                    assert (ours or 0) <= theirs + TOLERANCE
                    assert not all_known or (ours or 0) >= theirs - TOLERANCE
                    assert name not in before or wiring.limits_of(feature, device) == wiring.limits_of(
                        feature, before[name]
                    )
                elif ours is not None:
                    assert 1 - ours <= theirs + TOLERANCE
                    earlier = wiring.limits_of(feature, before[name]) if name in before else None
                    check_stroker(wiring.limits_of(feature, device), earlier, linear)
