"""Errors whose text is meant for the user."""


class SensaError(Exception):
    """Something could not be done. The message names the cause and the fix."""

    exit_status = 1
    # Whether a windowless start can leave it unsaid.
    shown_elsewhere = False


class BadInputError(SensaError):
    """The user's own words or file are at fault."""

    exit_status = 2

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        # Such as "mappings[2].curve" (counted from 1), so that a form can show the error at its field.
        self.key = key
