"""Everything that can go wrong in a way the user can act on.

The message names the cause and the remedy; `code` is stable, for programs.
"""

import errno
from dataclasses import dataclass


class AbreastError(Exception):
    """The root of the tree."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


class InvalidError(AbreastError):
    """The request or a setting makes no sense."""


class UnauthorizedError(AbreastError):
    """A key is missing or wrong, or a session has ended."""


class ForbiddenError(AbreastError):
    """The caller is known, but is no administrator."""


class NotFoundError(AbreastError):
    """The owner has no such document, page or chat."""


class ConflictError(AbreastError):
    """The thing exists, but its state does not allow this."""


class TooLargeError(AbreastError):
    """A limit was passed."""


class BusyError(AbreastError):
    """The account has too much going on. The same request may work `retry_after` seconds later."""

    def __init__(self, message: str, code: str, retry_after: int = 1) -> None:
        super().__init__(message, code)
        self.retry_after = retry_after


class UnreadableError(AbreastError):
    """A file is empty, locked, damaged or of an unknown kind."""


class UnavailableError(AbreastError):
    """A model, a store or the data folder cannot be used right now."""


def is_store_fault(error: BaseException) -> bool:
    """Such a fault passes, and is not the work's own: the work waits instead of failing."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.ESTALE)
    stores = "database_unavailable", "storage_unavailable", "vectors_unavailable"
    return isinstance(error, UnavailableError) and error.code in stores


@dataclass(frozen=True)
class Notice:
    """A warning that goes with an answer: something went less well than the user may assume."""

    code: str
    text: str


def check_length(noun: str, text: str, most: int) -> None:
    """For whatever a user types. `most` is the setting `max_message_length`."""
    if len(text) > most:
        raise TooLargeError(
            f"The {noun} is longer than {most:,} characters. "
            "Shorten it, or raise ABREAST_MAX_MESSAGE_LENGTH.",
            "too_long",
        )
