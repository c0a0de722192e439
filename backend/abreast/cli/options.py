"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[Path | None, typer.Option(help="Where documents and chats live.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
