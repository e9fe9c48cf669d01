"""Libo: the motor and the suction each take one byte, on a characteristic of their own."""

from collections.abc import Sequence

from sensa_drivers.ble.family import Encoder, Family, Packet, short_gatt


class LiboEncoder(Encoder):
    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        packets = [Packet(bytes([steps[0]]))] if 0 in changed else []
        suction = steps[1] if len(steps) > 1 else 0
        # Some keep running until the other characteristic is zeroed too, which also ends the suction.
        ends_both = 0 in changed and not steps[0]
        if ends_both:
            packets.append(Packet(b"\0", to="command"))
        if suction if ends_both else 1 in changed:
            packets.append(Packet(bytes([suction]), to="command"))
        return packets


FAMILIES = (
    Family(
        name="libo-vibes",
        gatt=short_gatt("6000", "6001", "", "6002"),
        encoder=LiboEncoder,
        has_forbidden_kin=True,
    ),
)
