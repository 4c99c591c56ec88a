"""Expected trouble. It is caught once, at the entry point, and shown without a traceback."""

from collections.abc import Iterable


class GreengateError(Exception):
    """Wrong usage, configuration or set-up: what happened, and what to do next."""

    exit_code = 2

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem}\n{remedy}" if remedy else problem)
        self.problem = problem
        self.remedy = remedy


class CannotJudgeError(GreengateError):
    """The request was sound, but the change could not be checked."""

    exit_code = 3


class CancelledError(Exception):
    """The caller stopped the run."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a misspelt word."""
    import difflib

    valid = list(choices)
    close = difflib.get_close_matches(word.lower(), valid, n=1) or difflib.get_close_matches(word, valid, n=1)
    if close:
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(valid)}." if valid else "There is none to choose from."
