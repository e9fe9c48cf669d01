"""The faults. Each is injected while every motor runs, checks its deadline, and undoes itself."""

import contextlib
import signal
import threading
import time

from sensa_tray.errors import SensaError
from tests.campaign.world import DEVICES, PROFILE, SOURCE_TIMEOUT_S
from tests.rigs.buttplug_real import LUSH
from tests.rigs.waiting import wait_for

LEASE_S = 0.5
# A stop follows any write that is under way, and a tap lasts one write: 75 ms on a Bluetooth toy.
PACING_S = 0.1
RETURN_S = 5.0

FAULTS = {}
now_s = time.perf_counter


def fault(function):
    FAULTS[function.__name__] = function
    return function


def _emergency_stop(world):
    since_s = now_s()
    world.app.send("stop")
    world.expect_off(since_s, "emergency stop", PACING_S)


def _let_go(world, devices=DEVICES):
    world.player.let_go()
    world.expect_off(now_s(), "contact ends", PACING_S, devices)


def _stop_somehow(world, chance):
    chance.choice([_emergency_stop, _let_go])(world)


@contextlib.contextmanager
def _out_of_reach(world, chance, device):
    """The contact ends while the device is away. The rest stop on time, and it stops on its return."""
    time.sleep(chance.uniform(0, 0.8))
    _let_go(world, [other for other in DEVICES if other != device])
    time.sleep(chance.uniform(0, 2.5) ** 2 / 2)
    yield
    world.expect_off(now_s(), "device returns", RETURN_S, [device])


@fault
def kill_game(world, chance):
    world.player.sending = False
    world.expect_off(now_s(), "game silent", SOURCE_TIMEOUT_S)
    world.restart_game()


@fault
def freeze_game(world, chance):
    """When it thaws it sends other traffic, which must not revive the contact."""
    since_s = now_s()
    world.player.sending = world.player.touching = False
    time.sleep(SOURCE_TIMEOUT_S)
    world.app.wait_status(lambda status: not status["hearing"])
    world.player.sending = True
    world.expect_off(since_s, "game silent", SOURCE_TIMEOUT_S)


@fault
def change_avatar(world, chance):
    with world.player.lock:
        world.player.touching = False
        since_s = now_s()
        world.player.game.send("/avatar/change", f"avtr_{chance.randrange(3)}")
    world.expect_off(since_s, "avatar change", PACING_S)


@fault
def unplug_serial(world, chance):
    world.check_limits()
    world.board.close()
    with _out_of_reach(world, chance, "serial"):
        world.plug_in_board()
    world.get_moving()
    assert wait_for(lambda: world.board.sent_to("L0"))[0].duration_ms >= 1000, "no soft start"


@fault
def stall_serial(world, chance):
    world.board.reading.clear()
    with _out_of_reach(world, chance, "serial"):
        world.board.reading.set()


@fault
def reboot_serial(world, chance):
    since_s = now_s()
    world.board.restart()
    wait_for(
        lambda: any(move.duration_ms >= 1000 for move in world.board.sent_to("L0", since_s)), "a soft start"
    )
    _stop_somehow(world, chance)


@fault
def unplug_bluetooth(world, chance):
    switch_off_radio = chance.random() < 0.3
    world.bluez.power(False) if switch_off_radio else world.toy.leave()
    with _out_of_reach(world, chance, "bluetooth"):
        world.bluez.power(True) if switch_off_radio else world.toy.come_back()


@fault
def stall_bluetooth(world, chance):
    world.toy.stall()
    with _out_of_reach(world, chance, "bluetooth"):
        world.toy.unstall()


@fault
def reboot_bluetooth(world, chance):
    world.toy.drop_link() if chance.random() < 0.5 else world.toy.fail_writes(chance.randint(1, 3))
    with _out_of_reach(world, chance, "bluetooth"):
        pass
    world.toy.write_errors.clear()


@fault
def reboot_intiface_toy(world, chance):
    world.server.switch_off(LUSH)
    with _out_of_reach(world, chance, "intiface"):
        world.server.switch_on(LUSH)


@fault
def drop_intiface(world, chance):
    world.tap.refusing = True
    world.tap.drop()
    with _out_of_reach(world, chance, "intiface"):
        world.tap.refusing = False


@fault
def mute_intiface(world, chance):
    world.tap.passing.clear()
    with _out_of_reach(world, chance, "intiface"):
        world.tap.passing.set()


@fault
def hang_engine(world, chance):
    assert world.faults.inject("hang_engine")
    if chance.random() < 0.5:
        world.expect_off(now_s(), "engine hung", LEASE_S)
    else:
        _emergency_stop(world)
    world.faults.inject("free_engine")


