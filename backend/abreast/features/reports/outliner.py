"""From a question to an outline: its sub-questions, or chapters on the broad subjects it names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TypeVar

from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.sections import is_boilerplate, is_long, sections
from abreast.engine.planning.scope.analyzer import LONGEST_QUESTION, Analyzer
from abreast.engine.planning.subjects import asking, names_nothing_but_terms, plain, points_back
from abreast.engine.reading.candidates import structure_of
from abreast.features.reports.quotes import excerpts_in
from abreast.features.reports.report import ChapterPlan, Outline, SectionPlan
from abreast.features.reports.research import Researcher
from abreast.platform.settings import Settings
from abreast.text.sentences import sentences
from abreast.text.words import listed, terms, words

T = TypeVar("T")

MOST_QUESTIONS = 8
MOST_ASPECTS = 7
"""For one sub-question."""
MOST_SEGMENTS = 5
MOST_SEARCHES = 4
ROWS = 4
"""In the table of a section that surveys."""
ANSWER_WORDS = 200
LONGEST_TITLE = 160
LONGEST_HEADING = 8
OPENING_WORDS = 50
SLIGHT = 1 / 6
"""A heading with less than this share of a section's words under it joins the one above, as
all do in short documents."""

_ASKS = r"(?:wh(?:at|ich|o[ms]?e?|en|ere|y)|how|is|are|was|were|do|does|did|can|will|has|have)\b"
_NEXT_CLAUSE = re.compile(
    rf"(?:[,;]? (?:and|but)|, or|;)(?: if so,?)? (?={_ASKS})"
    r"|^if so,? |, (?=wh(?:at|en|y)\b|how\b)",
    re.I,
)
_ONLY_ASKS = re.compile(r"(?:wh\w+|how)(?: (?:much|many|so|not|is|was|that|this))*", re.I)
_ALL_SEGMENTS = re.compile(
    r"\b(?:segments|divisions|(?:each|which|every|by) (?:\w+ )?(?:segment|division))\b", re.I
)


@dataclass(frozen=True)
class _Heading:
    title: str
    outer: str
    words: int
    """Of the sentences under it that can be quoted, in the document that has most."""
    opening: str


class Outliner:
    def __init__(
        self, researcher: Researcher, documents: Sequence[DocumentIndex], settings: Settings
    ) -> None:
        self._researcher = researcher
        self._glossary = researcher.glossary
        self._documents = sorted(documents, key=lambda own: -(structure_of(own).year or 0))
        self._settings = settings
        self._analyzer = Analyzer(self._glossary, settings)

    def outline(self, question: str) -> Outline:
        """It has no chapters if a broad question finds no headings with text under them."""
        said = " ".join(question.split())
        title = (
            said if len(said) <= LONGEST_TITLE else f"{said[:LONGEST_TITLE].rpartition(' ')[0]}…"
        )
        clauses = [own for own in clauses_of(said) if own.endswith("?") or self._subjects(own)]
        if not any(map(self._subjects, clauses := clauses[:MOST_QUESTIONS])):
            return Outline(title, _distinct(self._on_everything(title)))
        broad = {clause: self._broad_subjects(clause) for clause in clauses}
        subjects = [subject for own in broad.values() for subject in own]
        narrow = self._sub_questions([clause for clause in clauses if not broad[clause]])
        answers = [ChapterPlan("Findings", "findings", narrow)] if narrow else []
        surveys = self._survey(subjects) if subjects else []
        if not (answers or surveys):
            answers = [ChapterPlan("Findings", "findings", self._sub_questions(clauses))]
        return Outline(title, _distinct([*answers, *surveys]))

    def with_questions(self, outline: Outline, questions: Sequence[str]) -> Outline:
        """Those that a language model proposed, as a chapter of their own."""
        more = self._sub_questions([own for own in questions if self._subjects(own)])
        added = [ChapterPlan("Further questions", "background", more)] if more else []
        return replace(outline, chapters=_distinct([*outline.chapters, *added]))

    @property
    def headings(self) -> list[str]:
        return [own.title for own in self._headings]

    def _on_everything(self, question: str) -> list[ChapterPlan]:
        """A company's usual subjects. Else the chat's overview, and then the documents' parts."""
        if self._is_financial:
            return self._survey(self._glossary.listed("usual_subjects"))
        parts, comparer = self._survey(()), self._researcher.comparer
        if len(self._documents) > 1 and not comparer.compare(self._documents, ()).rows:
            return parts
        return [ChapterPlan("Findings", "findings", self._sub_questions([question])), *parts]

    def _subjects(self, clause: str) -> list[str]:
        """Without the words that ask for everything."""
        if names_nothing_but_terms(clause, glossary := self._glossary):
            return []
        ignored = glossary.terms_of("broad_words") | glossary.terms_of("asking_words")
        ignored |= glossary.terms_of("document_nouns") | {"a"}
        ignored |= {term for d in self._documents for term in terms(f"{d.name} {d.title}")}
        phrases = self._analyzer.analyze(clause, self._documents).phrases
        return [own for own in phrases if glossary.knows(own) or not ignored.issuperset(terms(own))]

    def _broad_subjects(self, clause: str) -> list[str]:
        """A list of subjects in long documents, or a group such as "risks" on its own."""
        subjects, glossary = self._subjects(clause), self._glossary
        if not (subjects and any(map(is_long, self._documents))) or self._segments(clause):
            return []
        if all((glossary.members(s) or self._opened(s)) and not self._implied(s) for s in subjects):
            return subjects
        is_listed = len(re.findall(r",| and ", clause)) >= len(subjects) - 1
        is_wide = len(subjects) >= self._settings.report_simple_chapters[1] and is_listed
        named = [own for own in subjects if glossary.knows(own) and not glossary.members(own)]
        return subjects if is_wide and 2 * len(named) < len(subjects) else []

    def _sub_questions(self, clauses: Sequence[str]) -> tuple[SectionPlan, ...]:
        """A later clause is about the segment of an earlier one. No figure is given twice."""
        plans: list[SectionPlan] = []
        segments: list[str] = []
        taken = set[str]()
        for clause in clauses:
            segments = self._segments(clause) or segments * points_back(clause)
            search = self._without_issuer(clause)
            for segment in segments:
                title = segment if len(segments) > 1 else clause
                plan = self._section(title, f"{segment}: {search}")
                plans.append(replace(plan, question=clause, segment=segment))
            if not segments:
                aspects = [name for name in self._aspects(clause) if name not in taken]
                taken.update(aspects := aspects[:MOST_ASPECTS])
                plan = self._section(clause, search, *self._searches(search, aspects))
                plans.append(replace(plan, question=clause, aspects=tuple(aspects)))
        guidance = "Answer the question that is its title, and say what decides it."
        return tuple(replace(own, guidance=guidance, target_words=ANSWER_WORDS) for own in plans)

    def _without_issuer(self, clause: str) -> str:
        """A company's name would only find the places where its reports are most formal."""
        covers = (p.text for d in self._documents for p in d.passages if p.page == 1)
        names = set(terms(" ".join(covers))) if self._is_financial else set()
        first, *rest = clause.split()
        kept = (own for own in rest if not (own[0].isupper() and names.issuperset(terms(own))))
        return " ".join((first, *kept))

    def _searches(self, clause: str, aspects: Sequence[str]) -> list[str]:
        """Beside the clause itself. In accounts, for the subjects that no figure stands for."""
        if not self._is_financial:
            return [*self._opened(clause).values(), *aspects[:MOST_SEARCHES]]
        others = [own for own in self._subjects(clause) if not self._aspects(own)]
        if not aspects:
            return [f"{own} increased or decreased, primarily due to" for own in others]
        return [own for own in others if self._glossary.knows(own) or self._is_a_heading(own)]

    def _is_a_heading(self, subject: str) -> bool:
        headings = {topic(own.heading) for own in self._documents[0].passages}
        return any(set(terms(subject)) <= set(terms(own)) for own in headings)

    def _aspects(self, clause: str) -> list[str]:
        """What it names, in the documents' words or the glossary's, and then what it implies."""
        glossary, subjects = self._glossary, self._subjects(clause)
        formulas = [own.title for own in glossary.formulas_in(clause)]
        members = [name for own in subjects for name in glossary.members(own)]
        if not self._is_financial:
            named = [own.title for own in map(glossary.aspect, subjects) if own.is_listed]
            others = [n for n in self._implied(clause) or members if not glossary.is_accounted(n)]
            return list(dict.fromkeys([*formulas, *named, *others]))
        if not subjects:
            return list(glossary.members(glossary.listed("usual_subjects")[0]))
        labels = self._researcher.segments(self._documents[0]).labels_in(
            self._without_issuer(clause)
        )
        named = [own.title for own in glossary.aspects_in(clause)]
        known = filter(glossary.is_accounted, [*formulas, *named, *self._implied(clause), *members])
        shared = Counter(t for a in glossary.aspects() for t in set(terms(a.title)))

        def is_vague(name: str) -> bool:
            """ "Cash" is a word of many figures, and seldom means the balance."""
            said = set(terms(name)).intersection(terms(clause))
            return name in named and len(terms(name)) > len(said) == 1 and shared[min(said)] > 3

        return sorted(dict.fromkeys([*labels, *known]), key=is_vague)

    def _implied(self, text: str) -> list[str]:
        """The narrower topic goes first: "investing in research"."""
        topics = [own.decided_by for own in self._glossary.topics_in(text)]
        return [name for own in sorted(topics, key=len) for name in own]

    def _opened(self, text: str) -> dict[str, str]:
        return {k: v for own in self._glossary.topics_in(text) for k, v in own.opens_into.items()}

    def _segments(self, clause: str) -> list[str]:
        segments = [self._researcher.segments(own) for own in self._documents]
        named = next(filter(None, (own.named_in(clause) for own in segments)), [])
        if not named and _ALL_SEGMENTS.search(clause):
            named = segments[0].with_results()
        return named[:MOST_SEGMENTS]

    @cached_property
    def _is_financial(self) -> bool:
        return self._researcher.are_financial(self._documents)

    def _survey(self, subjects: Sequence[str]) -> list[ChapterPlan]:
        """A chapter for each subject. For several or none, the documents' own parts fill up."""
        settings = self._settings
        subjects = subjects[: settings.report_complex_chapters[1]]
        is_full = not 0 < len(subjects) < settings.report_simple_chapters[1]
        count = max(len(subjects), settings.report_chapters[0] * is_full)
        shortest, (fewest, most) = settings.report_section_words[0], settings.report_sections
        each = min(max((settings.report_target_words // shortest - 2) // count, fewest), most)
        planned = {own: self._sections_on(own)[:most] for own in subjects}
        lacking = [own for own, plans in planned.items() if len(plans) < fewest]
        free = list(self._headings) if lacking or len(planned) < count or not subjects else []
        nearness = dict(zip(lacking, self._nearness(lacking), strict=True))
        for subject in lacking * each:  # In turns, so that each gets its best.
            if len(planned[subject]) < each and free:
                free.remove(best := max(free, key=nearness[subject].__getitem__))
                planned[subject].append(self._section(best.title, f"{subject}: {best.title}"))
        chapters = [
            ChapterPlan(subject[0].upper() + subject[1:], "", tuple(plans))
            for subject, plans in planned.items()
            if plans
        ]
        wanted = max(count, settings.report_chapters[1] * (not subjects) - 1)
        return [*chapters, *self._parts(free, each, wanted - len(chapters))]

    def _sections_on(self, subject: str) -> list[SectionPlan]:
        glossary = self._glossary
        names = self._implied(subject) or glossary.members(subject) or self._aspects(subject)
        tables = self._tables([n for n in names if glossary.is_accounted(n) == self._is_financial])
        opened = self._opened(subject) if self._is_financial else {}
        return [self._section(title, query) for title, query in opened.items()] or tables

    def _tables(self, names: Sequence[str]) -> list[SectionPlan]:
        """The figures of one statement stay together."""
        statements = [self._glossary.aspect(name).sections[:1] for name in names]
        statement = dict(zip(names, statements, strict=True))
        ordered = sorted(statement, key=lambda name: statements.index(statement[name]))
        groups = [list(own) for _, own in groupby(ordered, statement.get)]
        plans = []
        for group in groups if self._is_financial and len(names) > ROWS else [ordered]:
            for own in _chunks(group, ROWS):
                title = listed([own[0], *map(_in_title, own[1:])])
                plan = self._section(title, title)
                plans.append(replace(plan, aspects=tuple(own)))
        return plans

    def _parts(self, free: Sequence[_Heading], each: int, count: int) -> Iterator[ChapterPlan]:
        """The documents' first parts that have enough headings, or else runs of the longest."""

        def longest(headings: Sequence[_Heading], most: int) -> list[_Heading]:
            kept = sorted(headings, key=lambda own: -own.words)[:most]
            return [own for own in headings if own in kept]

        def chapter(title: str, headings: Sequence[_Heading]) -> ChapterPlan:
            plans = (self._section(own.title, own.title) for own in headings)
            return ChapterPlan(title, "", tuple(plans))

        sizes = Counter(own.outer for own in free if own.outer)
        parts = [name for name, size in sizes.items() if size >= each][: max(count, 0)]
        for part in parts:
            yield chapter(part, longest([own for own in free if own.outer == part], each))
        rest = longest(
            [own for own in free if own.outer not in parts], each * max(count - len(parts), 0)
        )
        for run in _chunks(rest, each):
            yield chapter(listed([own.title for own in run]), run)

    def _section(self, title: str, *queries: str) -> SectionPlan:
        guidance = f"Set out what the documents say on this, and how they differ: {title}."
        return SectionPlan(title, guidance, self._settings.report_section_words[0], queries)

    def _nearness(self, subjects: Sequence[str]) -> Iterator[dict[_Heading, float]]:
        """By meaning. A heading with too little under it counts for less."""
        headings, full = self._headings if subjects else [], self._settings.report_section_words[0]
        texts = [f"{own.title}. {own.opening}" for own in headings]
        for cosines in self._researcher.ranker.cosines(subjects, texts):
            pairs = zip(headings, cosines, strict=True)
            yield {own: cosine * min(own.words / full, 1) ** 0.25 for own, cosine in pairs}

    @cached_property
    def _headings(self) -> list[_Heading]:
        """In the order of the latest document, each wording once."""
        found: dict[tuple[str, ...], _Heading] = {}
        for document in self._documents:
            for section in sections(document, self._glossary):
                key = tuple(terms(section.topic))
                if not 0 < len(key) <= LONGEST_HEADING:
                    continue
                said = (excerpts_in(document, at, self._glossary) for at in section.positions)
                text = " ".join(own.text for some in said for own in some).split()
                outer = topic(
                    section.passage.heading.rpartition(SEPARATOR)[0].partition(SEPARATOR)[0]
                )
                if len(text) > (found[key].words if key in found else 0):
                    opening = " ".join(text[:OPENING_WORDS])
                    found[key] = _Heading(section.topic, outer, len(text), opening)
        least = self._settings.report_section_words[0] * SLIGHT
        kept: dict[str, _Heading] = {}
        # One heading over all of a document is its title, and no part of it.
        has_parts = len({own.outer for own in found.values() if own.outer}) > len(self._documents)
        is_short = not any(map(is_long, self._documents))
        for own in found.values():
            if has_parts and own.outer and (own.words < least or is_short):
                count = own.words + (kept[own.outer].words if own.outer in kept else 0)
                own = _Heading(own.outer, "", count, own.opening)
            kept[own.title] = own
        topical = (own for own in kept.values() if not is_boilerplate(own.title, self._glossary))
        return [own for own in topical if own.words >= least]


def clauses_of(question: str) -> list[str]:
    """ "What is the rent, and can it rise?" asks two things."""
    said = sentences(asking(question[:LONGEST_QUESTION]))
    clauses: list[str] = []
    for piece in (own for sentence in said for own in _NEXT_CLAUSE.split(sentence)):
        clause = plain(piece).strip(" ,;?.")
        if clauses and _ONLY_ASKS.fullmatch(clause):
            clauses[-1] += f", and {clause.lower()}"
        else:
            clauses.append(clause)
    return [
        own[0].upper() + own[1:] + "?" * bool(re.match(_ASKS, own, re.I))
        for own in dict.fromkeys(clauses)
        if own
    ]


def _chunks(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """Of about one size."""
    count = -(-len(items) // most)
    return [items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)]


def _in_title(name: str) -> str:
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name)


def _distinct(chapters: Sequence[ChapterPlan]) -> tuple[ChapterPlan, ...]:
    """Each gets a word of its title that no other has as its perspective."""
    taken: list[str] = []
    for chapter in chapters:
        own = (chapter.perspective, *filter(terms, words(chapter.title)), f"part{len(taken) + 1}")
        taken.append(next(word for word in own if word and word not in taken))
    return tuple(replace(c, perspective=word) for c, word in zip(chapters, taken, strict=True))
