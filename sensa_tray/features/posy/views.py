"""Posy's state as the faces see it: the status, a peer's names, and stick figures."""

import math
from collections.abc import Collection

from sensa_tray.errors import suggestion
from sensa_tray.features.posy.api import (
    Figure,
    PartRow,
    PeerDetail,
    PeerState,
    PeerStatus,
    Point,
    PosyStatus,
    Preview,
    PreviewPosy,
)
from sensa_tray.inputs.posy.client import PosyClient
from sensa_tray.inputs.posy.declaration import PARTS, Declaration, parts_in
from sensa_tray.inputs.posy.frames import OldSenderError
from sensa_tray.inputs.posy.measures import our_axes
from sensa_tray.inputs.posy.peer import Peer
from sensa_tray.inputs.posy.pose import EXTRA, HEIGHT
from sensa_tray.inputs.posy.quaternions import Vector, rotated
from sensa_tray.inputs.posy.skeleton import LINKS, STAND_IN, Body
from sensa_tray.inputs.posy.vrm import Avatar
from sensa_tray.messages import code_of, say
from sensa_tray.signals import posy_names as names
from sensa_tray.simulation.posy_loopback import Loopback
from sensa_tray.simulation.posy_sender import MADE_UP, Model, pose_at

STALLED_AFTER_S = 1.5
_LONGEST_PREVIEW_STEP_S = 0.5
_HEAD_CENTRE, _NOSE = (0.0, 0.09, 0.01), (0.0, 0.07, 0.14)
_IN_THE_HEAD = ("leftEye", "rightEye", "jaw")
_PART_OF = {name: part for part, (_, given) in reversed(PARTS.items()) for name in given}


def describe(client: PosyClient, status: PosyStatus, now_s: float) -> None:
    watcher = client.watcher
    if watcher is None or not watcher.joined:
        status.trouble = client.trouble
        return
    status.connected, status.error = True, watcher.error
    status.ambiguous = watcher.ambiguous and len(watcher.peers) > 1
    status.peers = [
        PeerStatus(
            name=peer.name,
            state=_state(peer, now_s),
            parts=peer.declaration.parts,
            rate_hz=peer.rate_hz(now_s),
            delay_ms=watcher.delay_ms(peer),
            dropped=peer.dropped + peer.malformed,
            missing={want.name: _why_missing(want.name, peer) for want in peer.unanswered},
        )
        for peer in list(watcher.peers.values())
    ]


def detail(peer: Peer, avatar: Avatar | None = None) -> PeerDetail:
    declared, pose, frame = peer.declaration, peer.pose, peer.newest_frame
    skeleton = peer.skeleton or STAND_IN
    arriving = parts_in(frame).intersection(declared.parts) if pose and frame else set()
    return PeerDetail(
        joints=[joint for joint in names.JOINTS if joint in declared.names and joint not in skeleton.absent],
        extra_bones=list(declared.extras.bones),
        values=[*(name for name in names.VALUES if name in declared.names), *declared.extras.values],
        figure=_figure(Body(pose, skeleton), declared.names, avatar) if pose else None,
        part_rows=_part_rows(declared.parts, avatar, arriving),
    )


class Previewer:
    def __init__(self) -> None:
        self._loopback = Loopback()
        self._shown_s = -math.inf

    def show(self, choice: PreviewPosy, now_s: float, avatar: Avatar | None = None) -> Preview:
        loopback, relay, peer = self._loopback, self._loopback.relay, self._loopback.peer
        relay.pose, relay.loss, relay.jitter_s = choice.pose, choice.loss, choice.jitter_ms / 1000
        model = _model(choice, avatar)
        loopback.use_model(model)
        parts = tuple(part for part in choice.parts if avatar is None or part in avatar.parts)
        if not model.extra_bones and not model.extra_values:
            parts = tuple(part for part in parts if part != "extra")
        loopback.choose(parts, choice.tier.upper())
        loopback.run(min(now_s - self._shown_s, _LONGEST_PREVIEW_STEP_S))
        self._shown_s = now_s
        sent, shown = (
            Body(pose_at(choice.pose, loopback.now_s, model), model.skeleton),
            peer.declaration.names,
        )
        arrived = Body(peer.pose, model.skeleton) if peer.pose else None
        return Preview(
            sent=_figure(sent, names.JOINTS + names.VALUES, avatar),
            arrived=_figure(arrived, shown, avatar) if arrived else None,
            state="stale" if peer.pose is None else "guessing" if peer.playout.guessing else "live",
            parts=relay.parts,
            frame_bytes=relay.frame_bytes,
            rate_hz=peer.rate_hz(loopback.now_s),
            buffer_ms=round(1000 * peer.playout.buffer_s),
            error_m=_largest_gap_m(sent, arrived, shown) if arrived else None,
            part_rows=_part_rows(choice.parts, avatar, relay.parts),
        )

    def close(self) -> None:
        """It holds nothing but memory."""


