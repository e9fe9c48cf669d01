"""Short sounds that can be told apart inside a headset. Falling means less output, rising means more."""

import array
import io
import math
import wave

from sensa_tray.control.snapshot import NoticeKind

SAMPLE_RATE_HZ = 22_050
_FADE_S = 0.008
_PAUSE = (0, 150)

# Pitch in Hz (0 is a rest) and length in ms. The most urgent comes first.
TUNES: dict[NoticeKind, tuple[tuple[int, int], ...]] = {
    "stopped": ((880, 90), (587, 90), (392, 260)),
    "still_stopped": ((392, 200), (0, 120), (392, 200)),
    "device_lost": ((988, 60), (0, 50), (988, 60), (0, 50), (988, 60), (0, 50), (494, 160)),
    "deactivated": ((1319, 80), (1047, 140)),
    "battery_low": ((330, 140), (311, 220)),
    "resumed": ((392, 90), (587, 90), (880, 140)),
    "activated": ((1047, 80), (1319, 140)),
    "countdown": ((740, 70),),
}


def render(kinds: list[NoticeKind], volume: float) -> bytes:
    """The sounds, one after another, as the bytes of a WAV file."""
    samples = array.array("h")
    for pitch_hz, length_ms in [note for kind in kinds for note in (*TUNES[kind], _PAUSE)]:
        count = SAMPLE_RATE_HZ * length_ms // 1000
        for index in range(count):
            # Without the fades each note would begin and end with a click.
            fade = min(1.0, min(index, count - 1 - index) / (_FADE_S * SAMPLE_RATE_HZ))
            angle = math.tau * pitch_hz * index / SAMPLE_RATE_HZ
            samples.append(round(volume * fade * (20_000 * math.sin(angle) + 5_000 * math.sin(2 * angle))))
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return buffer.getvalue()
