"""`abreast compare`, `grid`, `redline`, `report` and `teach`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import abreast
from abreast.errors import InvalidError
from abreast.interfaces.cli.terminal import (
    AsJson,
    DataDir,
    InFolder,
    print_json,
    progress_bar,
    tell,
    warn,
)

if TYPE_CHECKING:
    from abreast import Client
    from abreast.interfaces.cli.inputs import CommandInputs
    from abreast.interfaces.client.results import Result

Documents = Annotated[
    list[str] | None,
    typer.Argument(help="Files and folders, or the names or ids of library documents."),
]
Version = Annotated[str, typer.Argument(help="A file, or the name or id of a library document.")]
Aspects = Annotated[list[str] | None, typer.Option(help="What to compare. Repeat it for more.")]
TableFile = Annotated[Path | None, typer.Option(help="Write an .xlsx, .csv, .md or .json file.")]
Playbook = Annotated[
    str | None, typer.Option(help="A file of columns, or the name of a starter or a saved list.")
]
IssuesFile = Annotated[
    Path | None, typer.Option(help="Write what misses the playbook: .docx, .xlsx, .md or .json.")
]
ReportFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write a .docx, .pdf, .md or .json file.")
]


def compare(
    documents: Documents = None,
    folder: InFolder = None,
    aspect: Aspects = None,
    as_json: AsJson = False,
    output: TableFile = None,
    data_dir: DataDir = None,
) -> None:
    """Compare documents, a column for each. Needs no server, and adds nothing to the library."""
    from abreast.engine.writing.table import markdown_table

    aspects = _checked(aspect)
    inputs = _inputs(documents, data_dir, output, abreast.Comparison, folder)
    if len(inputs) < 2 and not folder:
        raise InvalidError("Give two or more files to compare.", "too_few_documents")
    inputs.refuse_duplicates()
    with inputs.opened() as (client, found):
        with progress_bar("Comparing"):
            comparison = client.compare(found, aspects)
        _deliver(client, comparison, markdown_table(comparison), as_json, output)


def grid(
    documents: Documents = None,
    folder: InFolder = None,
    aspect: Aspects = None,
    as_json: AsJson = False,
    output: TableFile = None,
    data_dir: DataDir = None,
    playbook: Playbook = None,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Add columns that suit the documents.")
    ] = False,
    issues: IssuesFile = None,
    doubts: Annotated[int, typer.Option(min=0, help="List so many cells to check first.")] = 0,
) -> None:
    """Read aspects from many documents, a row for each. A grid of library documents is saved."""
    from abreast.engine.writing.table import marked_table
    from abreast.features.export.issues import NO_STANDARDS
    from abreast.interfaces.client.results import ISSUES_FORMATS, format_among

    if not (_checked(aspect) or playbook or suggest):
        said = 'Name what to read, as in --aspect "rent", or give --playbook or --suggest.'
        raise InvalidError(said, "no_aspects")
    inputs = _inputs(documents, data_dir, output, abreast.Comparison, folder)
    columns = _playbook(playbook, data_dir) if playbook else []
    if issues:
        format_among(issues, ISSUES_FORMATS)
        _check_output(issues, inputs)
        if not any(column.standard for column in columns):
            raise InvalidError(NO_STANDARDS, "no_standards")
    with inputs.opened() as (client, found):
        aspects: list[str | abreast.GridColumn] = [*columns, *_checked(aspect)]
        if suggest:
            taken = {(own if isinstance(own, str) else own.name).casefold() for own in aspects}
            aspects += [c for c in client.suggest_columns(found) if c.name.casefold() not in taken]
        if (most := client.estimate_grid(found, aspects)).requests:
            tell(
                f"Requests to the language model: at most {most.requests:,}, with about "
                f"{most.input_tokens:,} tokens in and {most.output_tokens:,} out."
            )
        with progress_bar("Filling the grid") as progress:
            comparison = client.grid(inputs.folder or found, aspects, progress=progress)
        table = marked_table(comparison, documents_as_rows=True)
        _deliver(client, comparison, table, as_json, output, documents_as_rows=True)
        if issues:
            client.save_issues(comparison, issues)
            tell(f"Saved {issues}.")
        for line in _doubts(comparison)[:doubts]:
            tell(line)


def redline(
    before: Version,
    after: Version,
    as_json: AsJson = False,
    output: Annotated[Path | None, typer.Option(help="Write a .docx, .md or .json file.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Show what changed between two versions. Adds nothing to the library."""
    from abreast.features.redline.markdown import redline_markdown

    inputs = _inputs([before, after], data_dir, output, abreast.Redline)
    if any(Path(text).is_dir() for text in (before, after) if inputs.files):
        raise InvalidError("A redline takes two files, and no folder.", "too_many_documents")
    with inputs.opened() as (client, found):
        with progress_bar("Comparing"):
            changes = client.redline(found[0], found[-1])  # Files of one content are one document.
        _deliver(client, changes, redline_markdown(changes).rstrip(), as_json, output)


