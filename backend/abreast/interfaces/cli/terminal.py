"""The options and output that commands share.

Results go to stdout. Everything else goes to stderr, so that results can be piped.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[Path | None, typer.Option(help="Where documents and chats live.")]
InFolder = Annotated[
    str | None, typer.Option(help="A folder of the library, in place of documents.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def tell(text: str) -> None:
    print(text, file=sys.stderr)


def warn(text: object) -> None:
    tell(f"Warning: {text}")


def print_json(result: object, shape: type) -> None:
    from pydantic import TypeAdapter

    print(TypeAdapter[object](shape).dump_json(result, indent=2).decode(), flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Pulses until it is told a share. It shows only on a terminal, and leaves no trace."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_hidden = not console.is_terminal
    with Progress(console=console, transient=True, redirect_stdout=False, disable=is_hidden) as bar:
        task = bar.add_task(label, total=None)
        yield lambda share: bar.update(task, total=1, completed=share)