def _model(choice: PreviewPosy, avatar: Avatar | None) -> Model:
    if avatar is None:
        return MADE_UP
    bones = tuple(name for name in choice.extra_bones if name in avatar.extra_bones)
    return Model(
        avatar.skeleton, bones, tuple(name for name in choice.extra_values if name in avatar.extra_values)
    )


def _part_rows(
    delivered: Collection[str], avatar: Avatar | None, transmitted: Collection[str]
) -> list[PartRow]:
    return [
        PartRow(
            part=part,
            delivered=part in delivered,
            showable=part in avatar.parts if avatar else None,
            transmitted=part in transmitted,
        )
        for part in PARTS
    ]


def _state(peer: Peer, now_s: float) -> PeerState:
    if not peer.wants:
        return "unused"
    if peer.skeleton is None:
        return "no_avatar"
    if peer.pose and now_s < peer.playout.arrived_s + names.LIFETIME_S:
        return "live"
    if peer.silence:
        return "silent"
    if peer.fault:
        return "too_old" if isinstance(peer.fault, OldSenderError) else "malformed"
    return (
        "stalled" if now_s - max(peer.playout.arrived_s, peer.subscribed_s) > STALLED_AFTER_S else "waiting"
    )


def _why_missing(name: str, peer: Peer) -> str:
    if peer.skeleton and name in peer.skeleton.absent:
        return say("posy.advice.not_in_avatar")
    return _advice(name, peer.declaration)


def _advice(name: str, declared: Declaration) -> str:
    extras = declared.extras
    if name in extras.bones:
        return say("posy.advice.extra_bone")
    if name in extras.values:
        return say("posy.advice.extra_value")
    if name in declared.names:
        return say("posy.advice.not_in_frames")
    if name in _PART_OF:
        # A joint has a place only on a body.
        lacking = _lacking("bones" if name in names.JOINTS else "", declared)
        first, *others = dict.fromkeys(lacking + _lacking(_PART_OF[name], declared))
        if others:
            return say("posy.advice.declare_first", part=first, others=", ".join(others))
        return say("posy.advice.declare", part=first)
    advice = suggestion(name, [*declared.names, *extras.bones, *extras.values])
    return advice if code_of(advice) == "core.did_you_mean" else say("posy.advice.see_workbench")


def _lacking(part: str, declared: Declaration) -> list[str]:
    """The part and those that it needs, as far as they do not count yet. The most basic comes first."""
    return [*_lacking(PARTS[part][0], declared), part] if part and part not in declared.parts else []


def _figure(body: Body, shown: Collection[str], avatar: Avatar | None) -> Figure:
    pose, absent, size = body.pose, body.skeleton.absent, body.skeleton.size

    def point(joint: str, offset: Vector = (0.0, 0.0, 0.0)) -> Point:
        moved = zip(body.position(joint), rotated(body.orientation(joint), offset), strict=True)
        x, y, z = (round(at + by, 4) for at, by in moved)
        return our_axes((x, y, z))

    def parent_of(joint: str) -> str:
        parent = LINKS[joint][0]
        return parent_of(parent) if parent in absent else parent

    def on_head(x: float, y: float, z: float) -> Point:
        return point("head", (x * size, y * size, z * size))

    joints = [
        joint for joint in LINKS if joint in shown and joint not in _IN_THE_HEAD and joint not in absent
    ]
    lines = [(_PART_OF[joint], point(parent_of(joint)), point(joint)) for joint in joints]
    for name, turn in pose.rotations.items():
        bone = avatar.extra_bones.get(name.removeprefix(EXTRA)) if avatar and name.startswith(EXTRA) else None
        if bone and bone.anchor in shown:
            x, y, z = (at + by for at, by in zip(bone.start, rotated(turn, bone.reach), strict=True))
            lines.append(("extra", point(bone.anchor, bone.start), point(bone.anchor, (x, y, z))))
    values = {
        name.removeprefix(EXTRA): value for name, value in pose.values.items() if name.startswith(EXTRA)
    }
    return Figure(
        lines=lines,
        size=size,
        head=(on_head(*_HEAD_CENTRE), on_head(*_NOSE)) if "head" in shown else None,
        hips_height_m=body.hips_height_m if "hips" in shown else None,
        height_estimated=HEIGHT not in pose.values,
        values=values | {name: value for name, value in pose.values.items() if name in shown},
    )


def _largest_gap_m(sent: Body, arrived: Body, shown: Collection[str]) -> float | None:
    gaps = (math.dist(sent.position(j), arrived.position(j)) for j in names.JOINTS if j in shown)
    return max(gaps, default=None)
