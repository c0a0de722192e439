"""From a judgement to a cell: found, unsure or not stated, its words, and why they won."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from abreast.documents.facts.clauses import Clause, abridged, cite, joined
from abreast.documents.facts.fact import Fact, Place, Relation
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Passage
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell, with_value
from abreast.engine.reading.languages import other_language
from abreast.engine.reading.scoring import STAGES, Judgement, load_scorer
from abreast.text.values.value import Kind

MOST_CANDIDATES = 3
FAR_BEHIND = 3.5
"""In log odds. A reading further behind the best is not offered."""
PAGES_NAMED = 5
MANY_VALUES = 2
TITLED = 0.7
"""The fit from which a heading makes all that is under it one clause."""
SHOWN_WORDS = 60
LONGEST_QUOTE = 90
"""In words. A contract's sentence can run for half a page."""

_WHICH = "(?:greater|lesser|higher|lower|larger|smaller|more|less)"
_REST = r"(?:(?!, and )[^.;\n]|\.(?=\d))"
_FORMULA = re.compile(
    rf"(?:[$€£]\s?\d|\d[\d.]{{0,20}}\s?%){_REST}{{0,80}} or {_REST}{{1,100}}whichever is {_WHICH}"
    rf"|\bthe {_WHICH} of {_REST}{{1,80}} (?:or|and) {_REST}{{1,120}}(?=[.;\n]|, and |$)",
    re.I,
)
MOST_REASONS = 4
LONGEST_NAME = 80


@dataclass(frozen=True)
class Verdict:
    cell: Cell
    passage: Passage | None = None
    """The one that the cell cites."""
    homes: tuple[Passage, ...] = ()
    """Those that its candidates cite."""


def decide(pool: Pool, judgement: Judgement) -> Verdict:
    document, readings = pool.document, _distinct(judgement.ranked)
    is_found = judgement.is_found and not any(
        _is_worded_alike(readings[0], c) for c in readings[1:]
    )
    suspects = readings[: 1 if is_found else MOST_CANDIDATES]
    has_total = not is_found and any(c.features.get("column.row_is_total") for c in readings)
    if not has_total and (listed := next((c for c in suspects if _is_one_of_many(pool, c)), None)):
        why = (
            f"“{listed.fact.around.header}” is a column of many values. Name the row that you mean."
        )
        citation = cell_of(pool, listed).citation
        cell = Cell(document.id, "unsure", COULD_NOT_TELL, citation=citation, why=(why,))
        return Verdict(cell, listed.fact.passage)
    if not is_found and (why_not := other_language(pool)):
        return Verdict(Cell(document.id, "unsure", COULD_NOT_TELL, why=(why_not,)))
    if judgement.is_absent:
        pages = list(dict.fromkeys(document.passages[at].page for at in pool.positions))
        searched, confidence = tuple(sorted(pages[:PAGES_NAMED])), round(judgement.absent, 2)
        return Verdict(
            Cell(
                document.id,
                "not_stated",
                NOT_STATED,
                searched_pages=searched,
                confidence=confidence,
            )
        )
    if not readings:
        nearest = document.passages[pool.positions[0]]
        why = "No value of the kind asked for was found in the likeliest passage."
        cell = Cell(
            document.id, "unsure", COULD_NOT_TELL, citation=nearest.cite(document.id), why=(why,)
        )
        return Verdict(cell, nearest)
    cells = [replace(cell_of(pool, candidate), status="unsure") for candidate in readings]
    is_found = is_found and not readings[0].doubt
    cell = replace(
        cells[0],
        status="found" if is_found else "unsure",
        candidates=tuple(cells[is_found:]),
        confidence=round(max(judgement.right, judgement.row.get("quick.right", 0) * is_found), 2),
        why=(*cells[0].why, *reasons(pool, readings[0])),
    )
    homes = tuple(candidate.fact.passage for candidate in readings)
    return Verdict(cell, document.passages[readings[0].fact.position], homes[is_found:])


def clause_cell(document: DocumentIndex, clause: Clause) -> Cell:
    clause = clause.limited()
    citation, *continued = cite(document.id, document.passages, clause.places)
    return Cell(
        document.id,
        "found",
        abridged(clause.text, SHOWN_WORDS),
        label=topic(clause.passage.heading) or None,
        origin="ocr" if citation.ocr else "text",
        citation=citation,
        continued=tuple(continued),
    )


