from tests.rigs.app import App


def test_settings_that_are_mended_after_the_start_still_pause_it(home):
    home.mkdir(parents=True, exist_ok=True)
    (home / "settings.toml").write_text("format = 1\n[desktop\n")
    with App(home, "--device", "virtual") as app:
        app.wait_status(lambda status: status["problems"])
        (home / "settings.toml").write_text("format = 1\n[desktop]\nstart_paused = true\n")
        app.wait_status(lambda status: "waiting for Resume" in status["paused"])
        app.send("resume")
        app.wait_status(lambda status: not status["paused"])
