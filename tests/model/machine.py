"""Every area's rules in one machine. A new feature adds a module under `rules/`, and its class here."""

from tests.model.rules.devices import Devices
from tests.model.rules.diagnosis import Diagnosis
from tests.model.rules.feels import Feels
from tests.model.rules.files import Files
from tests.model.rules.game import Game
from tests.model.rules.profiles import Profiles
from tests.model.rules.remote import Remote
from tests.model.rules.stopping import Stopping
from tests.model.rules.surroundings import Surroundings


# `put_right` works from the last to the first: the others' commands need whole files.
class Machine(Remote, Diagnosis, Feels, Stopping, Game, Devices, Profiles, Surroundings, Files):
    pass
