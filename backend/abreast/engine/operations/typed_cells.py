"""The cell for a column that has a type: a value of that kind, a choice, or a clause in full."""

import re
from dataclasses import replace

import numpy as np

from abreast.documents.facts.clauses import abridged
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import passage_cited
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import cell_value
from abreast.engine.operations.cells import Cells
from abreast.engine.operations.evidence import NEAR
from abreast.engine.operations.standards import LONGEST_NAME, standard_of
from abreast.engine.operations.yes_no import WORDS_READ, is_yes_no
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell, with_value
from abreast.engine.reading.senses import aspect_in
from abreast.engine.reading.verdict import clause_cell
from abreast.errors import UnavailableError
from abreast.platform.models.linear import softmax
from abreast.platform.models.loading import Models
from abreast.platform.storage.columns import GridColumn
from abreast.platform.work import fall_back
from abreast.text.sentences import sentences
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind
from abreast.text.words import terms

KINDS = {
    "number": (Kind.COUNT, Kind.AMOUNT, Kind.PERCENT),
    "money": (Kind.AMOUNT,),
    "percent": (Kind.PERCENT,),
    "date": (Kind.DATE,),
    "duration": (Kind.DURATION,),
}
CHOSEN = 0.8
"""The probability from which the chooser's pick is shown as found."""

_ORDER = re.compile(
    r"(?:please )?(?:extract|give|find|list|identify|quote|copy|provide|return|show|tell|state"
    r"|note|determine|check|say)(?: me| out)? (?=(?:the|all|any|each|how|wh\w+|if) )",
    re.I,
)
_WHETHER = re.compile(
    r"(?:whether|if) (there|it|(?:the|either|each) \w+) (is|are|can|may|must|has|have)? ?(.+)", re.I
)
_DENIAL = re.compile(r"(?:not?|never|neither|other than) (?!\w+ than)", re.I)
"""What does not say "permitted" is not yet "Not permitted"."""
_OTHER = re.compile(r"others?|something else|elsewhere", re.I)


class TypedCells:
    def __init__(self, cells: Cells, models: Models, glossary: Glossary) -> None:
        self._cells = cells
        self._models = models
        self._glossary = glossary

    def aspect(self, column: GridColumn, document: DocumentIndex) -> Aspect:
        """The local models get the gist of instructions, and a language model all of them."""
        text, instructions = _gist(column.asked)
        if column.type == "yes_no" and not text.endswith("?"):
            is_question = is_yes_no(f"{text}?")
            text = f"{text}?" if is_question else f"Is there any {text[0].lower()}{text[1:]}?"
        aspect = replace(aspect_in(text, [document], self._glossary), instructions=instructions)
        if kinds := KINDS.get(column.type or ""):
            return replace(aspect, kinds=tuple(k for k in aspect.kinds if k in kinds) or kinds)
        if column.type == "clause" and not aspect.is_listed:
            return replace(aspect, kinds=(Kind.CLAUSE,))
        return aspect

    def cell(self, column: GridColumn, document: DocumentIndex) -> Cell:
        aspect = self.aspect(column, document)
        search = self._cells.search(aspect, document)
        cell = self._cells.read(aspect, document, search, column.type == "yes_no").cell
        if column.type in ("choice", "choices"):
            return self._chosen(column, aspect, cell, document)
        if column.type == "clause":
            return _verbatim(cell, document)
        return of_type(column, cell)

    def _chosen(
        self, column: GridColumn, aspect: Aspect, read: Cell, document: DocumentIndex
    ) -> Cell:
        """By the value that was read, else by what the chooser makes of the likeliest clause."""
        if read.status != "not_stated" and (named := named_choices(column, read, self._glossary)):
            return as_choice(read, named)
        is_value = aspect.kinds and Kind.CLAUSE not in aspect.kinds and aspect.is_listed
        if is_value and read.status == "found":
            others = [own for own in column.choices if _OTHER.fullmatch(own)]
            why = "This is none of the column's choices."
            return as_choice(read, others) if others else replace(read, why=(why, *read.why))
        if is_value:
            return read
        evidence = self._cells.evidence(aspect.question, document)
        is_near = bool(evidence) and evidence[0].score > NEAR
        if read.status == "not_stated" and not is_near:
            return read
        is_clause = read.status == "found" and read.citation and aspect.is_listed
        cell = read if is_clause or not evidence else clause_cell(document, evidence[0].clause)
        if not cell.citation:
            return read
        try:
            shares = self._shares(column, aspect.question, _whole(cell))
        except UnavailableError as error:
            fall_back("A model failed, so no choice could be made.", error)
            return replace(cell, status="unsure", text=COULD_NOT_TELL)
        picked = [own for own, share in shares.items() if share >= 0.5]
        sureness = min(max(share, 1 - share) for share in shares.values())
        if not picked:
            why = "This is the likeliest clause, but it settles on none of the choices."
            unsure = Cell(document.id, "unsure", COULD_NOT_TELL, citation=cell.citation, why=(why,))
            return read if read.status == "not_stated" else unsure
        # The chooser is sure of some choice even where the clause is beside the point, or names
        # another.
        said = {*terms(_whole(cell))}
        printed = {own for own in column.choices if said >= {*terms(own)}}
        is_borne_out = read.status == "found" and (not printed or printed >= {*picked})
        is_sure = sureness >= CHOSEN and is_borne_out
        cell = replace(cell, status="found" if is_sure else "unsure", confidence=round(sureness, 2))
        return replace(as_choice(cell, picked), why=("A small model chose this by the clause.",))

    def _shares(self, column: GridColumn, question: str, clause: str) -> dict[str, float]:
        """How likely each choice is. Of several, each is weighed alone."""
        text = f"{abridged(clause, 2 * WORDS_READ)}\n\nBased on the text above, "

        def weighed(question: str, options: list[str]) -> list[float]:
            prompt = f"{text}{question} OPTIONS: - {' - '.join(options)}"
            rated = self._models.chooser.rate(prompt, options)
            return [*map(float, softmax(np.array([own.sum() for own in rated])))]

        if column.type == "choice":
            shares = weighed(question, [*column.choices, NOT_STATED])
            return dict(zip(column.choices, shares, strict=False))
        return {
            own: weighed(f'{question} Is "{own}" one of them?', ["Yes", "No"])[0]
            for own in column.choices
        }


