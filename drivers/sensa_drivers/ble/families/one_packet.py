"""Families whose whole protocol is one fixed packet for each feature."""

from sensa_drivers.ble.family import Family, Packet, per_feature, short_gatt

FAMILIES = (
    Family(
        name="lovedistance",
        gatt=short_gatt("ff00", "ff01"),
        encoder=per_feature(lambda n: (0xF3, 0, n)),
        handshake=(Packet(b"\xf3\x00\x00"), Packet(b"\xf4\x01")),
    ),
    Family(
        name="amorelie-joy",
        gatt=short_gatt("ffe0", "ffe3"),
        encoder=per_feature(lambda n: (1, 1, n)),
        handshake=(Packet(b"\x03"),),
    ),
    # With a plain zero, its motor creeps on.
    Family(
        name="picobong",
        gatt=short_gatt("fff0", "fff1"),
        encoder=per_feature(lambda n: (1, 1 if n else 0xFF, n)),
    ),
    Family(
        name="pink-punch",
        gatt=short_gatt("ffe0", "ffe1"),
        encoder=per_feature(lambda n: (9, n)),
        with_response=True,
    ),
    Family(
        name="sakuraneko",
        gatt=short_gatt("ffe0", "ffe1"),
        encoder=per_feature(
            lambda n: (0xA1, 8, 1, 0, 0, 0, 0x64, n, 0, 0x64, 0xDF, 0x55),
            lambda n: (0xA2, 8, 1, 0, 0, 0, 0x64, n, 0, 0x32, 0xDF, 0x55),
        ),
    ),
)
