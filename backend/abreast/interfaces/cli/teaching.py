"""`abreast teach`."""

from typing import Annotated

import typer

import abreast
from abreast.errors import InvalidError
from abreast.interfaces.cli.options import AsJson, DataDir
from abreast.interfaces.cli.terminal import print_json, progress_bar, tell


def teach(
    grid: Annotated[str, typer.Argument(help="The title or id of a saved grid.")],
    column: Annotated[str, typer.Argument(help="The name of one of its columns.")],
    document: Annotated[str | None, typer.Argument(help="The row to set first.")] = None,
    quote: Annotated[str | None, typer.Argument(help="Its value, as the page prints it.")] = None,
    page: Annotated[int | None, typer.Option(min=1, help="The page of the quote.")] = None,
    value: Annotated[str | None, typer.Option(help="What the quote comes to, such as yes.")] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Make the changes.")] = False,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Set a cell from words on its page, and list what that would change in the other rows."""
    if not quote and (document or page or value):
        raise InvalidError("Name a document, and quote its words after that.", "no_words")
    with abreast.Client(data_dir) as client:
        if document and quote:
            cell = client.teach(grid, column, document, quote, page=page, value=value)
            tell(f"Set to {_shown(cell.text)}, from page {cell.citation and cell.citation.page}.")
        with progress_bar("Reading the column again"):
            offers = client.offers(grid, column)
        if as_json:
            print_json(offers, list[abreast.Offer])
        for own in () if as_json else offers:
            now, new = _shown(own.now.worded), _shown(own.offered.text)
            cited = own.offered.citation
            print(f"{own.name}: {now} → {new} (page {cited and cited.page})")
        if not offers:
            tell("The examples change no other row.")
        elif approve:
            tell(f"Approved {client.approve(grid, column, offers)} of {len(offers)}.")
        else:
            tell("Add --approve to make these changes.")


def _shown(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:99]}…"
