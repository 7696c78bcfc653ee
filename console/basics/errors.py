"""The error that users are meant to see."""

from difflib import get_close_matches

from hardware.commands import RobotError


class InputError(Exception):
    """Something the user gave cannot be used. The message names the cause and the fix."""


# Shown as a plain message, never as a traceback.
USER_ERRORS = (InputError, RobotError, OSError)


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path and its permissions."
    return str(error)


def suggest(wrong: str, choices: list[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(wrong.casefold(), folded, n=1):
        return f"Did you mean {folded[near[0]]}?"
    return f"Use one of: {', '.join(choices)}."
