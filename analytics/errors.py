"""The one error that users see."""


class InputError(Exception):
    """A problem with a user's file or settings. The message names the cause, then the remedy."""


class Question(InputError):
    """Something the file cannot settle. Pages ask it; commands name the option that answers it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option
