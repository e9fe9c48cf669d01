"""Errors whose text is meant for the user."""

from collections.abc import Iterable

from sensa_tray.messages import say

_MAX_COMPARED_CHARACTERS = 48
_MAX_COMPARED_CHOICES = 1000
_MAX_LISTED_CHARACTERS = 2000


class SensaError(Exception):
    """Something could not be done. The message names the cause and the fix."""

    exit_status = 1
    # Whether a windowless start can leave it unsaid.
    shown_elsewhere = False


class BadInputError(SensaError):
    """The user's own words or file are at fault."""

    exit_status = 2

    def __init__(self, message: str, key: str = "", fault: str = "") -> None:
        super().__init__(message)
        # Such as "mappings[2].curve" (counted from 1), so that a form can show the error at its field.
        self.key = key
        # The message without the file and the key, for showing at that field.
        self.fault = fault or message


class FieldError(ValueError):
    """A key's value is wrong. `key` is relative to the table that is being checked."""

    def __init__(self, key: str, fault: str) -> None:
        super().__init__(say("core.about", name=key, text=fault))
        self.key = key
        self.fault = fault


class LocatedError(FieldError):
    """Its key is complete, so the signals that led to it add nothing."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest right spelling, or else all of them."""
    # Not at the top, where it would slow `sensa stop`.
    import difflib

    by_folded = {choice.lower(): choice for choice in choices}
    # Comparing two words can take time by the cube of their length.
    short = [choice for choice in by_folded if len(choice) <= _MAX_COMPARED_CHARACTERS]
    typed = word[: 3 * _MAX_COMPARED_CHARACTERS].lower()
    if nearest := difflib.get_close_matches(typed, short[:_MAX_COMPARED_CHOICES], n=1):
        return say("core.did_you_mean", name=by_folded[nearest[0]])
    listed = ", ".join(by_folded.values())
    if len(listed) > _MAX_LISTED_CHARACTERS:
        listed = listed[:_MAX_LISTED_CHARACTERS] + ".."
    return say("core.choose_from", names=listed) if by_folded else say("core.none_defined")


def at_key(label: object, error: FieldError) -> BadInputError:
    """A fault in the file that `label` names."""
    return BadInputError(
        say("core.at_key", label=label, key=error.key, fault=error.fault), error.key, error.fault
    )
