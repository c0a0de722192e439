"""What speaks for or against a candidate, as numbers that mean the same in any document.

A feature's name starts with its group, by which a cell says why it won. One that is left out is 0.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from math import inf, log, log1p

from abreast.documents.facts.clauses import has_exception, is_exception
from abreast.documents.facts.fact import Fact, Label, Relation
from abreast.documents.headings import topic
from abreast.engine.glossary.cue import SLOT
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.matching import Found, Matcher, contains
from abreast.text.numbers import years_in
from abreast.text.values.figures import find_scale
from abreast.text.values.periods import period_end
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT, Kind
from abreast.text.words import singular, terms, words

Features = Iterator[tuple[str, float]]

NEARBY_CHARACTERS = 35
NEARBY_TERMS = 6
TIED = 0.08

_TOTAL = re.compile(r"\b(?:total|totals|consolidated|overall|all|group)\b", re.I)
_CHANGE = re.compile(r"change|increase|decrease|growth|variance|\bvs\b|% of|\bnotes?$", re.I)
_PART_OF_YEAR = re.compile(r"\b(?:three months|13 weeks|thirteen weeks|quarter|Q[1-4])\b", re.I)
_CHANGE_BEFORE = re.compile(
    r"\b(?:(?:increase|decrease|decline|reduction|growth|rise|fall|change)[sd]?(?: of| by)?"
    r"|grew(?: by)?|rose(?: by)?|fell(?: by)?|up|down|from|compared (?:to|with)|against|by)"
    r" (?:approximately |about )?$",
    re.I,
)
_PART = re.compile(
    r"\b(?:instal+ments?|each|of which|of these|including|portion|first|remaining|balance)\b", re.I
)
_NUMBER = re.compile(r"\d[\d,.]{3,}")
_REFERENCE = re.compile(r"\b(?:section|clause|article|schedule|exhibit)s? [\dA-Z]", re.I)
_BINDING = re.compile(r"\b(?:shall|must|may|will|agrees?|cannot)\b", re.I)
_SIDES = {
    Relation.BEFORE: "before",
    Relation.AFTER: "after",
    Relation.DEFINED: "defined",
    Relation.LEFT: "left",
    Relation.ROW: "row",
    Relation.ABOVE: "above",
    Relation.COLUMN: "column",
    Relation.RIGHT: "caption",
    Relation.BELOW: "caption",
    Relation.BLOCK: "block",
    Relation.HEADING: "heading",
}


def describe(pool: Pool, candidates: Sequence[Candidate]) -> None:
    """Give each candidate its features. They need no model."""
    shared = dict(aspect_features(pool))
    for candidate in candidates:
        if not candidate.features:
            for part in (_type, _label, _context, _column, _period, _wording, _place, _clause):
                candidate.features.update(part(pool, candidate))
            candidate.features.update(shared)
    _against_rivals(candidates)


def aspect_features(pool: Pool) -> Features:
    aspect, matcher = pool.aspect, pool.matcher
    yield "aspect.words", len(matcher.wordings[0])
    yield "aspect.is_listed", aspect.is_listed
    yield "aspect.has_cues", bool(matcher.cues)
    yield "aspect.has_sections", bool(matcher.sections)
    yield "aspect.opens", aspect.opening
    yield f"aspect.wants_{aspect.kinds[0] if aspect.kinds else 'anything'}", 1
    yield "document.has_words", matcher.recall(matcher.in_document)
    yield "document.names_it", bool(pool.named)
    yield "document.may_have_cue", bool(pool.cued)
    yield "document.lacks_key", not matcher.keys <= matcher.in_document.keys()
    texts = (pool.document.passages[at].with_context for at in pool.positions[:3])
    yield (
        "document.has_words_together",
        max(map(matcher.recall, map(matcher.found, texts)), default=0),
    )
    yield (
        "document.lacks_year",
        bool(aspect.year and not pool.document.keywords.count(str(aspect.year))),
    )
    yield "document.size", log(len(pool.document.passages) + 1)


def _type(pool: Pool, candidate: Candidate) -> Features:
    fact, value, matcher = candidate.fact, candidate.value, pool.matcher
    kind = value.kind if value else Kind.IDENTIFIER if fact.value else fact.kind
    yield "type.fit", 1 if pool.aspect.kinds[:1] == (kind,) else pool.type_fit(fact)
    yield f"type.is_{kind}", 1
    yield "type.length", len(fact.text.split())
    yield "type.is_whole", fact.is_whole
    yield "type.is_label", fact.around.is_label and fact.is_whole
    yield "type.in_label", fact.around.is_label and not fact.is_whole
    yield "type.lines", len(fact.places)
    yield "type.end", candidate.end
    if value:
        yield "type.has_unit", value.unit not in (None, YEAR_UNIT)
        yield (
            "type.is_year",
            (value.unit == YEAR_UNIT) * (1 if "year" in terms(pool.aspect.text) else -1),
        )
        yield "type.is_zero", value.magnitude == 0
        yield "type.has_cents", bool(re.search(r"\d[.,]\d\d\b", fact.text))
        yield (
            "type.is_rate",
            value.per not in (None, pool.aspect.per) and not matcher.found(value.per or ""),
        )
        yield (
            "type.other_basis",
            bool(pool.aspect.per and value.per and pool.aspect.per != value.per),
        )
        table = fact.passage.table
        if (
            table
            and fact.is_whole
            and value.kind is Kind.AMOUNT
            and not value.per
            and pool.structure.is_mostly_scaled
        ):
            own = find_scale(f"{fact.around.section} {fact.around.row} {fact.around.header}")
            yield "type.scale_unknown", not (table.scale_note or own)
    elif not candidate.clause:
        said = terms(fact.text)
        yield "type.digits", sum(map(str.isdigit, fact.text)) / len(fact.text)
        yield "type.lower_case", sum(word.islower() for word in fact.text.split())
        yield "type.is_country", fact.text in pool.names.countries
        yield (
            "type.reads_as_label",
            sum(singular(w) in matcher.glossary.kind_words for w in words(fact.text))
            / len(fact.text.split()),
        )
        yield "type.is_contact", bool(re.search(r"@|www\.|://", fact.text))
        yield "type.spread", log1p(min(map(pool.document.keywords.count, said), default=0))
    if not candidate.clause:
        said = terms(fact.text)
        yield "type.echoes_aspect", sum(bool(matcher.term_for(t)) for t in said) / max(len(said), 1)


def _label(pool: Pool, candidate: Candidate) -> Features:
    matcher, label, match = pool.matcher, candidate.label, candidate.match
    fits: dict[str, float] = defaultdict(float)
    for own in candidate.fact.labels:
        side = f"label.fit_{_SIDES[own.relation]}"
        fits[side] = max(fits[side], matcher.match(own.text).fit)
    yield from fits.items()
    nearest = nearest_labels(candidate.fact)
    yield "label.fit_nearest", max((matcher.match(own.text).fit for own in nearest), default=0)
    yield (
        "label.nearest_other_words",
        min((matcher.unexplained(own.text) for own in nearest), default=-1),
    )
    yield "label.exists", any(own.marked and not own.taken for own in candidate.fact.labels)
    if label:
        yield from ((f"label.{name}", number) for name, number in match._asdict().items())
        yield (
            "label.has_head",
            matcher.wordings[match.wording][-1:] <= ()
            or matcher.wordings[match.wording][-1] in matcher.found(label.text),
        )
        said = [matcher.term_for(term) for term in terms(label.text)]
        wording = list(matcher.wordings[match.wording])
        yield (
            "label.fit_at_end",
            label.relation is Relation.BEFORE and said[-len(wording) :] == wording,
        )
        yield "label.distance", label.distance
        yield f"label.is_{_SIDES[label.relation]}", 1
        yield (
            "label.holds_value",
            any(not matcher.found(n) and not years_in(n) for n in _NUMBER.findall(label.text)),
        )
        yield "label.is_marked", label.marked
        yield "label.is_taken", label.taken
        yield "label.is_another", matcher.is_another(label.text)
        yield "label.is_total", bool(_TOTAL.search(label.text))
        named = terms(f"{label.text} {candidate.fact.around.section * (len(label.text) < 16)}")
        yield (
            "label.is_look_alike",
            contains(named, matcher.avoid) or contains(named, matcher.not_plain),
        )


def nearest_labels(fact: Fact) -> list[Label]:
    """The labels that a person would take for its own: those in its sentence or field, else those
    beside it, else those above it."""

    def free(*relations: Relation, reach: float = inf) -> list[Label]:
        return [
            label
            for label in fact.labels
            if label.relation in relations and label.distance < reach and not label.taken
        ]

    set_off = (*free(Relation.LEFT, reach=13), *free(Relation.ABOVE, reach=1))
    return free(Relation.AFTER, reach=4) + (
        free(Relation.BEFORE, Relation.DEFINED, reach=4)
        or [label for label in set_off if label.marked]
        or free(Relation.LEFT) + free(Relation.ROW, reach=1) + free(Relation.ABOVE, reach=1)
        or free(Relation.ABOVE)
    )


def _context(pool: Pool, candidate: Candidate) -> Features:
    """What the label leaves unsaid may stand further and further out."""
    matcher, fact, passage = pool.matcher, candidate.fact, candidate.fact.passage
    around = fact.around
    found: list[Found] = [matcher.found(candidate.label.text if candidate.label else "")]
    if candidate.end > 0:
        found.append(matcher.found(" ".join(pool.aspect.end_words)))
    for ring, text in (
        ("cell", f"{around.header} {around.row}"),
        ("sentence", f"{fact.sentence.text} {around.section}"),
        ("heading", f"{passage.heading} {passage.table.caption if passage.table else ''}"),
        ("page", f"{passage.text} {pool.document.title}"),
    ):
        found.append(matcher.found(text))
        yield f"context.words_in_{ring}", matcher.recall(*found)
        if matcher.keys:
            have = matcher.keys & {term for own in found for term in own}
            yield f"context.keys_in_{ring}", 2 * len(have) / len(matcher.keys) - 1
    yield "context.heading_fit", matcher.match(topic(passage.heading)).fit
    yield "context.section_fit", matcher.match(around.section).fit
    yield "context.row_fit", matcher.match(around.row).fit
    heading, caption = terms(passage.heading), terms(passage.table.caption) if passage.table else []
    yield (
        "context.usual_section",
        contains(heading, matcher.sections) or contains(caption, matcher.sections) / 2,
    )
    yield (
        "context.side_section",
        contains(heading, matcher.side_sections)
        or contains(caption[-16:], matcher.side_sections) / 2
        or contains(heading, matcher.not_plain) / 2,
    )


def _column(pool: Pool, candidate: Candidate) -> Features:
    matcher, around, label = pool.matcher, candidate.fact.around, candidate.label
    if not around.header:
        return
    named = matcher.found(
        around.row if label and label.relation is Relation.COLUMN else label.text if label else ""
    )

    def recall(header: str) -> float:
        return matcher.recall(named, matcher.found(header))

    others = [header for n, header in enumerate(around.peers) if n != around.order]
    yield "column.adds", recall(around.header) - matcher.recall(named)
    yield (
        "column.leads",
        recall(around.header) - max(map(recall, others), default=recall(around.header)),
    )
    yield "column.other_words", matcher.unexplained(around.header)
    yield "column.count", len(around.peers)
    yield "column.is_first", around.order == 0
    yield "column.is_next_to_label", label is not None and label in nearest_labels(candidate.fact)
    yield "column.is_last", around.order == len(around.peers) - 1
    yield "column.size", around.column_size
    yield (
        "column.row_adds",
        matcher.recall(matcher.found(around.row), matcher.found(around.header))
        - matcher.recall(matcher.found(around.header)),
    )
    yield "column.row_other_words", matcher.unexplained(around.row)
    yield "column.is_total", bool(_TOTAL.search(around.header)) - any(map(_TOTAL.search, others))
    yield "column.row_is_total", bool(_TOTAL.search(around.row))
    is_odd = contains(terms(around.header), matcher.avoid + matcher.not_plain)
    yield (
        "column.is_not_plain",
        is_odd or bool(_CHANGE.search(around.header) and not matcher.found(around.header)),
    )
    yield (
        "column.is_part_of_year",
        bool(_PART_OF_YEAR.search(around.header))
        and not all(map(_PART_OF_YEAR.search, around.peers)),
    )


def _period(pool: Pool, candidate: Candidate) -> Features:
    fact, asked, reported = candidate.fact, pool.aspect.year, pool.structure.year
    years = years_in(candidate.period or "") or ([fact.year] if fact.year else [])
    is_dated = fact.value is None or fact.value.kind is Kind.DATE or fact.value.unit == YEAR_UNIT
    in_sentence = [] if is_dated and not asked else years_in(fact.sentence.text)
    if asked:
        known = years or in_sentence
        yield (
            "period.is_asked",
            (1 if asked in known else -1)
            if known
            else 0.3 * (1 if asked == reported else -1 if reported else 0),
        )
    elif years and candidate.period and candidate.period == fact.around.header:
        latest = max(filter(None, map(period_end, fact.around.peers)), default=None)
        yield "period.is_latest", 1 if latest in (None, period_end(candidate.period)) else -1
    elif years:
        nearby = in_sentence if fact.in_prose else years_in(fact.passage.text)
        yield "period.is_latest", 0.5 if max(years) >= max(nearby, default=0) else -1
    if not asked and reported and (known := years or in_sentence):
        yield "period.is_reported", 1 if max(known) == reported else -1


def _wording(pool: Pool, candidate: Candidate) -> Features:
    fact, matcher = candidate.fact, pool.matcher
    sentence, (start, end) = fact.sentence, fact.span
    yield from _cues(matcher, fact)
    yield "wording.in_prose", fact.in_prose
    if fact.is_whole or candidate.clause:
        return
    before = [term for term, span in sentence.terms if span[1] <= start]
    after = [term for term, span in sentence.terms if span[0] >= end]
    for side, nearest_first in (("before", before[::-1]), ("after", after)):
        own = [matcher.term_for(term) for term in nearest_first]
        yield (
            f"wording.words_{side}",
            matcher.recall(dict.fromkeys(filter(None, own[:NEARBY_TERMS]), 1)),
        )
        yield f"wording.nearness_{side}", next((1 / n for n, term in enumerate(own, 1) if term), 0)
    yield (
        "wording.words_earlier",
        matcher.recall(dict.fromkeys(filter(None, map(matcher.term_for, before)), 1)),
    )
    yield "wording.length", log1p(len(sentence.terms))
    alike = [m for m in sentence.mentions if m.value.kind is fact.kind]
    yield "wording.alike_before", sum(m.end <= start for m in alike)
    yield "wording.alike_after", sum(m.start >= end for m in alike)
    near = [
        t
        for t, (a, b) in sentence.terms
        if a >= start - 2 * NEARBY_CHARACTERS and b <= end + NEARBY_CHARACTERS // 2
    ]
    marks = matcher.avoid + matcher.not_plain * (fact.kind in FIGURE_KINDS)
    yield "wording.is_look_alike", contains(near, marks) or contains(before, marks) / 2
    if fact.kind in FIGURE_KINDS:
        is_change = _CHANGE_BEFORE.search(sentence.text, max(start - 40, 0), start)
        yield "wording.is_change", bool(is_change) and not _CHANGE.search(pool.aspect.text)
        part = _PART.search(
            sentence.text, max(start - NEARBY_CHARACTERS, 0), end + NEARBY_CHARACTERS // 2
        )
        yield "wording.is_part", part is not None and not matcher.found(part[0])


def _cues(matcher: Matcher, fact: Fact) -> Features:
    sentence, (start, end) = fact.sentence, fact.span
    possible = [(n, cue) for n, cue in enumerate(matcher.cues) if cue.may_match(sentence.term_set)]
    if not (possible or matcher.ruled_out):
        return
    plain = [stem for stem, _ in sentence.stems]
    before = [stem for stem, span in sentence.stems if span[1] <= start]
    slotted = [*before, SLOT, *(stem for stem, span in sentence.stems if span[0] >= end)]
    found = [
        (n, cue, words)
        for n, cue in possible
        if (words := cue.find(slotted if cue.has_slot else plain))
    ]
    tied = [(n, words) for n, cue, words in found if cue.has_slot]
    yield "cue.count", len(found)
    yield "cue.rank", max((1 / (1 + n / 4) for n, _ in tied), default=0)
    yield "cue.tightness", max((1 / log(2 + len(words)) for _, words in tied), default=0)
    yield "cue.rules_out", any(cue.find(slotted) for cue in matcher.ruled_out)


def _place(pool: Pool, candidate: Candidate) -> Features:
    fact, passages, scores = candidate.fact, pool.document.passages, pool.keyword_scores
    yield "place.opens", fact.position in pool.structure.opening
    yield "place.page", log(fact.passage.page)
    yield "place.share", fact.position / len(passages)
    yield "place.top", fact.around.top if fact.passage.page == 1 else 1
    yield "place.type_size", fact.around.height
    yield "place.is_bold", fact.around.bold
    yield "place.in_title", len(fact.text) > 3 and fact.text in pool.document.title
    yield "place.in_table", fact.around.line is not None
    yield "place.keywords", scores[fact.position] / (scores[pool.positions].max() or 1)


def _clause(pool: Pool, candidate: Candidate) -> Features:
    if not (clause := candidate.clause):
        return
    matcher, sentence = pool.matcher, candidate.fact.sentence
    said = [matcher.term_for(term) for term, _ in sentence.terms]
    yield "clause.order", clause.order
    yield "clause.words", matcher.recall(matcher.found(clause.text))
    yield "clause.sentence_words", matcher.recall(matcher.found(sentence.text))
    yield "clause.names_it", contains([term or "" for term in said], matcher.wordings)
    yield "clause.names_it_early", next((1 / n for n, term in enumerate(said, 1) if term), 0)
    yield "clause.density", sum(map(bool, said)) / (len(said) + 5)
    yield "clause.is_exception", is_exception(clause.text) or has_exception(sentence.text[:40]) / 2
    yield "clause.refers", len(_REFERENCE.findall(sentence.text)) / (len(said) + 5)
    yield "clause.binds", bool(_BINDING.search(sentence.text))
    yield "clause.is_sentence", clause.text.rstrip('"”)').endswith((".", ";"))


def _against_rivals(candidates: Sequence[Candidate]) -> None:
    """The same match counts for less where another answer has a better one, or as good a one."""

    def strength(candidate: Candidate) -> float:
        own = candidate.features
        words = own.get("label.fit", 0) + own["context.words_in_sentence"] + own.get("cue.rank", 0)
        words -= (own.get("label.is_look_alike", 0) + own.get("wording.is_look_alike", 0)) / 2
        words -= (own.get("column.is_not_plain", 0) + own["context.side_section"]) / 3
        return round(
            words
            + own["type.fit"] / 4
            + own.get("period.is_latest", 0) / 8
            + own.get("period.is_asked", 0) / 4,
            2,
        )

    strengths = {candidate: strength(candidate) for candidate in candidates}
    places = Counter(answer for answer, _ in {(c.answer, c.fact.places[0]) for c in candidates})
    support: dict[object, set[int]] = defaultdict(set)
    best: dict[object, Candidate] = {}
    for candidate in sorted(candidates, key=strengths.__getitem__, reverse=True):
        first = best.setdefault(candidate.answer, candidate)
        if strengths[candidate] > 0.7 * strengths[first] > 0.4:
            support[candidate.answer].add(candidate.fact.position)
    for candidate in candidates:
        own, level = candidate.features, strengths[candidate]
        rivals = [
            c
            for c in best.values()
            if c.answer != candidate.answer and bool(c.clause) == bool(candidate.clause)
        ]
        tied = [
            c
            for c in rivals
            if abs(strengths[c] - level) < TIED and c.fact.kind is candidate.fact.kind
        ]
        lead = level - strengths[rivals[0]] if rivals else level
        own["rivals.lead"] = lead if abs(lead) >= TIED else 0
        own["rivals.ahead"] = sum(strengths[c] >= level + TIED for c in rivals)
        own["rivals.tied"] = len(tied)
        own["rivals.tied_before"] = sum(c.fact.places < candidate.fact.places for c in tied)
        own["rivals.total_instead"] = not own.get("column.row_is_total") and any(
            c.features.get("column.row_is_total")
            and c.fact.around.header == candidate.fact.around.header
            for c in tied
        )
        own["rivals.tied_larger"] = sum(_size(c) > _size(candidate) for c in tied)
        own["agreement.places"] = places[candidate.answer]
        own["agreement.named_places"] = len(support[candidate.answer])


def _size(candidate: Candidate) -> Decimal | int:
    magnitude = candidate.value.magnitude if candidate.value else len(candidate.text)
    return magnitude.toordinal() if isinstance(magnitude, date) else abs(Decimal(magnitude))
