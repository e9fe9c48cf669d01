import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.vrchat import installation, system
from sensa_tray.inputs.vrchat.installation import GameLog, parse_avatar_file, read_avatar_file
from sensa_tray.inputs.vrchat.local_game import LOOK_EVERY_S, LocalGame
from tests.rigs.fuzzing import replace_any_value
from tests.rigs.vrchat import write_avatar_file

pytestmark = pytest.mark.portable

IN_PROTON = "steamapps/compatdata/438100/pfx/drive_c/users/steamuser/AppData/LocalLow/VRChat/VRChat"


def test_under_proton_the_library_that_holds_the_game_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    steam, library = tmp_path / ".steam/steam", tmp_path / "Big disk"
    assert installation.data_folder() is None
    (steam / IN_PROTON).mkdir(parents=True)
    assert installation.data_folder() == steam / IN_PROTON
    (library / IN_PROTON).mkdir(parents=True)
    entries = [f'"path" "{steam}" "apps" {{ "250820" "1" }}', f'"path" "{library}" "apps" {{ "438100" "1" }}']
    (steam / "steamapps/libraryfolders.vdf").write_text("\n".join(entries))
    assert installation.data_folder() == library / IN_PROTON
    assert installation.data_folder(str(tmp_path)) == tmp_path
    assert installation.data_folder(str(tmp_path / "gone")) is None


def test_the_last_port_in_the_newest_log_counts_even_when_it_is_written_in_pieces(tmp_path):
    log, newest = GameLog(), tmp_path / "output_log_2026-02-01.txt"
    (tmp_path / "output_log_2026-01-01.txt").write_text("of type OSCQuery on 1111\nCould not Start OSC\n")
    log.refresh(tmp_path)
    assert (log.http_port, log.osc_failed) == (1111, True)
    # The first line lies across two reads.
    start = (
        b"\xff" * (65536 - 10) + b"of type OSCQuery on 2222\r\nof type OSC on 9000\nof type OSCQuery on 33"
    )
    for text, port in (b"", None), (start, 2222), (start + b"33\n", 3333):
        newest.write_bytes(text)
        log.refresh(tmp_path)
        assert (log.http_port, log.osc_failed) == (port, False)


def test_the_log_is_looked_at_only_now_and_then(tmp_path):
    local_game = LocalGame()
    assert local_game.look(str(tmp_path), 0) == []
    (tmp_path / "output_log_1.txt").write_text("of type OSCQuery on 1111\n")
    assert local_game.look(str(tmp_path), 1) == []
    assert local_game.look(str(tmp_path), LOOK_EVERY_S) == [("127.0.0.1", 1111)]


@pytest.mark.parametrize("newer", [b"", b"{", b"[]", b"[" * 100_000], ids=len)
def test_an_unreadable_avatar_file_of_another_account_is_passed_over(tmp_path, newer):
    os.utime(write_avatar_file(tmp_path, "avtr_1", " 狐\n Fox ", ["Pat"]), (1e9, 1e9))
    (tmp_path / "OSC/usr_2/Avatars").mkdir(parents=True)
    (tmp_path / "OSC/usr_2/Avatars/avtr_1.json").write_bytes(newer)
    assert read_avatar_file(tmp_path, "avtr_1") == ("狐 Fox", {"Pat": "float"})


@pytest.mark.parametrize("avatar_id", ["", "*", "../Avatars/avtr_1", "avtr_2"])
def test_an_avatar_id_is_never_a_path_or_a_pattern(tmp_path, avatar_id):
    write_avatar_file(tmp_path, "avtr_1", "Fox", [])
    assert read_avatar_file(tmp_path, avatar_id) is None


@given(st.data())
def test_a_damaged_avatar_file_gives_a_printable_name(data):
    output = {"address": "/avatar/parameters/Edited", "type": "BOOL"}
    document = {"name": "Fox", "parameters": [{"name": "A", "output": output}, {"name": "B"}]}
    assert parse_avatar_file(json.dumps(document).encode()).types == {"Edited": "bool"}
    replace_any_value(document, data)
    assert parse_avatar_file(json.dumps(document).encode()).name.isprintable()


def test_the_games_saved_preferences_are_read_whatever_their_hash_and_case():
    values = [("UI.SETTINGS.Osc_h1043286417", 0), ("VRC_AV_INTERACT_LEVEL", 2), ("VRC_AV_INTERACT_SELF", b"")]
    assert system.preferences_from(values) == (False, True, None)


def test_the_game_is_found_among_processes(tmp_path):
    for number, name in enumerate(["bash\n", "VRChat.exe\n"]):
        assert system.is_among_processes(tmp_path) is False
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "comm").write_text(name)
    assert system.is_among_processes(tmp_path) is True
    assert system.is_among_processes(tmp_path / "none") is None