def _distinct(ranked: Sequence[Candidate]) -> list[Candidate]:
    """The best, and the few others that say something else."""
    kept: list[Candidate] = []
    for candidate in ranked:
        if len(kept) < MOST_CANDIDATES and candidate.score > ranked[0].score - FAR_BEHIND:
            kept += [] if any(map(candidate.agrees_with, kept)) else [candidate]
    return kept


def _is_worded_alike(best: Candidate, other: Candidate) -> bool:
    """Another value is stated in the same words, so that only its place speaks for either."""

    def frame(candidate: Candidate) -> object:
        fact, (start, end) = candidate.fact, candidate.fact.span
        around, words = fact.around, fact.sentence.text[:start] + fact.sentence.text[end:]
        label = candidate.label and candidate.label.text
        place = () if fact.in_prose else (around.header, around.row, around.section)
        return words, label, fact.passage.heading, place

    is_named = best.match.fit > 0.9 and best.value and other.value
    is_apart = best.fact.around.line is None or best.fact.around.line != other.fact.around.line
    return bool(is_named) and is_apart and frame(best) == frame(other)


def _is_one_of_many(pool: Pool, candidate: Candidate) -> bool:
    """Its column's header is what was asked for, and nothing that was asked picks its row."""
    matcher, fact, around = pool.matcher, candidate.fact, candidate.fact.around
    if around.column_size < MANY_VALUES or candidate.period or not fact.is_whole:
        return False
    if around.column_size == MANY_VALUES and not around.line:
        return False
    if not (candidate.value or (around.line and matcher.match(around.header).fit > 0.9)):
        return False  # The fields of a form stand over one another too.
    keys = [own.text for own in fact.labels if own.relation in (Relation.ROW, Relation.LEFT)]
    header = matcher.found(around.header)
    row = matcher.found(" ".join([around.row, around.section, *keys]))
    is_picked = matcher.recall(header, row) > matcher.recall(header) or matcher.recall(row) > 0.5
    is_total = candidate.features.get("column.row_is_total")
    return matcher.recall(header) > 0.7 and not (
        is_picked or is_total or matcher.keys - header.keys()
    )


