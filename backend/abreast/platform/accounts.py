"""Who may use a server: makes and checks the keys of accounts and the sessions of browsers."""

import re
import secrets
from datetime import timedelta
from hashlib import sha256
from uuid import uuid4

from abreast.errors import InvalidError
from abreast.platform.settings import KEY_PREFIX
from abreast.platform.storage.accounts import AccountStore, Caller
from abreast.platform.storage.tables import now

_SECRET_BYTES = 32
_KEY_ID_BYTES = 6
_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_LABEL_LENGTH = 100


class Accounts:
    """Nothing is cached, so what one process changes holds at once in all."""

    def __init__(self, store: AccountStore) -> None:
        self.store = store

    def add(self, name: str, library: str | None = None) -> None:
        """With `library`, the owner of one that has no account, the new account takes it over."""
        if not _NAME.fullmatch(name):
            raise InvalidError(
                "A name has up to 64 letters, digits and the signs . _ - + @, and starts with a "
                "letter or a digit.",
                "bad_name",
            )
        if library is None:
            self.store.add(name, uuid4().hex)
        else:
            self.store.take_over(name, library)

    def add_key(self, name: str, label: str = "") -> str:
        """The only time that the key can be seen."""
        if len(label) > _LABEL_LENGTH or not label.isprintable():
            raise InvalidError(
                f"A label is one line of up to {_LABEL_LENGTH} characters.", "bad_label"
            )
        key = KEY_PREFIX + secrets.token_hex(_SECRET_BYTES)
        self.store.add_key(name, secrets.token_hex(_KEY_ID_BYTES), _digest(key), label)
        return key

    def by_key(self, key: str) -> Caller | None:
        return self.store.by_key(_digest(key))

    def sign_in(self, caller: Caller, lifetime: timedelta) -> str:
        """The token of a new session."""
        token = secrets.token_hex(_SECRET_BYTES)
        self.store.add_session(caller, _digest(token), now() + lifetime)
        return token

    def by_session(self, token: str) -> Caller | None:
        return self.store.by_session(_digest(token))

    def sign_out(self, token: str) -> None:
        self.store.delete_session(_digest(token))


def _digest(secret: str) -> str:
    """256 random bits cannot be guessed, so unlike a password they need no salt or slow hash."""
    return sha256(secret.encode(errors="replace")).hexdigest()
