"""A feel's answer to a made-up contact: slow strokes, a hold, quick strokes, and the end."""

import math
from collections.abc import Sequence

from sensa_tray.motion.channels import Route
from sensa_tray.motion.feels.feeling import Feeling, Part
from sensa_tray.motion.feels.follow import Pace
from sensa_tray.motion.feels.spec import Feel

STEP_S = 0.025
_SECONDS = 10.0
_PACE = Pace(5.0)


class _Unhindered:
    intensity = 1.0
    heard_s = 0.0
    live_until_s = math.inf

    def lead(self, routes: Sequence[Route]) -> tuple[object, float]:
        return None, 1.0

    def gives_speed(self, routes: Sequence[Route]) -> bool:
        return False

    def is_touched(self, routes: Sequence[Route]) -> bool:
        return False

    def allowance(self, routes: Sequence[Route]) -> float:
        return 1.0


def preview(feel: Feel, is_level: bool) -> dict[str, list[float | None]]:
    """The contact, and each channel that the feel drives, every `STEP_S`."""
    channel = "vibrate" if is_level else "stroke"
    parts = [Part(channel, channel, feel, [(None, channel)], _PACE)]
    if feel.name == "lively":
        parts.append(Part("twist", "twist", feel, []))
    elif feel.name == "wave":
        parts.append(parts[0]._replace(name="vibrate2", wave_delay=0.5))
    feeling, around = Feeling(parts, channel), _Unhindered()
    lines: dict[str, list[float | None]] = {name: [] for name in ("contact", *(part.name for part in parts))}
    for step in range(round(_SECONDS / STEP_S)):
        around.heard_s = now_s = step * STEP_S
        contact = _contact_at(now_s)
        values = feeling.step({part.name: contact for part in parts if part.routes}, around, now_s)
        for name, line in lines.items():
            value = contact if name == "contact" else values.get(name)
            line.append(None if value is None else round(value, 3))
    return lines


def _contact_at(t_s: float) -> float:
    if t_s < 3:
        return 0.3 - 0.3 * math.cos(math.pi * t_s)
    if t_s < 6.5:
        return 0.6
    if t_s < 8.5:
        return 0.6 + 0.3 * math.sin(2 * math.tau * (t_s - 6.5))
    return max(0.6 - 1.2 * (t_s - 8.5), 0.0)
