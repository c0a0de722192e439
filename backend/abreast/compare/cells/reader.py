"""Reading a cell from a document's tables, sentences and clauses."""

from collections.abc import Sequence

import numpy as np

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.clauses import clause_candidates
from abreast.compare.cells.formulas import with_formula
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.paraphrases import Paraphrases, Statement
from abreast.compare.cells.prose import Option, ProseReader
from abreast.compare.cells.rows import row_candidates, row_statements
from abreast.compare.cells.source import source_of
from abreast.compare.cells.verdict import FOUND, contenders, decide, joined_by_quote
from abreast.compare.cells.wanted import Wanted
from abreast.compare.comparison import Cell
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.models.loading import Models
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import aspect_query
from abreast.retrieval.retriever import Hit
from abreast.retrieval.shortlist import keyword_scores
from abreast.values.value import Kind

KEYWORD_PASSAGES = 30
"""Looking at wording is cheap, so it goes beyond the retriever's few."""
EXACT_ROW = 7.0
REMARK = 1.5
SETTLED = 9.0
"""No sentence can outweigh a row with these points."""
SENTENCES_READ = 5
"""The reader model is the costly part, so it sees only the sentences with the best wording."""
PASSAGES_PARAPHRASED = 3
RELEVANT = 0.0
FEW_PASSAGES = 60
"""With more, something always resembles the aspect, so the retriever must find it relevant."""
PAGES_NAMED = 5


class CellReader:
    def __init__(self, models: Models, glossary: Glossary) -> None:
        self._reader = models.reader
        self._paraphrases = Paraphrases(models.embedder, models.entailment)
        self._glossary = glossary
        self._names = NameFinder(glossary)

    def read(self, aspect: Aspect, document: DocumentIndex, hits: Sequence[Hit]) -> Cell:
        wanted, source = Wanted(aspect, self._glossary), source_of(document)
        relevance = {hit.position: hit.score for hit in hits}
        floor = min([0, *relevance.values()])
        relevance |= {at: floor for at in _worded(wanted, document) if at not in relevance}
        candidates = row_candidates(wanted, source, self._names)
        is_clause = aspect.kinds == (Kind.CLAUSE,)
        if not is_clause and _best(candidates) < SETTLED:
            prose = ProseReader(wanted, source, self._names)
            said = self._from_prose(prose.options(relevance), prose, candidates)
            candidates += said if source.is_long else _behind_exact_row(said, _best(candidates))
            if _best(candidates) < FOUND and not any(cue.has_slot for cue in wanted.cues):
                candidates += self._in_other_words(wanted, prose, hits)
        candidates = list(map(with_formula, candidates))
        if aspect.several:
            candidates = joined_by_quote(candidates)
        if is_clause or (not aspect.kinds and _best(candidates) < FOUND):
            candidates += clause_candidates(wanted, source, relevance)
            is_clause = True
        pages = dict.fromkeys(document.passages[at].page for at in relevance or source.opening)
        return decide(document.id, candidates, sorted(list(pages)[:PAGES_NAMED]), is_clause)

    def is_prominent(self, aspect: Aspect, document: DocumentIndex) -> bool:
        """Whether the document plainly sets out to state it. Uses no model, so it is quick."""
        wanted, source = Wanted(aspect, self._glossary), source_of(document)
        is_short = not source.is_long
        rows = row_candidates(wanted, source, self._names)
        if _best(rows) >= (FOUND + 1 if is_short else SETTLED - 0.5):
            return True
        relevance = dict.fromkeys(_worded(wanted, document, KEYWORD_PASSAGES // 4), 0.0)
        if aspect.kinds == (Kind.CLAUSE,):
            clauses = clause_candidates(wanted, source, relevance)
            return is_short and _best(list(clauses)) > FOUND + 1
        options = ProseReader(wanted, source, self._names).options(relevance)
        return _best([option.candidate for option in options]) >= FOUND + 1.7 * (not is_short)

    def _in_other_words(
        self, wanted: Wanted, prose: ProseReader, hits: Sequence[Hit]
    ) -> list[Candidate]:
        statements: list[Statement] = []
        for hit in hits[:PASSAGES_PARAPHRASED]:
            source = source_of(hit.document)
            if hit.score >= RELEVANT or len(source.passages) <= FEW_PASSAGES:
                statements += row_statements(wanted, source, self._names, hit.position)
                statements += prose.statements(hit.position)
        return self._paraphrases.confirmed(wanted, statements)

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


def _worded(wanted: Wanted, document: DocumentIndex, most: int = KEYWORD_PASSAGES) -> list[int]:
    """The passages that have the aspect's words or may fit one of its cues, likeliest first."""
    scores = keyword_scores(aspect_query(wanted.aspect), document)
    best = [int(at) for at in np.argsort(-scores, kind="stable")[:most] if scores[at] > 0]
    cued = {at for cue in wanted.cues for at in document.keywords.containing_one_of_each(cue.needs)}
    more = sorted(cued.difference(best), key=lambda at: -scores[at])[:most]
    return [*best, *more, *(source_of(document).opening if wanted.aspect.opening else ())]


def _behind_exact_row(said: list[Candidate], row_points: float) -> list[Candidate]:
    """In a short document a row with the very label is the statement, and a sentence a remark."""
    lead = _best(said) - row_points + REMARK
    return [c.plus(-lead) for c in said] if row_points >= EXACT_ROW and lead > 0 else said


def _best(candidates: Sequence[Candidate]) -> float:
    return max((candidate.points for candidate in candidates), default=0)