@fault
def raise_in_thread(world, chance):
    """Either the error is an emergency stop, or it is contained and stops still work."""
    name = chance.choice(sorted(set(world.faults.inject("threads"))))
    since_s = now_s()
    with contextlib.suppress(ValueError, OSError):
        world.faults.inject("raise_in", name, chance.randrange(8))
    time.sleep(0.6)
    try:
        if (world.home / "run" / "latch").exists():
            # A device whose own thread or link failed is stopped as it is closed, or on its return.
            world.expect_off(since_s, "unhandled error", 0.6 + RETURN_S)
        else:
            world.player.let_go()
            world.expect_off(now_s(), "unhandled error", RETURN_S)
        if name == "MainThread":
            assert world.app.process.wait(30) == 1
        else:
            if name.startswith("status_"):
                # The error goes off when a request wakes that worker, and takes that request with it.
                with contextlib.suppress(SensaError):
                    world.app.client.status(2)
            world.app.client.status(10)
    except (AssertionError, SensaError) as error:
        raise AssertionError(f"in the thread {name}: {error}") from error
    # An error can wait in a thread that is asleep, and must not go off during a later fault.
    world.start_program()


@fault
def suspend_process(world, chance):
    """With no guardian, a frozen process stops nothing. What counts is what it does when it runs again."""
    world.app.process.send_signal(signal.SIGSTOP)
    time.sleep(chance.uniform(0.05, 0.3))
    world.player.let_go()
    time.sleep(chance.uniform(0, 2 * SOURCE_TIMEOUT_S))
    since_s = now_s()
    world.app.process.send_signal(signal.SIGCONT)
    world.expect_off(since_s, "process continues", 2 * PACING_S)


@fault
def jump_wall_clock(world, chance):
    world.faults.inject("jump_wall_clock", chance.choice([-1, 1]) * 10 ** chance.uniform(0, 7.5))
    chance.choice([kill_game, hang_engine])(world, chance)


def _try_to_save(world, chance):
    with contextlib.suppress(SensaError):
        world.app.send(
            "change_settings", changes=[[["devices", "serial", "strength"], chance.randint(50, 100)]]
        )


@fault
def fill_disk(world, chance):
    world.disk.fill()
    _try_to_save(world, chance)
    _emergency_stop(world)
    assert (world.home / "run" / "latch").exists(), "the stop was not saved"
    world.check_files()
    world.disk.empty()


@fault
def make_home_read_only(world, chance):
    world.disk.make_read_only()
    _try_to_save(world, chance)
    _emergency_stop(world)
    world.disk.make_writable()


@fault
def corrupt_file(world, chance):
    """The user's own files are left as they were found, for the user to mend."""
    own = [world.settings_path, world.profile_path]
    others = sorted(path for path in world.home.rglob("*") if path.is_file() and path not in own)
    path = chance.choice(chance.choice([own, others]))
    good = path.read_bytes()
    bad = chance.choice([chance.randbytes(200), bytes(len(good)), good[: len(good) // 2] + b'\n["'])
    path.write_bytes(bad)
    _try_to_save(world, chance) if path == world.settings_path else time.sleep(0.6)
    _let_go(world)
    if chance.random() < 0.3:
        world.start_program()
        time.sleep(1)
        _emergency_stop(world)
    if path in own:
        assert path.read_bytes() == bad, f"{path.name} was written over"
        path.write_bytes(good)
    wait_for(world.app.try_status, "the control API to answer")


@fault
def kill_during_save(world, chance):
    """With no guardian, its successor must stop everything. Its files must be whole."""

    def save_until_killed():
        with contextlib.suppress(SensaError):
            for strength in range(100_000):
                changes = [[["devices", "serial", "strength"], 50 + strength % 50]]
                world.app.send("change_settings", changes=changes)

    def edit_until_killed():
        with contextlib.suppress(SensaError):
            for number in range(100_000):
                base = world.app.send("open_profile", name="mine")["text"]
                world.app.send("save_profile", name="mine", base=base, edit=f"{PROFILE}# {number}\n")

    savers = [threading.Thread(target=work) for work in (save_until_killed, edit_until_killed)]
    for saver in savers:
        saver.start()
    time.sleep(chance.uniform(0.1, 0.4))
    world.app.process.kill()
    for saver in savers:
        saver.join()
    world.check_files()
    world.start_program()
    world.player.let_go()
    world.expect_off(now_s(), "device returns", RETURN_S)