def cell_of(pool: Pool, candidate: Candidate) -> Cell:
    """Unsure if the page leaves a doubt about it."""
    fact, earlier, notes = candidate.fact, candidate.earlier, [candidate.doubt]
    if earlier:
        said = abridged(earlier.fact.text, SHOWN_WORDS // 2)
        notes.append(
            f"An amendment puts it in place of “{said}”, on page {earlier.fact.passage.page}."
        )
    elif fact.replaces:
        notes.append(f"It replaces “{fact.replaces}”.")
    cell = replace(_as_printed(pool, candidate), why=tuple(filter(None, notes)))
    return replace(cell, status="unsure") if candidate.doubt else cell


def _as_printed(pool: Pool, candidate: Candidate) -> Cell:
    document, fact, label = pool.document, candidate.fact, candidate.label
    if clause := candidate.clause:
        if candidate.features["context.heading_fit"] < TITLED:
            return clause_cell(document, clause.starting_at(fact.sentence.offset))
        section = pool.structure.section(fact.position)
        is_short = joined(section).places[-1] >= clause.places[-1]
        return clause_cell(document, joined(section[0 if is_short else clause.order :]))
    citation, *_ = cite(document.id, document.passages, _quoted(fact))
    is_named = label and (candidate.match.fit > 0.5 or not fact.in_prose)
    cell = Cell(
        document.id,
        "found",
        candidate.text,
        label=label.text.strip(" :") if label and is_named else None,
        period=candidate.period,
        origin="ocr" if citation.ocr else "text",
        citation=replace(citation, locator=fact.passage.locate(*fact.places[0][1:])),
    )
    if formula := _formula(candidate):
        return replace(cell, text=formula)
    return with_value(cell, candidate.value) if candidate.value else cell


def _quoted(fact: Fact) -> Sequence[Place]:
    """Its row, else the words of its sentence or field around it, after a label that leads them."""
    text, own = fact.passage.text, fact.places[0]
    line, sentence = fact.around.line, fact.sentence.place
    if not all(map(sentence.overlaps, fact.places)):
        return fact.places
    if line and len(text[line.start : line.end].split()) <= LONGEST_QUOTE:
        return [line]
    leads = (label.place for label in fact.labels if label.relation is Relation.LEFT)
    start = next(
        (
            place.start
            for place in leads
            if place and place.position == own.position and 0 <= sentence.start - place.end < 4
        ),
        sentence.start,
    )
    words = [word.span() for word in re.compile(r"\S+").finditer(text, start, sentence.end)]
    middle = next((n for n, (_, end) in enumerate(words) if end > own.start), 0)
    first = max(min(middle - 2 * LONGEST_QUOTE // 3, len(words) - LONGEST_QUOTE), 0)
    kept = words[first : first + LONGEST_QUOTE]
    return [Place(own.position, kept[0][0], max(kept[-1][1], fact.places[-1].end))]


def _formula(candidate: Candidate) -> str | None:
    """An amount that is the greater or lesser of two is neither of them."""
    value = candidate.value
    if value and value.kind in (Kind.AMOUNT, Kind.PERCENT):
        fact, line = candidate.fact, candidate.fact.around.line
        start, end = (line or fact.sentence.place)[1:]
        for found in _FORMULA.finditer(fact.passage.text, start, end):
            if found.start() <= fact.places[0].start < found.end():
                return found[0]
    return None


def reasons(pool: Pool, candidate: Candidate) -> tuple[str, ...]:
    weights: dict[str, float] = defaultdict(float)
    for stage in STAGES[: 1 + sum(f"{name}.score" in candidate.features for name in STAGES)]:
        for name, moved in load_scorer(stage).ranker.contributions(candidate.features).items():
            weights[name.partition(".")[0]] += moved
    said = _sentences(pool, candidate)
    groups = sorted((g for g in said if said[g] and weights[g] > 0), key=lambda g: -weights[g])
    return tuple(said[group] for group in groups[:MOST_REASONS])


def _sentences(pool: Pool, candidate: Candidate) -> dict[str, str]:
    """For each group, what is true of the candidate. Empty where nothing is."""
    fact, own = candidate.fact, defaultdict(float, candidate.features)
    label = _in_quotes(candidate.label.text) if candidate.label else ""
    heading, places = topic(fact.passage.heading), int(own["agreement.places"])
    is_named, is_field = candidate.match.fit > 0.5, label and not fact.in_prose
    how = "headed" if candidate.clause else "beside the words" if fact.in_prose else "labelled"
    sentences = {
        "label": is_named and f"It is {how} {label}.",
        "meaning": is_field
        and not is_named
        and f"Its label, {label}, is near in meaning to what was asked.",
        "column": fact.around.header and f"It is in the column {_in_quotes(fact.around.header)}.",
        "context": f"It stands under {_in_quotes(heading)}, where this is usually stated."
        if own["context.usual_section"] == 1
        else not is_named
        and own["context.words_in_heading"] > 0.7
        and "The words asked for stand around it.",
        "period": f"It is for {pool.aspect.year}, as asked."
        if own["period.is_asked"] == 1
        else own["period.is_latest"] > 0 and "It is for the latest period shown.",
        "cue": own["cue.count"] and "Its sentence has the customary wording.",
        "clause": own["clause.sentence_words"] > 0.7 and "The clause names what was asked.",
        "type": own["type.fit"] > 0.5
        and not candidate.clause
        and "It is the kind of value asked for.",
        "place": own["place.opens"] and "It stands at the start of the document.",
        "agreement": places > 1 and f"It is printed in {places} places.",
        "rivals": own["rivals.lead"] > 0.1 and "No other value fits the words as well.",
        "relevance": own["relevance.score_lead"] > 0 and "The ranking model put it first.",
        "reader": own["reader.overlap"] > 0 and "The reading model points to it.",
        "chooser": own["chooser.start_lead"] > 0 and "The choosing model prefers it to the others.",
    }
    return {group: said if isinstance(said, str) else "" for group, said in sentences.items()}


def _in_quotes(text: str) -> str:
    text = text.strip(" :")
    return f"“{text[:LONGEST_NAME]}{'…' * (len(text) > LONGEST_NAME)}”"
