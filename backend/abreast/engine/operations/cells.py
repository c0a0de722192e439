"""The cell for any aspect: read off the page, computed, or a yes or no."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

from abreast.documents.facts.clauses import Clause
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.formulas import NamedFormula
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import Calculation, calculations, periods_in
from abreast.engine.operations.compute import CannotComputeError, Computer
from abreast.engine.operations.evidence import EvidenceClause, evidence_for
from abreast.engine.operations.figures import Figures
from abreast.engine.operations.model_reader import ModelReader
from abreast.engine.operations.second_reading import is_settled, with_reading
from abreast.engine.operations.yes_no import YesNoReader, is_yes_no
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.senses import aspect_in
from abreast.engine.reading.verdict import Verdict
from abreast.engine.search.query import aspect_query
from abreast.engine.search.retriever import DocumentSearch, Retriever
from abreast.engine.search.rewording import widened, without_parties
from abreast.errors import UnavailableError
from abreast.platform.models.loading import Models
from abreast.platform.work import current_work, fall_back
from abreast.text.numbers import years_in
from abreast.text.words import terms

ROUNDING = 0.015
"""How far a printed ratio may lie from the computed one and still be the same figure."""

_PART_ASKED = re.compile(r"\b(?:quarter|Q[1-4]|H[12]|(?:first|second) half)\b", re.I)
_PART_PRINTED = re.compile(r"\b(?:months|weeks|first|second|third|fourth)\b", re.I)


class Cells:
    def __init__(
        self,
        reader: CellReader,
        retriever: Retriever,
        models: Models,
        glossary: Glossary,
        hits_per_document: int,
        model_reader: ModelReader | None = None,
    ) -> None:
        self._model_reader = model_reader
        self.reader = reader
        self._retriever = retriever
        self._models = models
        self._glossary = glossary
        self._limit = hits_per_document

    def search(self, aspect: Aspect, document: DocumentIndex) -> DocumentSearch:
        query = aspect_query(aspect)
        if not aspect.is_listed:
            text = widened(query.text, document, self._glossary)
            query = replace(query, text=text, terms=tuple(terms(text)))
        return DocumentSearch(self._retriever, query, document, self._limit)

    def evidence(self, question: str, document: DocumentIndex) -> list[EvidenceClause]:
        """Among the passages that the reader looks through for it."""
        unnamed = without_parties(question, document, self._glossary)
        search = self.search(self._aspect(unnamed, document), document)

        def found() -> list[tuple[Clause, str, float]]:
            best = evidence_for(search.query.text, search.ranked(), self._models)
            return [(own.clause, own.sentence, own.score) for own in best]

        kept = document.memo.get((EvidenceClause, search.key), found)
        return [EvidenceClause(document, *own) for own in kept]

    def read(
        self,
        aspect: Aspect,
        document: DocumentIndex,
        search: DocumentSearch,
        asks_yes_no: bool = False,
    ) -> Verdict:
        asks_yes_no = asks_yes_no or is_yes_no(aspect.text)
        local = self._local(aspect, document, search, asks_yes_no)
        if not (self._model_reader and self._model_reader.model) or is_settled(local.cell):
            return local
        deque(self.consulting([aspect], document, asks_yes_no), 0)
        if not (reading := self._model_reader.reading(aspect, document)):
            return local
        return with_reading(local, reading, self.reader.pool(aspect, document, search), asks_yes_no)

    def judged(self, question: str, document: DocumentIndex) -> Cell:
        """Also for a question that does not open with its verb: "pets allowed?"."""
        aspect = self._aspect(question, document)
        return self.read(aspect, document, self.search(aspect, document), asks_yes_no=True).cell

    def consulting(
        self, aspects: Sequence[Aspect], document: DocumentIndex, asks_yes_no: bool = False
    ) -> Iterator[str]:
        """Has the language model read together those that are in doubt, and tells each step."""
        if not (self._model_reader and self._model_reader.model and document.passages):
            return
        likeliest: dict[Aspect, Sequence[int]] = {}
        for aspect in aspects:
            search = self.search(aspect, document)
            local = self._local(aspect, document, search, asks_yes_no or is_yes_no(aspect.text))
            if not (is_settled(local.cell) or self._model_reader.reading(aspect, document)):
                likeliest[aspect] = self._likeliest(aspect, search, local, document)
        yield from self._model_reader.consult(document, likeliest)

    def _likeliest(
        self, aspect: Aspect, search: DocumentSearch, local: Verdict, document: DocumentIndex
    ) -> list[int]:
        """The local reader's own passages, then each way of searching in turn."""
        homes = [own for own in (local.passage, *local.homes) if own]
        firsts = [at for at, own in enumerate(document.passages) if any(own is h for h in homes)]
        pool = self.reader.pool(aspect, document, search)
        ways = ([hit.position for hit in search.ranked()], pool.positions, pool.structure.opening)
        return [*firsts, *(at for at in chain(*zip_longest(*ways)) if at is not None)]

    def _local(
        self, aspect: Aspect, document: DocumentIndex, search: DocumentSearch, asks_yes_no: bool
    ) -> Verdict:
        """With no language model."""
        current_work().cancellation.check()
        if not document.passages:
            return self.reader.read(aspect, document, search)
        work = self._judged if asks_yes_no else self._value
        key = self, aspect, search.key, asks_yes_no
        return document.memo.get(key, lambda: work(aspect, document, search))

    def _value(self, aspect: Aspect, document: DocumentIndex, search: DocumentSearch) -> Verdict:
        periods = periods_in(aspect.text)
        phrase = periods.rest
        is_known = (aspect.is_listed or self._glossary.knows(phrase)) and len(periods.years) < 2
        if not is_known and (ways := list(calculations(aspect.text))):
            return self._calculated(ways, aspect, document, search)
        if not periods.is_within_year and (named := self._glossary.formula(phrase)):
            return self._by_formula(named, aspect, document, search)
        return _in_its_year(aspect, self.reader.read(aspect, document, search))

    def _judged(self, question: Aspect, document: DocumentIndex, _: DocumentSearch) -> Verdict:
        def read(text: str) -> Cell:
            aspect = self._aspect(text.rstrip("?"), document)
            return self._value(aspect, document, self.search(aspect, document)).cell

        evidence = partial(self.evidence, document=document)
        yes_no = YesNoReader(self._models, self._glossary, document, read, evidence)
        try:
            return Verdict(yes_no.cell(question.text))
        except UnavailableError as error:
            fall_back("A model failed, so a yes or no could not be given.", error)
            return Verdict(Cell(document.id, "unsure", COULD_NOT_TELL))

    def figures(self, document: DocumentIndex, is_quick: bool = False) -> Figures:
        """`is_quick` reads by labels and wording alone."""
        return Figures(
            self.reader,
            document,
            partial(self._aspect, document=document),
            lambda aspect: None if is_quick else self.search(aspect, document),
        )

    def computer(self, document: DocumentIndex, is_quick: bool = False) -> Computer:
        return Computer(self.figures(document, is_quick), self._glossary)

    def _aspect(self, text: str, document: DocumentIndex) -> Aspect:
        return aspect_in(text, [document], self._glossary)

    def _by_formula(
        self, named: NamedFormula, aspect: Aspect, document: DocumentIndex, search: DocumentSearch
    ) -> Verdict:
        """The printed figure goes first, unless it is another one: a segment's, or a goal."""
        printed = self.reader.read(aspect, document)
        try:
            computed = self.computer(document).by_formula(named, aspect.year)
        except CannotComputeError:
            return _in_its_year(aspect, self.reader.read(aspect, document, search))
        own, other = printed.cell, computed
        if own.status == "found" and own.unit == other.unit and own.value is not None:
            gap = abs(float(str(own.value)) / (float(str(other.value)) or 1) - 1)
            is_labelled = terms(own.label or "") == terms(named.title) and own.unit != "%"
            if gap <= ROUNDING or is_labelled:
                return _in_its_year(aspect, printed)
        return Verdict(computed)

    def _calculated(
        self,
        ways: Sequence[Calculation],
        aspect: Aspect,
        document: DocumentIndex,
        search: DocumentSearch,
    ) -> Verdict:
        """ "Average selling price" and "rent increase" may be printed just so."""
        is_of_years = len(ways[0].periods.years) > 1
        said = terms(ways[0].periods.rest)
        is_printed = not is_of_years and len(said) > 1 and any(
            " ".join(said) in " ".join(terms(document.passages[at].text))
            for at in document.keywords.containing(said)[: self._limit]
        )  # fmt: skip
        own = self.reader.read(aspect, document) if is_printed else None
        if own and own.cell.status == "found" and set(terms(own.cell.label or "")) >= set(said):
            return own
        failure = ""
        for way in ways:
            try:
                return Verdict(self.computer(document).cell(way))
            except CannotComputeError as error:
                failure = failure or str(error)
        if not is_of_years:
            read = self.reader.read(aspect, document, search)
            # Asked for the change in a figure, the reader may settle for the figure.
            named = set(
                terms(f"{read.cell.label} {read.cell.citation and read.cell.citation.quote}")
            )
            operation = set(said) - set(terms(ways[0].subject))
            is_other = read.cell.period or ways[0].pairs or ways[0].periods.years
            is_share = ways[0].operator in ("share", "growth") and read.cell.unit == "%"
            if read.cell.status != "found" or is_share or operation <= named or not is_other:
                return read
        return Verdict(Cell(document.id, "unsure", COULD_NOT_TELL, why=(failure,)))


def _in_its_year(aspect: Aspect, verdict: Verdict) -> Verdict:
    """A figure of another year, or of the whole year for a quarter, is never given as the one."""
    cell = verdict.cell
    years = years_in(cell.period or "")
    if cell.status == "found" and years and _PART_ASKED.search(aspect.text):
        said = f"{cell.period} {cell.label} {cell.citation and cell.citation.quote}"
        if not (_PART_ASKED.search(said) or _PART_PRINTED.search(said)):
            return _nearest_only(cell, "that part of the year")
    if cell.status != "found" or not aspect.year or not years or aspect.year in years:
        return verdict
    return _nearest_only(cell, str(aspect.year))


def _nearest_only(cell: Cell, asked: str) -> Verdict:
    why = f"No figure for {asked} was found. The nearest is {cell.text}, for {cell.period}."
    return Verdict(
        Cell(cell.document_id, "unsure", COULD_NOT_TELL, citation=cell.citation, why=(why,))
    )