def report(
    question: Annotated[str, typer.Argument(help="A broad question.")],
    documents: Documents = None,
    folder: InFolder = None,
    as_json: AsJson = False,
    output: ReportFile = None,
    data_dir: DataDir = None,
) -> None:
    """Write a long, cited report. A report on library documents is saved. Ctrl-C cancels it."""
    if not question.strip():
        raise InvalidError("The question is empty. Ask one before the files.", "empty_question")
    if os.path.isfile(question):  # noqa: PTH113  # A long question is no error here.
        raise InvalidError(f"{question} is a file. Ask a question before it.", "no_question")
    inputs = _inputs(documents, data_dir, output, abreast.Report, folder)
    with inputs.opened() as (client, found):
        with progress_bar("Writing the report") as progress:
            written = client.report(question, found, progress=progress)
        _deliver(client, written, written.markdown.rstrip(), as_json, output)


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
            tell(
                f"Set to {_shortened(cell.text)}, from page {cell.citation and cell.citation.page}."
            )
        with progress_bar("Reading the column again"):
            offers = client.offers(grid, column)
        if as_json:
            print_json(offers, list[abreast.Offer])
        for own in () if as_json else offers:
            now, new = _shortened(own.now.worded), _shortened(own.offered.text)
            cited = own.offered.citation
            print(f"{own.name}: {now} → {new} (page {cited and cited.page})")
        if not offers:
            tell("The examples change no other row.")
        elif approve:
            tell(f"Approved {client.approve(grid, column, offers)} of {len(offers)}.")
        else:
            tell("Add --approve to make these changes.")


def _checked(aspects: list[str] | None) -> list[str]:
    stripped = [text.strip() for text in aspects or ()]
    if not all(stripped):
        raise InvalidError('An aspect is empty. Name one, as in --aspect "rent".', "empty_aspect")
    return stripped


def _inputs(
    arguments: list[str] | None,
    data_dir: Path | None,
    output: Path | None,
    kind: "type[Result]",
    folder: str | None = None,
) -> "CommandInputs":
    """A bad `output` is refused now, and not after the work."""
    from abreast.interfaces.cli.inputs import CommandInputs
    from abreast.interfaces.client.results import format_of

    if not arguments and not folder:
        raise typer.BadParameter("give documents, or --folder.", param_hint="DOCUMENTS")
    inputs = CommandInputs(arguments or (), data_dir, folder)
    if output:
        format_of(output, kind)
        _check_output(output, inputs)
    return inputs


def _check_output(output: Path, inputs: "CommandInputs") -> None:
    if output.is_dir() or not output.expanduser().parent.is_dir():
        raise InvalidError(f"{output} cannot be written. Check its folder.", "bad_file")
    if output.exists() and any(output.samefile(path) for path in inputs.files):
        raise InvalidError(f"{output} is one of the inputs. Write elsewhere.", "bad_file")


def _playbook(source: str, data_dir: Path | None) -> "list[abreast.GridColumn]":
    """A saved one is in the library, even when the documents are files."""
    from abreast.features.grids.columns import starters
    from abreast.interfaces.cli.inputs import may_have_library
    from abreast.interfaces.client.grids import find_playbook

    if not (Path(source).expanduser().is_file() or may_have_library(data_dir)):
        return find_playbook(source, starters())
    with abreast.Client(data_dir) as client:
        return client.playbook(source)


def _doubts(grid: "abreast.Comparison") -> list[str]:
    cells = [
        (cell, f"Check {column.name} · {row.aspect}: {cell.worded}")
        for row in grid.rows
        for column, cell in zip(grid.columns, row.cells, strict=True)
    ]
    return [line for _, line in sorted(cells, key=lambda pair: pair[0].sureness)]


def _deliver(
    client: "Client",
    result: "Result",
    markdown: str,
    as_json: bool,
    output: Path | None,
    documents_as_rows: bool = False,
) -> None:
    for warning in () if isinstance(result, abreast.Redline) else result.warnings:
        warn(warning.text)
    if as_json:
        print_json(result, type(result))
    elif not output:
        print(markdown, flush=True)
    if output:
        client.save(result, output, documents_as_rows=documents_as_rows)
        tell(f"Saved {output}.")


def _shortened(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:99]}…"
