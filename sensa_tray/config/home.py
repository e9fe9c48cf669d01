"""Where a user's files are."""

import os
from pathlib import Path


class Home:
    """`SENSA_HOME`, or else the platform's usual folders. Nothing is created until it is written."""

    def __init__(self, folder: Path | None = None) -> None:
        chosen = folder or os.environ.get("SENSA_HOME")
        if chosen:
            self.config = state = Path(chosen).expanduser().absolute()
        else:
            import platformdirs

            self.config = platformdirs.user_config_path("SensaTray", appauthor=False)
            state = platformdirs.user_state_path("SensaTray", appauthor=False)
        self.settings = self.config / "settings.toml"
        self.profiles = self.config / "profiles"
        self.recordings = self.config / "recordings"
        self.logs = state / "logs"
        self.log_file = self.logs / "sensa.log"
        self.run = state / "run"
        self.instance_lock = self.run / "instance.lock"
        self.parting_problem = self.run / "parting-problem.txt"