def of_type(column: GridColumn, cell: Cell) -> Cell:
    """A value of another kind is no answer. A clause with one value of the kind is a guess."""
    kinds = KINDS.get(column.type or "")
    if not kinds or cell.status == "not_stated" or cell.text == COULD_NOT_TELL:
        return cell
    if value := cell_value(cell):
        # A table often leaves its currency to be understood.
        if value.kind in kinds or (column.type == "money" and not value.unit):
            return cell
    elif len(cell.text.split()) <= LONGEST_NAME and not find_values(cell.text):
        return cell  # "Perpetual", "on demand", "waived".
    values = {own.value for own in find_values(_whole(cell)) if own.value.kind in kinds}
    why = f"What was found is not {'money' if column.type == 'money' else f'a {column.type}'}."
    unsure = replace(cell, status="unsure", why=(why,), confidence=None)
    if len(values) == 1 and not cell.formula:
        return with_value(replace(unsure, text=show(only := values.pop())), only)
    return _as_text(unsure, COULD_NOT_TELL)


def named_choices(column: GridColumn, cell: Cell, glossary: Glossary) -> list[str]:
    """Those that a value meets, as it would a standard. Of `choice`, none unless just one does."""
    sure = replace(cell, status="found")
    named = [own for own in column.choices if own.casefold() == cell.text.casefold()]
    plain = (own for own in column.choices if not _DENIAL.match(own))
    named = named or [own for own in plain if standard_of(own, glossary).holds_for(sure)]
    is_one = column.type == "choices" or len(named) == 1
    return named if is_one and cell.text != COULD_NOT_TELL else []


def as_choice(cell: Cell, choices: list[str]) -> Cell:
    text = "; ".join(choices)
    why = (f"It says “{cell.text}”.",) * (cell.text.casefold() != text.casefold())
    return replace(_as_text(cell, text), why=(*why, *cell.why))


def _verbatim(cell: Cell, document: DocumentIndex) -> Cell:
    """The clause around whatever was found, word for word."""
    if not cell.citation or cell.text == COULD_NOT_TELL:
        return cell
    home, quoted = passage_cited(cell.citation, document.passages), _whole(cell)
    positions = (at for at, own in enumerate(document.passages) if own is home)
    around = (clause for at in positions for clause in structure_of(document).clauses(at))
    if clause := next((own for own in around if quoted in " ".join(own.text.split())), None):
        wider = clause_cell(document, clause)
        if quoted in _whole(wider):
            cell = replace(cell, citation=wider.citation, continued=wider.continued)
    others = tuple(_as_text(own, _whole(own)) for own in cell.candidates)
    return replace(_as_text(cell, _whole(cell)), candidates=others)


def _gist(asked: str) -> tuple[str, str]:
    """The question or phrase that instructions open with, and the rest of them."""
    parts = list(sentences(asked)) or [asked]
    first = next((own for own in parts if own.endswith("?")), parts[0])
    rest = " ".join(own for own in parts if own is not first)
    if order := _ORDER.match(first):
        first = re.sub(r"^(?:all )?(?:the |any |each )?", "", first[order.end() :], flags=re.I)
    if whether := _WHETHER.fullmatch(first.rstrip(".")):
        first = f"{(whether[2] or 'does').capitalize()} {whether[1]} {whether[3]}?"
    return first.rstrip(".") or asked, rest


def _whole(cell: Cell) -> str:
    return " ".join(own.quote for own in (cell.citation, *cell.continued) if own) or cell.text


def _as_text(cell: Cell, text: str) -> Cell:
    cell = replace(cell, value=None, unit=None, per=None, qualifier=None, range=None)
    return replace(cell, text=text, answer=None, formula=None)
