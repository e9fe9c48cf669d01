"""Satisfyer's model numbers, as listed in the device configuration of Buttplug (BSD-3-Clause)."""

from collections.abc import Mapping
from typing import TypeVar

from sensa_drivers.ble.family import Model

T = TypeVar("T")


def _by_number(table: Mapping[T, str]) -> dict[int, T]:
    return {
        number: value
        for value, spans in table.items()
        for span in spans.split()
        for number in range(int(span[:5]), int(span[-5:]) + 1)
    }


# Model numbers, by their count of motors. Any other model has one.
_MOTOR_TABLE = {
    2: "10006 10009 10011 10013-10015 10024-10025 10027-10028 10030-10031 10046-10055 10059-10064 "
    "10069-10071 10079-10082 10100-10104 10109 10111 10140 10142-10145 10160-10166 10169-10174 10177-10181 "
    "10186-10188 10190-10191 10196-10198 10203-10204 10241-10242 10307-10309",
    3: "10065-10068",
}
_NAME_TABLE = {
    "Hot Spot": "10005",
    "Heated Affair": "10006",
    "Big Heat": "10007",
    "Heated Thrill": "10008",
    "Hot Bunny": "10009",
    "Heat Climax": "10010",
    "Heat Climax+": "10011",
    "Hot Passion": "10012",
    "Haute Couture+": "10013",
    "High Fashion+": "10014",
    "Prêt-à-porter+": "10015",
    "Love Triangle": "10024-10025",
    "Curvy 1+": "10027-10028",
    "Curvy 2+": "10030-10031",
    "Double Wand-er": "10032",
    "Double Joy": "10046-10048",
    "Double Fun": "10049-10051",
    "Double Love": "10052-10054",
    "Curvy 3+": "10055",
    "Hot Lover": "10059-10061",
    "Mono Flex": "10062-10064",
    "Double Flex": "10065-10068",
    "Heat Wave": "10069-10071",
    "Little Secret": "10072",
    "Sexy Secret": "10073",
    "Strong One": "10074",
    "Mighty One": "10075",
    "Powerful One": "10076",
    "Royal One": "10077",
    "Signet Ring": "10078",
    "Dual Love": "10079-10080",
    "Dual Pleasure": "10081-10082",
    "Hero+": "10090",
    "Knight+": "10091",
    "Newcomer+": "10092-10093",
    "Plug-ilicious 1": "10100-10101",
    "Plug-ilicious 2": "10102-10104",
    "E-Love Foreplay": "10105",
    "E-Love G-Hunter": "10108",
    "E-Love G-Hunter+": "10109",
    "E-Love G-Spotter": "10110",
    "E-Love G-Spotter+": "10111",
    "E-Love Story": "10112",
    "Love Birds 1": "10119-10120 10182",
    "Love Birds 2": "10121-10123",
    "Love Birds Vary": "10124-10126",
    "Ribbed Petal": "10127-10129 10201",
    "Shiny Petal": "10130-10133",
    "Smooth Petal": "10134-10136 10202",
    "Men Vibration+": "10140",
    "Power Plug": "10141",
    "Rotator Plug 1+": "10142-10143",
    "Rotator Plug 2+": "10144-10145",
    "Deep Diver": "10146-10147",
    "Sweet Seal": "10148-10149",
    "Trendsetter": "10150-10151",
    "Twirling Joy": "10154-10156",
    "Ultra Power Bullet 8": "10157-10158",
    "Double Desire": "10160-10162",
    "Double Lust": "10163-10166",
    "Epic Duo": "10167",
    "Pleasure Wand+": "10168",
    "Top Secret": "10169-10171",
    "Top Secret+": "10172-10174",
    "Bullseye": "10175-10176",
    "Sunray": "10177-10179",
    "Curvy Trinity 5+": "10180-10181",
    "Intensity Plug": "10183-10184",
    "Power Masturbator": "10185",
    "Hug me": "10186-10187",
    "Air Pump Bunny 5+": "10188",
    "Air Pump Vibrator 5+": "10189",
    "Threesome 4": "10190-10191",
    "G-Spot Flex 4+": "10192",
    "G-Spot Flex 5+": "10193-10194",
    "Air Pump Booty 5+": "10195",
    "Pro+ Wave 4": "10196",
    "Mini Wand-er+": "10197-10198",
    "Tropical Tip": "10199-10200",
    "Twirling Pro+": "10203-10204",
    "Perfect Pair 4": "10205",
    "Booty Absolute Beginners 5": "10206-10208",
    "Rrrolling Sensation": "10241-10242",
    "Pro 2 Gen 3": "10309",
}
_MOTORS, _NAMES = _by_number(_MOTOR_TABLE), _by_number(_NAME_TABLE)


def model_numbered(number: int) -> Model:
    return Model(f"Satisfyer {_NAMES.get(number, number)}", (("vibrate", 100),) * _MOTORS.get(number, 1))


MODELS = {str(number): model_numbered(number) for number in sorted({*_MOTORS, *_NAMES})}
