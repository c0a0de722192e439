"""The last opinion: the few best candidates, set before the chooser model as a short text."""

from collections.abc import Iterator, Sequence

from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.opinions import add_with_lead, description
from abreast.engine.reading.scoring import Judgement
from abreast.platform.models.loading import Models
from abreast.platform.models.network import Floats

CHOICES = 8
OPENING_WORDS = 20
"""They tell the model what sort of document this is, and whose."""
PROMPT_TOKENS = 300
DECLINED = "unanswerable"


def chosen_from(models: Models, pool: Pool, full: Judgement) -> list[Candidate]:
    """The best candidates, each with the chooser's features added to its own."""
    firsts: dict[str, Candidate] = {}
    for candidate in full.ranked:
        firsts.setdefault(_wording(candidate), candidate)
    choices = list(firsts.values())[:CHOICES]
    while len(choices) > 1 and models.chooser.tokens(_prompt(pool, choices)) > PROMPT_TOKENS:
        choices.pop()
    if not choices:
        return []
    answers = [*map(_wording, choices), DECLINED]
    rated = dict(zip(answers, models.chooser.rate(_prompt(pool, choices), answers), strict=True))
    kept = [candidate for candidate in full.ranked if _wording(candidate) in rated]
    rows = [dict(_ratings(rated[_wording(c)], c.score)) for c in kept]
    for name in rows[0]:
        add_with_lead(kept, f"chooser.{name}", [row[name] for row in rows])
    for candidate in kept:
        candidate.features |= {
            "chooser.best": max(row["whole"] for row in rows),
            "chooser.declines": float(rated[DECLINED].sum()),
            "full.score": candidate.score,
            "full.lead": candidate.score - kept[0].score,
            "full.right": full.right * candidate.agrees_with(kept[0]),
            "full.is_stated": 1 - full.absent,
        }
    return kept


def _ratings(tokens: Floats, score: float) -> Iterator[tuple[str, float]]:
    """Trees are poor at adding two features, so one sum is made for them."""
    start, whole = float(tokens[:2].sum()), float(tokens.sum())
    yield "start", start
    yield "whole", whole
    yield "by_token", whole / len(tokens) ** 0.5
    yield "end", float(tokens[-1])
    yield "and_score", score + (start + whole) / 4


def _wording(candidate: Candidate) -> str:
    return candidate.fact.sentence.text if candidate.clause else candidate.fact.text


def _prompt(pool: Pool, choices: Sequence[Candidate]) -> str:
    in_order = sorted(choices, key=lambda candidate: candidate.fact.places)
    said = list(dict.fromkeys(description(pool, candidate) for candidate in in_order))
    whole = (own.rstrip(".") for own in said if sum(own in other for other in said) == 1)
    opening = " ".join(pool.document.passages[0].text.split()[:OPENING_WORDS])
    return (
        f"Document: {opening} ... {'. '.join(whole)}. "
        f"Based on the document, answer the question. {pool.aspect.question}"
    )
