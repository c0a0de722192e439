"""Columns as people write them: tidying and checking them, and the lists that come ready."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError
from importlib.resources import files

from pydantic import TypeAdapter

from abreast.engine.glossary import formulas
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.standards import Alternative, standard_of
from abreast.engine.operations.typed_cells import KINDS
from abreast.errors import InvalidError
from abreast.features.grids.formulas import in_order, renamed
from abreast.platform.storage.columns import AspectList, GridColumn
from abreast.text.values.value import YEAR_UNIT, Kind
from abreast.text.words import listed

MOST_CHOICES = 30
LONGEST_LABEL = 500
LONGEST_QUESTION = 2_000

_EXAMPLES = {
    "number": "at least 10",
    "money": "at most $5,000",
    "percent": "under 3%",
    "date": "before 2030",
    "duration": "at most 2 years",
    "yes_no": "yes",
    "clause": "stated",
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-"})


def key(name: str) -> str:
    return " ".join(name.casefold().split())


def tidied(given: str | GridColumn) -> GridColumn:
    """With single spaces, no empty fields, and the type that its formula or choices imply."""
    column = GridColumn(given) if isinstance(given, str) else given
    name, question, formula, standard, fallback = (
        " ".join((text or "").split())
        for text in (column.name, column.question, column.formula, column.standard, column.fallback)
    )
    choices = {key(own): " ".join(own.split()) for own in column.choices if own.strip()}
    if column.type == "formula" and not formula:
        formula, question = question, ""
    return GridColumn(
        name,
        question if question and question != name else None,
        column.type or ("formula" if formula else "choice" if choices else None),
        tuple(choices.values()),
        formula.removeprefix("=").strip() or None,
        standard or None,
        fallback or None,
    )


def checked(columns: Sequence[GridColumn], glossary: Glossary) -> tuple[GridColumn, ...]:
    """Formulas come back with the names of their columns as those are written."""
    names = {key(own.name): own.name for own in columns}
    result = tuple(_with_formula(own, names) if own.formula else own for own in columns)
    for column in result:
        _check_fields(column)
        for text in filter(None, (column.standard, column.fallback)):
            _check_standard(column, text, glossary)
    try:
        in_order(result)
    except CycleError as error:
        circle = listed([f"“{name}”" for name in dict.fromkeys(error.args[1])], "and")
        raise InvalidError(f"The formulas of {circle} go in a circle.", "bad_column") from None
    return result


@cache
def starters() -> tuple[AspectList, ...]:
    """The lists and playbooks that come with Abreast."""
    lists = tomllib.loads(files(__package__).joinpath("starters.toml").read_text("utf-8"))
    read = TypeAdapter(list[str | GridColumn]).validate_python
    return tuple(
        AspectList.of(id, own["name"], [*map(tidied, read(own["aspects"]))], starter=True)
        for id, own in lists.items()
    )


def _fault(column: GridColumn, said: str) -> InvalidError:
    return InvalidError(f"The column “{column.name[:60]}” {said}", "bad_column")


def _check_fields(column: GridColumn) -> None:
    labels = [column.name, *column.choices, column.formula, column.standard, column.fallback]
    takes_choices = column.type in ("choice", "choices")
    if not column.name:
        raise InvalidError("A column has no name. Give it one.", "bad_column")
    if any(len(own or "") > LONGEST_LABEL for own in labels):
        raise _fault(column, f"has a field of over {LONGEST_LABEL} characters. Shorten it.")
    if len(column.asked) > LONGEST_QUESTION:
        raise _fault(column, f"has a question of over {LONGEST_QUESTION:,} characters. Shorten it.")
    if not column.is_plain and any("\0" in (own or "") for own in (*labels, column.question)):
        raise _fault(column, "holds a NUL character. Remove it.")
    if takes_choices and not 2 <= len(column.choices) <= MOST_CHOICES:
        raise _fault(column, f"needs from 2 to {MOST_CHOICES} choices.")
    if column.choices and not takes_choices:
        raise _fault(column, "has choices, so its type must be choice or choices.")
    if bool(column.formula) != (column.type == "formula"):
        raise _fault(column, "must have both a formula and the type formula, or neither.")
    if column.fallback and not column.standard:
        raise _fault(column, "has a fallback but no standard. Give the standard first.")


def _with_formula(column: GridColumn, names: dict[str, str]) -> GridColumn:
    formula = (column.formula or "")[: LONGEST_LABEL + 1]
    used = formulas.operands_of(formula)
    if unknown := [name for name in used if key(name) not in names]:
        raise _fault(column, f"has a formula with “{unknown[0]}”, and there is no such column.")
    numbered = renamed(formula, {name: str(n) for n, name in enumerate(used)}).translate(_SIGNS)
    try:
        formulas.checked(numbered)
    except (ValueError, RecursionError):
        said = "may hold only {columns}, numbers, + - * / and brackets, as in {Price} / {Units}."
        raise _fault(column, f"has a formula that cannot be read. It {said}") from None
    proper = {str(n): names[key(name)] for n, name in enumerate(used)}
    return replace(column, formula=renamed(numbered, proper))


def _check_standard(column: GridColumn, text: str, glossary: Glossary) -> None:
    alternatives = standard_of(text, glossary, column.choices).alternatives
    odd = [own.text for own in alternatives if not (own.is_of_presence or _fits(column, own))]
    if odd or not alternatives:
        example = _EXAMPLES.get(column.type or "") or next(iter(column.choices), "at most 2 years")
        hint = " To judge a clause's content, ask a yes/no question." * (column.type == "clause")
        raise _fault(
            column,
            f"cannot be held against “{(odd or [text])[0]}”. Write it like “{example}”.{hint}",
        )


def _fits(column: GridColumn, alternative: Alternative) -> bool:
    if column.type in ("yes_no", "clause"):
        return alternative.answer is not None
    if column.choices:
        return alternative.is_choice
    if not (kinds := KINDS.get(column.type or "")):
        return bool(alternative.condition) or column.type != "formula"
    if not alternative.condition:
        return alternative.is_endless
    limit = alternative.condition.bounds[0].limit
    if Kind.DATE in kinds:
        return limit.kind is Kind.DATE or limit.unit == YEAR_UNIT
    # "At most 2" could be months or years.
    return limit.kind in kinds or (not limit.unit and Kind.DURATION not in kinds)
