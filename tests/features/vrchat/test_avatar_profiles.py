import pytest

from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.features.vrchat.avatar_profiles import AvatarFollower

pytestmark = pytest.mark.portable


@pytest.fixture
def wear(home):
    (home / "profiles").mkdir(parents=True)
    texts = {
        "fox": 'avatars = ["AVTR_FOX ", "avtr_shared"]',
        "wolf": 'avatars = ["avtr_wolf", "avtr_shared"]\n# Not avtr_plain',
        "broken": 'avatars = ["avtr_cat", "avtr_wolf"]\nmapings = []',
    }
    for name, text in texts.items():
        (home / "profiles" / f"{name}.toml").write_text(text)
    library = ProfileLibrary(Home())
    follower = AvatarFollower(library)
    return lambda avatar_id, in_use: follower.choose(avatar_id, in_use, library.load(in_use).profile)


def test_a_listed_avatar_selects_its_profile_and_any_other_brings_back_the_users_own(wear):
    assert wear("avtr_plain", "gentle") is None
    assert wear("avtr_fox", "gentle") == "fox"
    assert wear("avtr_wolf", "fox") == "wolf"
    assert wear("avtr_plain", "wolf") == "gentle"


def test_a_choice_by_hand_becomes_the_one_to_come_back_to(wear):
    assert wear("avtr_fox", "default") == "fox"
    assert wear("avtr_wolf", "gentle") == "wolf"
    assert wear("avtr_plain", "wolf") == "gentle"


def test_of_two_profiles_the_one_in_use_wins_and_else_the_first_by_name(wear):
    assert (wear("avtr_shared", "wolf"), wear("avtr_shared", "default")) == (None, "fox")


def test_a_faulty_profile_is_still_chosen_so_that_its_fault_is_told(wear):
    assert wear("avtr_cat", "default") == "broken"
