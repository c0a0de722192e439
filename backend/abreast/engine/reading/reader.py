"""Reading a cell: by wording first, and with the models only where that leaves it open."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from abreast.documents.facts.names import NameFinder
from abreast.documents.facts.parties import PartyFinder
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Passage
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.reading.amended import Keep, as_amended, as_last_written
from abreast.engine.reading.candidates import EARLIER_ASKED, Candidate, Pool
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell
from abreast.engine.reading.features import describe
from abreast.engine.reading.hallmarks import (
    by_default,
    by_hallmarks,
    parties_in,
    period_of,
    unconfirmed,
)
from abreast.engine.reading.matching import contains
from abreast.engine.reading.opinions import Opinions, chosen_from
from abreast.engine.reading.scoring import STAGES, SURELY_RIGHT, Judgement, load_scorer
from abreast.engine.reading.verdict import Verdict, decide
from abreast.engine.search.retriever import DocumentSearch
from abreast.errors import UnavailableError
from abreast.platform.models.loading import Models
from abreast.platform.work import fall_back
from abreast.text.words import terms

FIRST_TABLES = 4
NAMED = 0.9
PARTIES = "Parties"


class CellReader:
    def __init__(self, models: Models, glossary: Glossary) -> None:
        self._models = models
        self._glossary = glossary
        self._names = NameFinder(glossary.listed)

    @cached_property
    def _parties(self) -> PartyFinder:
        return PartyFinder(self._glossary.listed, self._names)

    def read(
        self, aspect: Aspect, document: DocumentIndex, search: DocumentSearch | None = None
    ) -> Verdict:
        """Without a search, by labels and wording alone."""
        if not document.passages:
            return Verdict(Cell(document.id, "not_stated", NOT_STATED))
        if not terms(aspect.text):
            why = "The aspect has no word to look for."
            return Verdict(Cell(document.id, "unsure", COULD_NOT_TELL, why=(why,)))
        key = self, aspect, search.key if search else None
        return document.memo.get(key, lambda: self._read(aspect, document, search))

    def is_prominent(self, aspect: Aspect, document: DocumentIndex) -> bool:
        """Whether the document plainly sets out to state it. Uses no model."""
        pool = self.pool(aspect, document, None)
        return bool(pool.named or pool.cued) and self.read(aspect, document).cell.status == "found"

    def pool(self, aspect: Aspect, document: DocumentIndex, search: DocumentSearch | None) -> Pool:
        return Pool(aspect, document, self._glossary, self._names, search)

    def judge(
        self,
        pool: Pool,
        keep: Callable[[Candidate], bool] = lambda _: True,
        is_enough: Callable[[Judgement], bool] = lambda _: False,
    ) -> Judgement:
        """Of the candidates that `keep` takes, as the document's amendments leave them."""
        if not (pool.structure.amendments or pool.structure.quoted_from):
            return self._by_stages(pool, keep, is_enough)

        # The agreement does not call its own value the original one.
        plain = " ".join(EARLIER_ASKED.sub("", pool.aspect.text).split())
        is_reworded = pool.asks_earlier and not pool.named and terms(plain)
        aspect = self._glossary.aspect(plain) if is_reworded else pool.aspect

        def of_part(is_in_part: Keep, positions: Sequence[int] | None) -> Judgement:
            part = self.pool(aspect, pool.document, pool.search)
            part.asks_earlier = pool.asks_earlier
            part.positions = list(positions or pool.positions)
            return self._by_stages(part, lambda own: is_in_part(own) and keep(own), is_enough)

        return (as_amended if pool.structure.amendments else as_last_written)(pool, of_part)

    def _by_stages(
        self, pool: Pool, keep: Keep, is_enough: Callable[[Judgement], bool]
    ) -> Judgement:
        """Stage by stage, until one settles it."""
        describe(pool, candidates := list(filter(keep, pool.candidates())))
        judgement = load_scorer("quick").judge(pool, candidates)
        try:
            for stage in STAGES[1:] if pool.search else ():
                if not (judgement.settles(pool.aspect) or is_enough(judgement)):
                    candidates = with_opinions(stage, self._models, pool, judgement)
                    judgement = load_scorer(stage).judge(pool, list(filter(keep, candidates)))
        except UnavailableError as error:
            fall_back("A model failed, so values stated in other words may be missing.", error)
        return judgement

    def in_statement(
        self, whole: Pool, keep: Callable[[Candidate], bool] = lambda _: True
    ) -> tuple[Pool, Judgement] | None:
        """Laying out pages is most of the cost in a long report. A line that stands under its own
        name in its usual statement needs no look at the other pages."""
        aspect, passages = whole.aspect, whole.document.passages
        if not (aspect.is_listed and aspect.sections and whole.structure.is_long):
            return None
        pool = self.pool(aspect, whole.document, None)

        def has_line(passage: Passage) -> bool:
            table, matcher = passage.table, pool.matcher
            if not table or not contains(
                terms(f"{passage.heading} {table.caption}"), matcher.sections
            ):
                return False
            return any(matcher.match(row.label).fit > NAMED for row in table.rows)

        named = (at for at in whole.positions if at in whole.named)
        pool.positions = [at for at in named if has_line(passages[at])][:FIRST_TABLES]
        if not pool.positions:
            return None
        judgement = self.judge(pool, keep)
        own = judgement.row
        is_plain = own.get("context.usual_section") and own.get("label.fit", 0) > NAMED
        return (pool, judgement) if is_plain and judgement.right >= SURELY_RIGHT else None

    def _read(
        self, aspect: Aspect, document: DocumentIndex, search: DocumentSearch | None
    ) -> Verdict:
        if aspect.period_of:
            clause = replace(self._glossary.aspect(aspect.period_of), period_of="")
            return period_of(self.pool(clause, document, None), self.read(clause, document, search))
        pool = self.pool(aspect, document, search)
        is_parties = aspect.title == PARTIES
        if is_parties and (verdict := parties_in(document, self._parties)):
            return verdict
        # Only the fitted reader follows amendments and replies.
        is_changed = pool.structure.amendments or pool.structure.quoted_from
        is_marked = bool(aspect.hallmarks) and not is_changed
        if is_marked and (verdict := by_hallmarks(pool)):
            return verdict
        verdict = decide(*(self.in_statement(pool) or (pool, self.judge(pool))))
        verdict = unconfirmed(pool, verdict) if is_parties or is_marked else verdict
        if aspect.otherwise and verdict.cell.status != "found":
            other = replace(self._glossary.aspect(aspect.otherwise), otherwise="", period_of="")
            return by_default(pool, verdict, self.read(other, document))
        return verdict


def with_opinions(stage: str, models: Models, pool: Pool, earlier: Judgement) -> list[Candidate]:
    """The candidates of a later stage, with the features that its models add."""
    if stage == "full":
        return Opinions(models, pool, earlier).candidates()
    return chosen_from(models, pool, earlier)
