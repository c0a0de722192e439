"""Claims in words alone, held against their passages by the entailment model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from abreast.documents.facts.clauses import abridged
from abreast.documents.passage import Citation
from abreast.engine.compare.rows import is_clause
from abreast.engine.reading.languages import is_english
from abreast.engine.writing.markup import MARK
from abreast.engine.writing.phrasing import level, ranked
from abreast.engine.writing.verifier.attribution import Names
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.marks import passages_at
from abreast.errors import UnavailableError
from abreast.platform.models.inference import Entailment
from abreast.text.sentences import sentences
from abreast.text.words import listed, terms, words

CONFIRMED = 0.9
"""The probability of entailment from which a claim holds. Chosen by `training/claims.py`."""
MOST_PAIRS = 8
"""That the entailment model reads for one paragraph. A claim beyond them stays unconfirmed."""
WIDER = 3
"""The sentences in a claim's second premise."""
SENTENCE_WORDS = 100
TITLE_WORDS = 5
SHOWN_WORDS = 16

_JOINT = re.compile(r"(?<=\d\])(?:[,;]? (?:while|whereas|but)|[,;] and|;) ")
_MARKS = re.compile(rf"(?:[ ,]*{MARK.pattern})+")
_BULLET = re.compile(r"^\W*?[-+•] +")
_INFERENCE = re.compile(r"(?:This|That) (?:\w+ )?(?:suggests|means|implies)\b")
_BOTH = re.compile(r"\bboth (\w+?)s\b", re.I)
_OF_BOTH = re.compile(r"(?:\w+ )?both\b", re.I)


@dataclass(frozen=True)
class CitedClaim:
    text: str
    document_ids: tuple[str, ...]
    passages: tuple[Citation, ...]
    """It must follow from these, and from the cells of its documents."""


def statements(sentence: str) -> list[str]:
    """ "A allows it [DocA:p1], while B does not [DocB:p2]" makes two."""
    return _JOINT.split(sentence)


def claims_in(
    worded: Sequence[str], evidence: Evidence, is_draft: bool = False
) -> list[CitedClaim]:
    """What cites nothing may rest on any passage. What cites several documents must hold for each,
    unless it sets them against each other."""
    names, claims = Names(evidence.columns), []
    for marked in worded:
        text = _BULLET.sub("", _MARKS.sub("", marked)).strip()
        cited = [own for mark in MARK.finditer(marked) for own in passages_at(mark, evidence)]
        if not _is_claim(marked.strip(), bool(cited), is_draft):
            continue
        passages = list(dict.fromkeys(cited)) or evidence.citable
        named = [name.document_id for name in names.find(text)]
        is_of_both = len(evidence.columns) == 2 and bool(_OF_BOTH.match(text))
        sources = [] if is_of_both else [passage.document_id for passage in cited]
        ids = tuple(dict.fromkeys(named or sources or (c.document_id for c in evidence.columns)))
        for own in [(id,) for id in ids] if is_of_both or (cited and not named) else [ids]:
            within = _within(own, passages) or _within(own, evidence.citable)
            claims.append(CitedClaim(text, own, within))
    return claims


def unconfirmed(
    claims: Sequence[CitedClaim], evidence: Evidence, entailment: Entailment
) -> list[str]:
    """A doubt for each claim that does not follow."""
    try:
        scores = support(claims, evidence, entailment)
    except UnavailableError as error:
        return [f"Its wording could not be checked. {error}"]
    return [
        f"Could not confirm “{abridged(claim.text.rstrip('.'), SHOWN_WORDS)}” in "
        f"{listed([evidence.name(id) for id in claim.document_ids], 'or')}."
        for claim, score in zip(claims, scores, strict=True)
        if score < CONFIRMED
    ]


def support(
    claims: Sequence[CitedClaim], evidence: Evidence, entailment: Entailment
) -> list[float]:
    """How surely each follows. The model is better on a short premise, but a claim may rest on
    several sentences, so one that fails is read again while there is room."""
    premises = [_premises(claim, evidence) for claim in claims]
    scores = [float(_is_copied(claim)) for claim in claims]
    room = MOST_PAIRS
    for attempt in range(2):
        read = [n for n, own in enumerate(premises) if own[attempt:] and scores[n] < CONFIRMED]
        read = read[:room]
        pairs = [(premises[n][attempt], _BOTH.sub(r"the \1", claims[n].text)) for n in read]
        for n, inference in zip(read, entailment.infer(pairs) if pairs else (), strict=True):
            scores[n] = max(scores[n], inference.entailment)
        room -= len(read)
    return scores


def _within(ids: Sequence[str], passages: Sequence[Citation]) -> tuple[Citation, ...]:
    return tuple(passage for passage in passages if passage.document_id in ids)


def _is_copied(claim: CitedClaim) -> bool:
    printed = (sentence for passage in claim.passages for sentence in sentences(passage.quote))
    return words(claim.text) in map(words, printed)


def _is_claim(marked: str, is_cited: bool, is_draft: bool) -> bool:
    """Not a heading or a lead-in, nor the writer's own inference, nor a draft's translation."""
    text = _MARKS.sub("", marked)
    if is_cited:
        return bool(terms(text)) and (not is_draft or is_english(text))
    is_title = len(text.split()) <= TITLE_WORDS and text[-1:].isalnum() and not _BULLET.match(text)
    is_heading = is_title or text.startswith("#") or text.endswith(":")
    return bool(words(text)) and not (is_draft or is_heading or _INFERENCE.match(text))


def _premises(claim: CitedClaim, evidence: Evidence) -> list[str]:
    """The sentence that shares most with the claim, rare terms counting more; then the best few."""
    sources = list(dict.fromkeys(_sources(claim, evidence)))
    wanted = set(terms(claim.text)).difference(*map(terms, evidence.names.values()))
    shared = [wanted.intersection(terms(sentence)) for _, sentence in sources]
    uses = Counter(term for own in shared for term in own)
    near = [n for n, own in enumerate(shared) if own]
    near.sort(key=lambda n: -sum(uses[term] ** -0.5 for term in sorted(shared[n])))

    def premise(chosen: Sequence[int]) -> str:
        by_document = groupby((sources[n] for n in sorted(chosen)), lambda source: source[0])
        return " ".join(
            f"{evidence.name(id)}: {' '.join(abridged(text, SENTENCE_WORDS) for _, text in own)}"
            for id, own in by_document
        )

    return list(dict.fromkeys(premise(near[:count]) for count in (1, WIDER) if near))


def _sources(claim: CitedClaim, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Sentences, each after its document's id. The cells are put into words."""
    for passage in claim.passages:
        yield from ((passage.document_id, sentence) for sentence in sentences(passage.quote))
    for row in evidence.rows:
        order = ranked(row)
        for cell in (cell for cell in row.cells if cell.document_id in claim.document_ids):
            id, name = cell.document_id, evidence.name(cell.document_id)
            if cell.status == "not_stated":
                yield id, f"{name} does not state the {row.aspect}."
            elif cell.status == "found" and not is_clause(cell):
                yield id, f"The {row.aspect} of {name} is {cell.text}."
            if len(order) > 1 and level(row, order) == [cell]:
                yield id, f"{name} has a higher {row.aspect} than the other."
