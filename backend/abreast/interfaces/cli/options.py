"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[Path | None, typer.Option(help="Where documents and chats live.")]
InFolder = Annotated[
    str | None, typer.Option(help="A folder of the library, in place of documents.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
