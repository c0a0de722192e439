"""The sentences that a section may quote: finding them, ranking them and writing them out."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, islice

from abreast.documents.facts.clauses import Clause, cite
from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.answers.series import by_issuer
from abreast.engine.compare.sections import is_boilerplate, is_long
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import direction_in
from abreast.engine.operations.evidence import CAUSE
from abreast.engine.reading.candidates import structure_of
from abreast.engine.search.query import text_query
from abreast.engine.search.retriever import Retriever
from abreast.engine.search.rewording import widened
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import quoted
from abreast.errors import UnavailableError
from abreast.features.reports.report import SectionPlan
from abreast.platform.models.loading import Models
from abreast.platform.work import fall_back
from abreast.text.numbers import YEAR, has_amount, years_in
from abreast.text.words import terms, word_runs

SHORTEST = 7
LONGEST = 110
"""In words."""
RETOLD = 3
"""The years before its own that a report goes through again."""
RUN = 8
"""So many words in a row do not recur by chance."""
LONGEST_HEADING = 8
"""In words. A longer one is not given with its quotation."""
SAME = 0.6
"""Two sentences with this share of their terms in common say one thing, maybe of other years."""

PASSAGES = 10
EXCERPTS = 48
"""Of one document, for one search."""
MOST_REASONS = 4
STEP = 0.07
"""In cosines: what a figure, a cause or a later year adds to a sentence. Two sentences on one
subject lie about this far apart, so it settles their order and brings in no other subject."""
RELATED = 0.25
"""The cosine under which a sentence is about something else."""

_DANGLING = re.compile(
    r"(?:This (?![A-Z]|agreement|plan|policy|lease|contract)"
    r"|Th(?:at|ose|ey|eir|ere(?:fore|after))\b"
    r"|(?:It|Its|He|She|His|Her|Both|However|But|And|Or|Yet|Thus|Accordingly|Consequently|Instead"
    r"|Similarly|Likewise|Otherwise|Nevertheless|Nonetheless|Specifically|Conversely|Includes?"
    r"|Represents?|Reflects?|Consists?|Excludes?|Relates?|Amounts?|Primarily|Partially|Others?)\b"
    r"|As a result,|For (?:example|instance)|In (?:particular|turn|doing so|th(?:is|at) )|As such"
    rf"|Since then|Of th(?:is|at|e total)|(?:(?:For|In) (?:fiscal )?{YEAR}, t|T)he "
    r"(?:\w+ )?(?:increase|decrease|decline|change|growth|gain|loss"
    rf"|charge|improvement|amount|remainder|rest|latter|former)s?(?: in (?:fiscal )?{YEAR})? "
    r"(?:was|were|is|are|reflect|result|primarily|also|include)"
    r"|(?:\S+ ){0,5}(?:[Tt]hese|[Ss]uch(?! as)|foregoing|aforementioned)\b)"
)
_SUBHEADING = re.compile(r"(?:fiscal |years? |\d{4}\b)[^$%]*[^.]$", re.I)
_STRAY_SPACE = re.compile(r" (?=[,.;)](?: |$)|%)|(?<=[$(]) (?=\d)")
_RUN_IN = re.compile(rf"^(?:Fiscal|Years? ended)[^.$%]* compared [^.$%]*?{YEAR} (?=[A-Z][a-z])")
"""A subheading that was read as the start of its paragraph."""
_WARNS = re.compile(r"\b(?:could|may|might|would)\b.*\b(?:advers|harm|negativ|unable|fail)")
_BULLET = re.compile(r"^[•●▪◦*·–—\uf000-\uf8ff-]\s*")
_NOT_PROSE = re.compile(
    r"\b(?:above|below)[.)]|_{3}|\.{4}|/s/|[☐☒|]|https?:|www\.|\$ \d.*\$ \d.*\$ \d"
    r"|forward-looking|as follows|WITNESS WHEREOF|WHEREAS|\b[A-Z]\.$|^(?:See|Refer)\b"
    r"|\b(?:following (?:table|chart|graph)|by reference)"
    r"|(?:additional|further|more) (?:information|details?|discussion)|\b(?:Item|Note) \d"
)


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A sentence, with the next one if that leans on it."""

    document: DocumentIndex
    clause: Clause

    @cached_property
    def text(self) -> str:
        return _RUN_IN.sub("", _BULLET.sub("", tidied(self.clause.text)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @property
    def heading(self) -> str:
        return re.sub(r"^\w{1,3}\) ", "", topic(self.headings))

    @property
    def headings(self) -> str:
        """With those above it."""
        return self.clause.passage.heading

    @property
    def citations(self) -> list[Citation]:
        return cite(self.document.id, self.document.passages, self.clause.places)

    @property
    def warns(self) -> bool:
        """It tells what could go wrong, not what is so."""
        return "risk" in self.headings.lower() or bool(_WARNS.search(self.text))

    @property
    def specificity(self) -> int:
        """How many of these it gives: a figure, a cause."""
        return has_amount(self.text) + bool(CAUSE.search(self.text))


class QuotedText:
    """What has been quoted. The same words with other figures count as said."""

    def __init__(self, paragraphs: Iterable[Paragraph] = ()) -> None:
        self._terms: list[set[str]] = []
        self._runs: set[tuple[str, ...]] = set()
        for paragraph in paragraphs:
            for citation in () if paragraph.markdown.startswith("|") else paragraph.citations:
                self.add(citation.quote)

    def fresh(self, excerpts: Iterable[Excerpt]) -> Iterator[Excerpt]:
        """Each counts as said once it is taken."""
        for own in excerpts:
            if own.text not in self:
                self.add(own.text)
                yield own

    def add(self, quote: str) -> None:
        self._terms.append(set(filter(str.isalpha, terms(quote))))
        self._runs |= word_runs(quote, RUN)

    def __contains__(self, quote: str) -> bool:
        own, runs = set(filter(str.isalpha, terms(quote))), word_runs(quote, RUN)
        is_reworded = any(len(own & old) > SAME * len(own | old) for old in self._terms)
        return is_reworded or len(runs & self._runs) > len(runs) / 4


def tidied(text: str) -> str:
    """Without typed underlining, or the spaces around tagged figures: "$ 19.8 billion ,"."""
    return _STRAY_SPACE.sub("", " ".join(re.sub("-{4,}", "", text).split()))


def excerpts_in(document: DocumentIndex, position: int, glossary: Glossary) -> list[Excerpt]:
    """Those that start in one passage. A long report also retells earlier years: not those."""
    structure, passage = structure_of(document), document.passages[position]
    if is_long(document) and (
        passage.page == 1 or _is_stock_section(topic(passage.heading), glossary)
    ):
        return []
    year = structure.year if is_long(document) else None
    return [
        own
        for clause in structure.clauses(position)
        for own in _excerpts(document, clause)
        if own.clause.places[0].position == position and _is_prose(own.text)
        if not (year and year - RETOLD <= (_year_of(own) or year) < year)
    ]


def quotations(excerpts: Sequence[Excerpt], citer: Citer, lead: str = "") -> list[Paragraph]:
    """A paragraph for each heading of each document, the best first, in reading order within."""

    def source(own: Excerpt) -> tuple[str, str]:
        return own.document.id, own.heading

    sources = [source(own) for own in excerpts]
    ordered = sorted(excerpts, key=lambda own: (sources.index(source(own)), own.clause.places))
    paragraphs: list[Paragraph] = []
    for (id, heading), group in groupby(ordered, source):
        under = f", {escape(heading)}" if 0 < len(heading.split()) <= LONGEST_HEADING else ""
        said = (f"{quoted(own.text)}{''.join(map(citer.mark, own.citations))}." for own in group)
        paragraphs.append(
            citer.paragraph(lead * (not paragraphs), f"*{citer.name(id)}{under}:*", *said)
        )
    return paragraphs


@dataclass(frozen=True)
class Quotes:
    reasons: Sequence[Excerpt] = ()
    """Why each figure changed."""
    others: Sequence[Excerpt] = ()
    """The best for each search in turn."""
    leads: Sequence[Excerpt] = ()
    """The best for each search beyond the first."""

    @property
    def all(self) -> list[Excerpt]:
        return list(dict.fromkeys([*self.reasons, *self.others]))


class Ranker:
    def __init__(self, retriever: Retriever, models: Models, glossary: Glossary) -> None:
        self._retriever = retriever
        self._models = models
        self._glossary = glossary

    def quotes(
        self,
        plan: SectionPlan,
        measures: Sequence[str],
        documents: Sequence[DocumentIndex],
        is_financial: bool,
    ) -> Quotes:
        """A survey takes all that is related. An answer takes only what comes near its best."""
        measures = list(dict.fromkeys(measures))[:MOST_REASONS]
        whys = [f"{plan.segment} {name} changed primarily due to".strip() for name in measures]
        queries, is_under = [*whys, *(plan.queries or (plan.title,))], self._heading_test(plan)
        found = [own for d in documents for own in self._candidates(queries, is_under, d)]
        found = self._on_the_question(plan, measures, found) if plan.question else found
        under = {own for own in found if is_under(own.headings)}
        latest = {reports[-1] for _, reports in by_issuer(documents)} if is_financial else set()
        is_on_risks = "risk" in terms(" ".join(queries))
        is_on_figures = bool(measures or plan.question)

        def bonus(own: Excerpt, asked: set[str]) -> float:
            steps = own.specificity * is_on_figures + (own.document in latest) + 2 * (own in under)
            steps -= 2 * (own.warns != is_on_risks and (is_on_risks or is_long(own.document)))
            return STEP * (steps + 4 * len(asked & own.terms) / (len(asked) or 1))

        rankings, nearest = [], []
        texts = [f"{own.heading}: {own.text}" for own in found]
        for query, cosines in zip(queries, self.cosines(queries, texts), strict=True):
            scores = {
                own: cosine + bonus(own, set(terms(query)))
                for own, cosine in zip(found, cosines, strict=True)
                if cosine >= RELATED or own in under
            }
            rankings.append(sorted(scores, key=scores.__getitem__, reverse=True))
            near = _near_the_best(rankings[-1], scores, is_financial) | under
            nearest.append([own for own in rankings[-1] if own in near])
        reasons = [
            own
            for name, ranking in zip(measures, rankings, strict=False)
            for own in islice(self._reasons(name, measures, ranking, latest), 1)
        ]
        kept = nearest[len(whys) :] if plan.question else rankings[::-1]
        others = (own[n] for n in range(max(map(len, kept))) for own in kept if n < len(own))
        leads = [own[0] for own in nearest[len(whys) + 1 :] if own]
        return Quotes(reasons, list(dict.fromkeys(others)), leads)

    def cosines(self, queries: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
        """For each query, one for each text. If the embedder fails, shared terms stand in."""
        embedder = self._models.embedder
        try:
            vectors = embedder.embed(list(texts)) if texts else None
            asked = map(embedder.embed_query, queries)
            return [[] if vectors is None else (vectors @ own).tolist() for own in asked]
        except UnavailableError as error:
            fall_back("The embedder failed, so sentences were chosen by their words alone.", error)
            wanted = [set(terms(query)) for query in queries]
            return [[len(w & set(terms(t))) / (len(w) or 1) for t in texts] for w in wanted]

    def _words(self, text: str) -> set[str]:
        ignored = ("document_nouns", "asking_words", "broad_words", "party_roles", "segment_nouns")
        return set(terms(text)).difference(*map(self._glossary.terms_of, ignored))

    def _heading_test(self, plan: SectionPlan) -> Callable[[str], bool]:
        """Whether a passage's heading, or one above that, is on the very subject of a section."""
        title = terms(plan.segment or plan.title)
        words = self._words(_search(plan)) if plan.question and not plan.segment else set()

        @cache
        def is_under(heading: str) -> bool:
            parts = (terms(re.sub(r"\(.*\)", "", topic(own))) for own in heading.split(SEPARATOR))
            return any(own == title or (words and words.issubset(own)) for own in parts if own)

        return is_under

    def _on_the_question(
        self, plan: SectionPlan, measures: Sequence[str], found: Sequence[Excerpt]
    ) -> list[Excerpt]:
        """Those with one of its words, or another for it. A stock clause must be asked for."""
        glossary, asked = self._glossary, _search(plan)
        if plan.segment:
            lead = self._words(plan.segment).intersection(terms(plan.segment)[:2])
            return [own for own in found if own.terms.union(terms(own.heading)) >= lead]
        others = [name for own in glossary.topics_in(plan.question) for name in own.names]
        others += [label for name in (*plan.aspects, *measures) for label in self._labels(name)]
        others += [name for _, printed in glossary.everyday_in(asked) for name in printed]
        words = self._words(asked)
        phrases = [{own} for own in words] + [own for own in map(self._words, others) if own]

        def bears(own: Excerpt) -> bool:
            if is_boilerplate(own.heading, glossary) and not is_long(own.document):
                return not words.isdisjoint(terms(own.heading))
            said = own.terms.union(terms(own.headings))
            return any(phrase <= said for phrase in phrases)

        return list(filter(bears, found))

    def _reasons(
        self,
        name: str,
        measures: Sequence[str],
        ranking: Sequence[Excerpt],
        latest: Collection[DocumentIndex],
    ) -> Iterator[Excerpt]:
        """They name the figure and which way it went, and then a cause."""

        def naming(measure: str, subject: str) -> int:
            """The length of the label, so that "cost of revenue" wins over "revenue"."""
            labels = (" ".join(terms(own)) for own in self._labels(measure))
            said = f" {' '.join(terms(subject))} "
            return max((len(own) for own in labels if f" {own} " in said), default=0)

        for own in ranking:
            cause = CAUSE.search(own.text)
            subject = own.text[: cause.start()] if cause and not own.warns else ""
            if direction_in(subject) and (own.document in latest or not latest):
                rivals = [*measures, *(a.title for a in self._glossary.aspects_in(subject))]
                if 0 < naming(name, subject) == max(naming(one, subject) for one in rivals):
                    yield own

    def _labels(self, name: str) -> list[str]:
        """A margin is also spoken of by what it measures: "operating income rate"."""
        kind = name.removesuffix(" margin")
        others = [f"{kind} profit", f"{kind} income"] if kind != name else []
        return [name, *self._glossary.aspect(name).labels, *others]

    def _candidates(
        self, queries: Sequence[str], is_under: Callable[[str], bool], document: DocumentIndex
    ) -> list[Excerpt]:
        passages, chosen = document.passages, dict[object, Excerpt]()
        under = [at for at, own in enumerate(passages) if is_under(own.heading)]
        for text in queries:
            query = text_query(widened(text, document, self._glossary), self._glossary)
            # Statements have the figures, but the commentary has the reasons.
            query = replace(query, rows=(), sections=())
            hits = self._retriever.shortlisted(query, document, 3 * PASSAGES)
            prose = [hit.position for hit in hits if not hit.passage.table]
            most = 2 * PASSAGES // min(len(queries), 2)
            positions = dict.fromkeys([*under[:: len(under) // (2 * PASSAGES) + 1], *prose[:most]])
            found = [own for at in positions for own in excerpts_in(document, at, self._glossary)]
            asked = set(terms(query.text))
            rough_scores = {
                own: len(asked & own.terms) + own.specificity / 2 + 2 * is_under(own.headings)
                for own in found
            }
            best = sorted(found, key=rough_scores.__getitem__, reverse=True)
            chosen |= {own.clause.places: own for own in best[: EXCERPTS // min(len(queries), 3)]}
        return list(chosen.values())


def _year_of(excerpt: Excerpt) -> int | None:
    """Its own, or that of its paragraph, or of the nearest subheading or heading with one."""
    position, start, _ = excerpt.clause.places[0]
    passages = excerpt.document.passages
    heading = passages[position].heading
    before = [
        own.text for own in passages[max(position - 3, 0) : position] if own.heading == heading
    ]
    *lines, paragraph = "\n".join([*before, passages[position].text[:start]]).split("\n")
    titles = [own for own in lines[::-1] if len(own.split()) < 16 and _SUBHEADING.match(own)]
    dated = (years_in(text) for text in (excerpt.text, paragraph, *titles, topic(heading)))
    return max(next(filter(None, dated), ()), default=None)


def _is_stock_section(heading: str, glossary: Glossary) -> bool:
    return is_boilerplate(heading, glossary) and "overview" not in heading.lower()


def _excerpts(document: DocumentIndex, clause: Clause) -> Iterator[Excerpt]:
    sentences = clause.sentences
    for at, sentence in enumerate(sentences):
        if not _DANGLING.match(sentence.text):
            length = len(sentence.text.split())
            following = "".join(own.text for own in sentences[at + 1 : at + 2])
            if _DANGLING.match(following) and length + len(following.split()) <= LONGEST:
                length += len(following.split())
            own = clause.starting_at(sentence.offset)
            if own.text.startswith(sentence.text):  # Else it is an exception, told with its rule.
                yield Excerpt(document, own.opening(length))


def _is_prose(text: str) -> bool:
    tokens = text.split()
    if not SHORTEST <= len(tokens) <= LONGEST or _NOT_PROSE.search(text) or text[0].islower():
        return False
    figures = sum(not any(map(str.isalpha, token)) for token in tokens)
    capitals = sum(token[0].isupper() for token in tokens)
    is_whole = text.rstrip("\"”’')").endswith((".", "!", "。"))
    is_worded = text.isupper() or capitals < 0.65 * len(tokens)
    return is_whole and is_worded and figures < 0.4 * len(tokens)


def _search(plan: SectionPlan) -> str:
    return plan.queries[0] if plan.queries else plan.title


def _near_the_best(
    ranking: Sequence[Excerpt], scores: Mapping[Excerpt, float], is_financial: bool
) -> set[Excerpt]:
    """The best of all of a company's reports, but of each of other documents."""
    best: dict[object, float] = {}
    return {
        own
        for own in ranking
        if best.setdefault(is_financial or own.document, scores[own]) - scores[own] <= STEP
    }
