"""Every conformance case, through the link, real bleak and the stand-in BlueZ."""

import json

from sensa_drivers import Limits
from sensa_drivers.levels import Level
from sensa_drivers.link import Move, Write
from tests.rigs import ble_toys, needs
from tests.rigs.waiting import wait_for

LABELS = {
    "vibrate": "Vibration",
    "rotate": "Rotation",
    "constrict": "Constriction",
    "oscillate": "Thrust speed",
    "position": "Stroke",
}


def toy_for(case):
    name, supplied = case["advertised_name"], {k: v for each in case["connect"] for k, v in each.items()}
    if case["family"] == "lovense":
        return ble_toys.lovense(*supplied["notify"]["text"].split(":")[:2], name=name)
    if case["family"] == "satisfyer":
        return ble_toys.satisfyer(int(supplied["read"]["hex"], 16), name, advertises_number=False)
    return ble_toys.of_family(case["family"], name)


def as_request(kind, value):
    if kind == "write":
        return "write", value["to"], bytes.fromhex(value["hex"]), value["response"]
    return kind, value if kind == "subscribe" else value["from"]


def step_for(feature, level):
    rule = Level(feature, Limits())
    rule.follow(level, 0.0)
    return rule.take_step(60.0)


def play(case, by_hand):
    toy = toy_for(case)
    reverses = any(each.get("clockwise") is False for step in case["steps"] for each in step.get("set", ()))
    hand = by_hand(toy, **({"rotation": "anticlockwise"} if reverses else {})).open()
    assert hand.description.options["family"] == case["family"]
    assert [(f.label.rstrip(" 123"), f.steps, f.thrusts) for f in hand.features] == [
        (LABELS[each["kind"]], each["max"], each["kind"] == "oscillate") for each in case["features"]
    ]
    if case["family"] in ("lovense", "satisfyer"):
        assert hand.description.model.split(" (")[0] == case["model"].split(" (")[0]
    if case["family"] == "satisfyer":
        # The zeros that end its handshake are the stop that follows every opening.
        hand.link.stop()
    expected = [as_request(*pair) for each in case["connect"] for pair in each.items() if pair[0] != "notify"]
    assert toy.requests == expected

    for step in case["steps"]:
        toy.requests.clear()
        # The battery is asked for only when the case does.
        hand.now_s = 0.0 if "battery" in step else -1.0
        if "set" in step:
            for each in step["set"]:
                assert step_for(hand.features[each["feature"]], each["level"]) == each["step"]
            hand.set(**{hand.features[each["feature"]].name: each["step"] for each in step["set"]})
        elif "stop" in step:
            hand.link.stop()
            hand.levels = dict.fromkeys(hand.levels, 0)
        elif "move" in step:
            move = step["move"]
            hand.link.write(
                Write({}, {hand.features[move["feature"]].name: Move(move["step"], move["ms"])}, {})
            )
        else:
            toy.battery = int(step["reply"]["text"].rstrip(";"))
            hand.link.check()
            assert wait_for(lambda: hand.events.battery_percent) == step["battery"]
        assert toy.requests == [as_request("write", write) for write in step["writes"]]
    hand.link.close()
    toy.leave()


def test_every_case(by_hand):
    cases = json.loads(needs.vectors("ble.json").read_text(encoding="utf-8"))["cases"]
    assert len(cases) >= 25
    for case in cases:
        try:
            play(case, by_hand)
        except Exception as error:
            error.add_note(f"in the case {case['id']}")
            raise
