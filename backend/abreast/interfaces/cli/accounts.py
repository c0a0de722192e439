"""`abreast accounts` and `keys`. They open only SQL, so they work beside running servers."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from abreast.interfaces.cli.terminal import AsJson, DataDir, print_json, tell
from abreast.platform.storage.constants import LOCAL_OWNER

if TYPE_CHECKING:
    from abreast.platform.accounts import Accounts

accounts = typer.Typer(help="Add, list and remove accounts.", no_args_is_help=True)
keys = typer.Typer(help="Make, list and revoke the keys of accounts.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The account's name.")]


@contextmanager
def open_accounts(data_dir: Path | None) -> Iterator["Accounts"]:
    from abreast.platform.accounts import Accounts
    from abreast.platform.settings import load_settings
    from abreast.platform.storage.accounts import AccountStore
    from abreast.platform.storage.database import open_database

    with closing(open_database(load_settings(data_dir=data_dir))) as database:
        yield Accounts(AccountStore(database))


@accounts.command("add")
def add_account(
    name: Name,
    library: Annotated[
        str | None,
        typer.Option(
            help="Take over a library: `local`, which holds all that was stored without an "
            "account, or that of a removed account."
        ),
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Add an account, and print its first key."""
    with open_accounts(data_dir) as registry:
        is_first = not registry.store.any()
        registry.add(name, library)
        _show_once(registry.add_key(name), name)
    if is_first and library is None:
        tell(
            "Its library is empty. What was stored without an account stays in the library "
            f"`{LOCAL_OWNER}`. To take that over: abreast accounts add NAME --library {LOCAL_OWNER}"
        )


@accounts.command("list")
def list_accounts(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the accounts, and the libraries that removed ones have left."""
    from abreast.platform.storage.accounts import Account

    with open_accounts(data_dir) as registry:
        found = registry.store.all()
    if as_json:
        print_json(found, list[Account])
    elif found:
        rows = [
            (a.name or "(removed)", a.owner, a.documents, a.keys, "yes" * a.is_admin) for a in found
        ]
        _print_table([("NAME", "LIBRARY", "DOCUMENTS", "KEYS", "ADMIN"), *rows])
    else:
        tell("There are no accounts. Make one with `abreast accounts add NAME`.")


@accounts.command("admin")
def set_admin(
    name: Name,
    off: Annotated[bool, typer.Option("--off", help="Take the role away.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Let an account choose the language model, to which every account's text is sent."""
    with open_accounts(data_dir) as registry:
        registry.store.set_admin(name, not off)
    tell(f"{name} is {'not' if off else 'now'} an administrator.")


@accounts.command("remove")
def remove_account(name: Name, data_dir: DataDir = None) -> None:
    """Remove an account and revoke its keys. Its library is kept."""
    with open_accounts(data_dir) as registry:
        library = registry.store.remove(name)
    tell(
        f"Removed {name}, and revoked its keys. Its documents, chats and all else are kept.\n"
        f"To hand them on: abreast accounts add NAME --library {library}\n"
        f"To delete them:  abreast accounts erase {library}"
    )


@accounts.command("erase")
def erase_library(
    library: Annotated[str, typer.Argument(help="Its id, from `abreast accounts list`.")],
    data_dir: DataDir = None,
) -> None:
    """Delete for good the library that a removed account has left."""
    with open_accounts(data_dir) as registry:
        registry.store.erase(library)
    tell("Erased from the database. Its files and vectors go as soon as a server runs.")


@keys.command("add")
def add_key(
    name: Name,
    label: Annotated[str, typer.Option(help="What it is for, such as `laptop`.")] = "",
    data_dir: DataDir = None,
) -> None:
    """Make another key for an account, and print it."""
    with open_accounts(data_dir) as registry:
        _show_once(registry.add_key(name, label), name)


@keys.command("list")
def list_keys(
    name: Annotated[str | None, typer.Argument(help="Only this account's.")] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """List the keys by their ids. The keys themselves are not stored."""
    from abreast.platform.storage.accounts import Key

    with open_accounts(data_dir) as registry:
        found = registry.store.list_keys(name)
    if as_json:
        print_json(found, list[Key])
    elif found:
        rows = [(k.id, k.account, f"{k.created_at:%Y-%m-%d %H:%M}", k.label) for k in found]
        _print_table([("ID", "ACCOUNT", "MADE (UTC)", "LABEL"), *rows])
    else:
        tell("There are no keys. Make one with `abreast keys add NAME`.")


@keys.command("revoke")
def revoke_key(
    id: Annotated[str, typer.Argument(help="The key's id, from `abreast keys list`.")],
    data_dir: DataDir = None,
) -> None:
    """Revoke a key on every server, and sign out the browsers that used it."""
    with open_accounts(data_dir) as registry:
        registry.store.revoke(id)
    tell("Revoked.")


def _show_once(key: str, name: str) -> None:
    print(key, flush=True)
    tell(f"That is a key for {name}. Keep it safe: it cannot be shown again.")


def _print_table(rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, map(str, row), widths)).rstrip())
