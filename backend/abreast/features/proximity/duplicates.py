"""What to do about two items that read alike. It is advice: nothing is changed."""

from dataclasses import dataclass

from abreast.engine.overlap.judge import Judge
from abreast.features.proximity.graph import Item, Recommendation
from abreast.features.proximity.items import text_of
from abreast.platform.work import collect_fallbacks
from abreast.text.words import words


@dataclass(frozen=True)
class Advice:
    recommendation: Recommendation
    reason: str


def advise(judge: Judge, item: Item, other: Item, is_later: bool) -> Advice:
    """About `item`. Of two that say the same, only one is ever told to go."""
    if not text_of(item) or not text_of(other):
        return Advice("keep", "There is no text to check.")
    with collect_fallbacks() as failures:
        verdict = judge.relate(text_of(item), [text_of(other)])
    if failures:
        return Advice("keep", "A model failed, so the likeness is not confirmed.")
    is_child, is_parent = other.id in item.parents, item.id in other.parents
    if verdict.relation in ("conflicts", "unrelated"):
        return Advice("keep", verdict.reason)
    if verdict.relation == "adds":
        if is_child or is_parent:
            return Advice("keep", f"{verdict.reason} One was derived from the other.")
        return Advice("merge", verdict.reason)
    if is_child and not is_parent:
        return Advice("discard", "It adds nothing to its parent.")
    if _came_about_differently(item, other):
        return Advice("merge", "Another method reached the same result, which is worth recording.")
    if (is_parent and not is_child) or not is_later:
        return Advice("merge", "The other says the same, but this one came first.")
    return Advice("discard", verdict.reason)


def common_ground(item: Item, other: Item) -> list[str]:
    """The fields that are the same word for word, and what their origins share."""
    fields = {
        "summary": (item.summary, other.summary),
        "description": (item.description, other.description),
        "protocol": (item.protocol, other.protocol),
        "generation method": (item.generation_method or "", other.generation_method or ""),
    }
    same = [name for name, (one, two) in fields.items() if words(one) and words(one) == words(two)]
    is_family = {item.id, *item.parents} & {other.id, *other.parents}
    return [f"same {name}" for name in same] + (["same lineage"] if is_family else [])


def _came_about_differently(item: Item, other: Item) -> bool:
    methods = item.generation_method, other.generation_method
    return len({method.casefold() for method in methods if method}) == 2
