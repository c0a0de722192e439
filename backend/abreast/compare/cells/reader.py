"""Reading a cell from a document's tables, sentences and clauses."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import inf

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.clauses import clause_candidates
from abreast.compare.cells.formulas import with_formula
from abreast.compare.cells.inquiry import KEYWORD_PASSAGES, Inquiry
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.paraphrases import Paraphrases, Statement
from abreast.compare.cells.prose import Option, ProseReader
from abreast.compare.cells.rows import row_statements
from abreast.compare.cells.verdict import (
    FOUND,
    UNSURE,
    Verdict,
    contenders,
    decide,
    is_foregone,
    joined_by_quote,
)
from abreast.compare.cells.wanted import Wanted
from abreast.errors import UnavailableError
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.models.fallbacks import fall_back
from abreast.models.loading import Models
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.search import RELEVANT, Search
from abreast.values.value import Kind

EXACT_ROW = 7.0
REMARK = 1.5
SETTLED = 9.0
"""No sentence can outweigh a row with these points."""
SENTENCES_READ = 5
"""The reader model is the costly part, so it sees only the sentences with the best wording."""
PASSAGES_PARAPHRASED = 3
FEW_PASSAGES = 60
"""With more, something always resembles the aspect, so the retriever must find it relevant."""
PAGES_NAMED = 5


class CellReader:
    """A model runs only where it could change the cell."""

    def __init__(self, models: Models, glossary: Glossary) -> None:
        self._reader = models.reader
        self._paraphrases = Paraphrases(models.embedder, models.entailment)
        self._glossary = glossary
        self._names = NameFinder(glossary)

    def read(
        self, aspect: Aspect, document: DocumentIndex, search: Search | None = None
    ) -> Verdict:
        """Without a search, by labels and wording alone."""
        key = self, aspect, search.key if search else None
        return document.memo.get(key, lambda: self._read(self._inquiry(aspect, document, search)))

    def is_prominent(self, aspect: Aspect, document: DocumentIndex) -> bool:
        """Whether the document plainly sets out to state it. Uses no model, so it is quick."""
        inquiry = self._inquiry(aspect, document, None)
        is_short = not inquiry.source.is_long
        if _best(inquiry.rows()) >= (FOUND + 1 if is_short else SETTLED - 0.5):
            return True
        relevance = dict.fromkeys(inquiry.worded(KEYWORD_PASSAGES // 4), 0.0)
        if aspect.kinds == (Kind.CLAUSE,):
            clauses = clause_candidates(inquiry.wanted, inquiry.source, relevance)
            return is_short and _best(clauses) > FOUND + 1
        options = inquiry.prose.options(relevance)
        return _best(option.candidate for option in options) >= FOUND + 1.7 * (not is_short)

    def _inquiry(self, aspect: Aspect, document: DocumentIndex, search: Search | None) -> Inquiry:
        return Inquiry(Wanted(aspect, self._glossary), document, self._names, search)

    def _read(self, inquiry: Inquiry) -> Verdict:
        aspect, document = inquiry.wanted.aspect, inquiry.document
        is_clause = aspect.kinds == (Kind.CLAUSE,)
        candidates = inquiry.rows()
        is_settled = not is_clause and _best(candidates) >= SETTLED
        worded = [] if is_settled else inquiry.worded()
        if not (is_clause or is_settled):
            candidates += self._said(inquiry, worded, candidates)
            if _best(candidates) < FOUND and not inquiry.wanted.has_own_wording:
                candidates += self._in_other_words(inquiry)
        candidates = list(map(with_formula, candidates))
        if aspect.several:
            candidates = joined_by_quote(candidates)
        if is_clause or (not aspect.kinds and _best(candidates) < FOUND):
            candidates += _clauses(inquiry, worded or inquiry.worded(), candidates)
            is_clause = True
        searched = [] if is_settled else [*inquiry.shortlisted(), *worded]
        pages = dict.fromkeys(document.passages[n].page for n in searched or inquiry.source.opening)
        return decide(document.id, candidates, sorted(list(pages)[:PAGES_NAMED]), is_clause)

    def _said(
        self, inquiry: Inquiry, worded: Sequence[int], rows: Sequence[Candidate]
    ) -> list[Candidate]:
        """The reranker only adds passages of its shortlist to those with the right words. It need
        not choose among passages that have nothing to offer."""
        prose = inquiry.prose
        options = prose.options(set(worded))
        bar = contenders([*rows, *(option.candidate for option in options if option.span)])
        others = [o for at in inquiry.shortlisted() if at not in worded for o in prose.offered(at)]
        is_named = bool(inquiry.wanted.aspect.kinds) and _is_named_twice(options)
        rivals = (option for option in others if option.span or not is_named)
        if any(option.hope >= bar or option.candidate.points >= UNSURE for option in rivals):
            options = prose.options({*worded, *inquiry.hits()})
        options = [option for option in options if option.span or not is_named]
        said = self._from_prose(options, prose, rows)
        return said if inquiry.source.is_long else _behind_exact_row(said, _best(rows))

    def _in_other_words(self, inquiry: Inquiry) -> list[Candidate]:
        wanted, source = inquiry.wanted, inquiry.source

        @cache
        def statements(at: int) -> list[Statement]:
            return [*row_statements(wanted, source, self._names, at), *inquiry.prose.statements(at)]

        if not any(map(statements, inquiry.shortlisted())):
            return []
        best = list(inquiry.hits().items())[:PASSAGES_PARAPHRASED]
        is_small = len(source.passages) <= FEW_PASSAGES
        near = [at for at, score in best if score >= RELEVANT or is_small]
        try:
            return self._paraphrases.confirmed(wanted, [s for at in near for s in statements(at)])
        except UnavailableError as error:
            fall_back("A model failed, so values stated in other words may be missing.", error)
            return []

    def _from_prose(
        self, options: Sequence[Option], prose: ProseReader, rows: Sequence[Candidate]
    ) -> list[Candidate]:
        """The model reads only the sentences that could change the verdict."""
        options = sorted(options, key=lambda option: -option.hope)
        worded = [option.candidate for option in options if option.span]
        bar = contenders([*rows, *worded])
        live = [option for option in options if option.hope >= bar]
        answers = {row.answer for row in rows if row.points >= bar}
        answers.update(option.candidate.answer for option in live)
        if len(answers) == 1 and _best([*rows, *worded]) >= FOUND:
            return worded
        read = list(dict.fromkeys(option.sentence for option in live))[:SENTENCES_READ]
        return worded + prose.judged([o for o in live if o.sentence in read], self._reader)


def _clauses(inquiry: Inquiry, worded: Sequence[int], rows: Sequence[Candidate]) -> list[Candidate]:
    """The reranker is spared where no score of its could change which clause wins."""

    def candidates(relevance: Mapping[int, float]) -> list[Candidate]:
        return list(clause_candidates(inquiry.wanted, inquiry.source, relevance))

    if inquiry.search:
        at_least = candidates(dict.fromkeys(worded, -inf))
        at_most = candidates(dict.fromkeys([*worded, *inquiry.shortlisted()], inf))
        if is_foregone([*rows, *at_least], [*rows, *at_most]):
            return at_least
    hits = inquiry.hits()
    floor = min([0, *hits.values()])
    return candidates(hits | {at: floor for at in worded if at not in hits})


def _is_named_twice(options: Iterable[Option]) -> bool:
    """Wording alone gives one answer, on two pages. The model's guesses at words of no type, which
    are for a name that code does not recognise, are then not worth making."""
    sure = [o.candidate for o in options if o.span and o.candidate.points >= FOUND]
    return len({c.answer for c in sure}) == 1 and len({c.passage.page for c in sure}) > 1


def _behind_exact_row(said: list[Candidate], row_points: float) -> list[Candidate]:
    """In a short document a row with the very label is the statement, and a sentence a remark."""
    lead = _best(said) - row_points + REMARK
    return [c.plus(-lead) for c in said] if row_points >= EXACT_ROW and lead > 0 else said


def _best(candidates: Iterable[Candidate]) -> float:
    return max((candidate.points for candidate in candidates), default=0)
