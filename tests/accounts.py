"""Accounts for tests. Keys work on loopback, so any server will do."""

from copy import copy

import httpx

from tests.commands import run
from tests.server import PATIENCE


def add_account(data_dir, name, *options):
    """Gives its key."""
    result = run(data_dir, "accounts", "add", name, *options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def revoke_keys(data_dir, name):
    for line in run(data_dir, "keys", "list", name).stdout.splitlines()[1:]:
        assert run(data_dir, "keys", "revoke", line.split()[0]).returncode == 0


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def as_new_account(server, name):
    """The same `Server`, whose every request carries the `key` of a new account."""
    own = copy(server)
    own.key = add_account(server.data_dir, name)
    own.http = httpx.Client(
        base_url=server.url,
        headers=bearer(own.key),
        timeout=PATIENCE,
        trust_env=False,
        limits=httpx.Limits(max_keepalive_connections=0),
    )
    return own
