"""The one judge of "does it say the same?": same, adds, conflicts or unrelated.

Other questions look like it, and have their own homes. Whether two sections are on one topic is
`compare.pairing`, in which words two clauses differ is `compare.clause_diff`, and whether a written
claim follows from its sources is `writing.verifier.entailment`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from abreast.engine.overlap.claims import Claim, claims_across, claims_of, joined, shortlist_for
from abreast.engine.overlap.decision import Overlap
from abreast.engine.overlap.guards import (
    drops_qualifier,
    other_subject,
    replacements,
    same_frame,
    visible_difference,
)
from abreast.engine.overlap.markup import TableCells, split_tables
from abreast.engine.overlap.vectors import Vectors
from abreast.errors import UnavailableError
from abreast.platform.models.inference import Embedder, Entailment, Inference
from abreast.platform.work import fall_back

# Under this cosine two sentences are on different matters. Paraphrases score well above it.
SAME_MATTER = 0.5
# The closest few earlier sentences are enough, and bound the work for each new one.
CANDIDATES = 3
# The model is rarely in between; where it is, the text is kept.
SURE = 0.8
LIKELY = 0.5
# Each reworded sentence costs a few model runs. A text with more of them is kept unchecked.
MOST_REWORDED = 40

UNCHECKED = "A model failed, so repeated paragraphs were not looked for."

_SAME = Overlap("same", "It states nothing that was not said before.")
_ADDS = Overlap("adds", "It adds a statement to what was said before.")
_REFILLED = Overlap("conflicts", "It says something else in much the same words.")
_UNRELATED = Overlap("unrelated", "It is about something else.")


@dataclass(frozen=True)
class _RewordedClaim:
    """A new sentence, and the earlier ones that it may repeat."""

    claim: Claim
    closest: Claim | None = None
    premises: tuple[Claim, ...] = ()
    """The close sentences from which code finds no difference."""
    difference: Overlap | None = None
    """How it differs from the closest."""


class Judge:
    """Build one and share it: it is thread-safe and remembers embeddings."""

    def __init__(self, embedder: Embedder, entailment: Entailment) -> None:
        self.vectors = Vectors(embedder)
        self._entailment = entailment

    def relate(self, new: str, earlier: Sequence[str]) -> Overlap:
        """`same` only if every sentence and table cell of `new` was stated somewhere earlier."""
        prose, grids = split_tables(new)
        before = [split_tables(text) for text in earlier]
        verdicts = []
        if grids:
            verdicts.append(
                TableCells(grids).relate(TableCells([g for _, old in before for g in old]))
            )
        try:
            said = claims_across(text for text, _ in before)
            verdicts += self._relate_claims(claims_of(prose), said)
        except UnavailableError as error:
            fall_back(UNCHECKED, error)
            return Overlap("adds", "A model is unavailable, so the text is kept unchecked.")
        return _overall(verdicts)

    def entails(self, premise: str, hypothesis: str, least: float) -> bool:
        """The model's word alone, for a caller that has checked names and figures its own way."""
        return self._infer(premise, hypothesis).entailment >= least

    def contradicts(self, one: str, other: str) -> bool:
        """The model's word alone, in either direction."""
        return any(found.contradiction >= LIKELY for found in self._both_ways(one, other))

    def _relate_claims(self, claims: list[Claim], said: list[Claim]) -> list[Overlap]:
        by_wording = defaultdict(list)
        for old in said:
            by_wording[old.wording].append(old)
        verdicts, changed = [], []
        restated: set[Claim] = set()
        for claim in claims:
            if verbatim := [
                old for old in by_wording[claim.wording] if not other_subject(claim, old)
            ]:
                verdicts.append(_SAME)
                restated.update(verbatim)
            else:
                changed.append(claim)
        if said and len(changed) > MOST_REWORDED:
            return [Overlap("adds", "It is too long to check, so it is kept.")]
        reworded = [self._with_premises(claim, shortlist_for(claim, said)) for claim in changed]
        restated.update(own.closest for own in reworded if own.closest and not own.difference)

        # Code's findings come first, since one conflict settles the whole text without the model.
        for own in sorted(reworded, key=lambda own: bool(own.premises)):
            verdict = self._settle(own)
            if verdict.relation == "conflicts":
                # A text that restates a sentence does not also contradict it: it goes on from it.
                if not (own.difference and own.closest in restated):
                    return [verdict]
                verdict = _ADDS
            verdicts.append(verdict)
        return verdicts

    def _with_premises(self, claim: Claim, said: Sequence[Claim]) -> _RewordedClaim:
        if not said:
            return _RewordedClaim(claim)
        scores = self.vectors.similarities(claim.text, [old.text for old in said])
        ranked = sorted(zip(scores, said, strict=True), key=lambda pair: -pair[0])
        close = list(dict.fromkeys(old for score, old in ranked if score >= SAME_MATTER))
        if not close:
            return _RewordedClaim(claim)
        close = close[:CANDIDATES]
        merged = [joined(*pair) for pair in permutations(close, 2) if _merges(claim, *pair)]
        premises = tuple(old for old in merged + close if not visible_difference(claim, old))
        return _RewordedClaim(
            claim, close[0], premises[:CANDIDATES], visible_difference(claim, close[0])
        )

    def _settle(self, reworded: _RewordedClaim) -> Overlap:
        if reworded.closest is None:
            return _UNRELATED
        verdicts = [reworded.difference] if reworded.difference else []
        for premise in reworded.premises:
            verdicts.append(self._ask_model(reworded.claim, premise))
            if verdicts[-1].relation == "same":
                return verdicts[-1]
        return verdicts[0]

    def _ask_model(self, new: Claim, old: Claim) -> Overlap:
        forward = self._infer(old.text, new.text)
        if forward.contradiction >= LIKELY:
            return Overlap("conflicts", "It says something different from the earlier text.")
        follows = forward.entailment >= SURE
        if follows and not all(self._agree(*pair) for pair in replacements(new, old)):
            return _REFILLED
        if new.content <= old.content and not drops_qualifier(new, old):
            return _SAME if follows else _ADDS
        refilled = bool(old.content - new.content) and same_frame(new, old)
        if not follows and not refilled:
            return _ADDS
        # The model lets "a sci-fi fan" entail "likes fantasy", and "pro forma NOI" entail "NOI",
        # so a new word or a lost qualifier must hold both ways.
        if self.entails(new.text, old.text, LIKELY):
            return _SAME if follows else _ADDS
        return _REFILLED if refilled else _ADDS

    def _agree(self, one: str, other: str) -> bool:
        return all(found.entailment >= SURE for found in self._both_ways(one, other))

    def _both_ways(self, one: str, other: str) -> Sequence[Inference]:
        return self._entailment.infer([(one, other), (other, one)])

    def _infer(self, premise: str, hypothesis: str) -> Inference:
        return self._entailment.infer([(premise, hypothesis)])[0]


def _merges(claim: Claim, first: Claim, second: Claim) -> bool:
    """The claim draws on both sentences, and keeps all their names and figures."""
    from_first, from_second = claim.content & first.content, claim.content & second.content
    if from_first <= from_second or from_second <= from_first:
        return False
    both = joined(first, second)
    return {*both.keys("name"), *both.keys("figure")} <= claim.content


def _overall(verdicts: list[Overlap]) -> Overlap:
    first = {verdict.relation: verdict for verdict in reversed(verdicts)}
    if len(first) == 1:
        return verdicts[0]
    if not first:
        return Overlap("unrelated", "It has no content to compare.")
    return first.get("conflicts") or first.get("adds") or _ADDS
