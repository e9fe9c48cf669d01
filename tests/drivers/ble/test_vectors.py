"""Every conformance case, through the link, real bleak and the stand-in BlueZ."""

import contextlib
import json

import pytest

from sensa_drivers import Limits
from sensa_drivers.errors import NeedsButtonError
from sensa_drivers.levels import Level
from sensa_drivers.link import Move, Write
from tests.rigs import ble_families, ble_toys, needs
from tests.rigs.waiting import wait_for

LEFT_TO_INTIFACE = ("hismith", "hismith-mini", "ossm", "motorbunny")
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
    settings = {"has": case["has"]} if "has" in case else {}
    if supplied.get("write", {}).get("to") == "auth":
        settings["password"] = bytes.fromhex(supplied["write"]["hex"])
    return ble_families.of_family(case["family"], name, **settings)


def unlock(toy, link):
    def is_unlocked():
        with contextlib.suppress(NeedsButtonError):
            return link.has_recovered()
        return False

    toy.press_button()
    wait_for(is_unlocked)
    # The stop that follows every opening.
    toy.requests[:] = [request for request in toy.requests if request[:2] != ("write", "tx")]


def as_request(kind, value):
    if kind == "write":
        return "write", value["to"], bytes.fromhex(value["hex"]), value["response"]
    return kind, value if kind.endswith("subscribe") else value["from"]


def step_for(feature, level):
    rule = Level(feature, Limits())
    rule.follow(level, 0.0)
    return rule.take_step(60.0)


def play(case, by_hand):
    toy = toy_for(case)
    reverses = any(each.get("clockwise") is False for step in case["steps"] for each in step.get("set", ()))
    hand = by_hand(toy, **({"rotation": "anticlockwise"} if reverses else {})).open()
    assert hand.description.options["family"] == case["family"]
    labels = LABELS if case["family"] == "lovense" else LABELS | {"constrict": "Pump"}
    assert [(f.label.rstrip(" 123456"), f.steps, f.thrusts) for f in hand.features] == [
        (labels[each["kind"]], each["max"], each["kind"] == "oscillate") for each in case["features"]
    ]
    if case["family"] in ("lovense", "satisfyer"):
        assert hand.description.model.split(" (")[0] == case["model"].split(" (")[0]
    if case["family"] == "satisfyer":
        # The zeros that end its handshake are the stop that follows every opening.
        hand.link.stop()
    if isinstance(toy, ble_families.Lelo):
        unlock(toy, hand.link)
    expected = [as_request(*pair) for each in case["connect"] for pair in each.items() if pair[0] != "notify"]
    assert toy.requests == expected

    for step in case["steps"]:
        toy.requests.clear()
        # The battery is asked for only when the case does.
        hand.now_s = 0.0 if "battery" in step else -1.0
        if "set" in step:
            for each in step["set"]:
                assert step_for(hand.features[each["feature"]], each["level"]) == each["step"]
                if case["family"] == "vorze":
                    # A user chooses one direction for the whole device; these cases change it as they go.
                    hand.link._encoder.clockwise[each["feature"]] = each.get("clockwise", True)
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


@pytest.mark.parametrize(("file", "count"), [("ble.json", 25), ("ble-more.json", 155)])
def test_every_case(by_hand, monkeypatch, file, count):
    monkeypatch.setattr("sensa_drivers.ble.connection.DRAIN_S", 0)
    monkeypatch.setattr("tests.rigs.bluez.ADVERTISING_GAP_S", 0.01)
    cases = json.loads(needs.vectors(file).read_text(encoding="utf-8"))["cases"]
    cases = [case for case in cases if case["family"] not in LEFT_TO_INTIFACE]
    assert len(cases) >= count
    for case in cases:
        try:
            play(case, by_hand)
        except Exception as error:
            error.add_note(f"in the case {case['id']}")
            raise
