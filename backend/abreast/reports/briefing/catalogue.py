"""What a report on each kind of document can be about, as perspectives.toml lists it."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from pydantic import TypeAdapter

from abreast.retrieval.index import DocumentIndex
from abreast.text import singular, terms, words

Phrase = tuple[str, ...]

LONGEST_PHRASE = 4
# A kind's own documents show a sign in over half of their passages, others in under a fifth.
LEAST_SIGNED = 0.3
FEWEST_SIGNS = 4


@dataclass(frozen=True)
class Topic:
    title: str
    query: str
    words: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    warns: bool | None = None


@dataclass(frozen=True)
class Perspective:
    name: str
    title: str
    asked: tuple[str, ...]
    topics: tuple[Topic, ...]


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    signs: tuple[str, ...]
    headline: tuple[str, ...]
    expected: tuple[str, ...]
    perspectives: tuple[Perspective, ...]
    ratios: tuple[tuple[str, str, str], ...] = ()
    ends: str = ""

    @property
    def topics(self) -> list[Topic]:
        return [topic for perspective in self.perspectives for topic in perspective.topics]


@dataclass(frozen=True)
class Catalogue:
    unasked: tuple[str, ...]
    boilerplate: tuple[str, ...]
    boilerplate_headings: tuple[str, ...]
    routine: tuple[str, ...]
    routine_headings: tuple[str, ...]
    broad_headings: tuple[str, ...]
    telling: tuple[str, ...]
    kinds: tuple[Kind, ...]


@cache
def catalogue() -> Catalogue:
    text = files(__package__).joinpath("perspectives.toml").read_text("utf-8")
    return TypeAdapter(Catalogue).validate_python(tomllib.loads(text))


def phrase(text: str) -> Phrase:
    """Stems would be too coarse here: they take "operating" for "operations"."""
    return tuple(map(singular, words(text)))


@cache
def phrases(texts: tuple[str, ...]) -> frozenset[Phrase]:
    return frozenset(map(phrase, texts))


def runs(said: Sequence[str], sizes: Iterable[int]) -> Iterator[Phrase]:
    for size in sizes:
        yield from zip(*(said[start:] for start in range(size)), strict=False)


def phrases_in(said: Phrase) -> set[Phrase]:
    return set(runs(said, range(1, LONGEST_PHRASE + 1)))


def kind_of(documents: Sequence[DocumentIndex]) -> Kind | None:
    """That of most of the documents. None when the catalogue does not know it."""
    return next((kind for kind, _ in Counter(map(_kind, documents)).most_common(1)), None)


def _kind(document: DocumentIndex) -> Kind | None:
    def share(kind: Kind) -> float:
        found = [at for sign in kind.signs if (at := document.keywords.containing(terms(sign)))]
        signed = set().union(*found)
        return len(signed) / len(document.passages) if len(found) >= FEWEST_SIGNS else 0

    best = max(catalogue().kinds, key=share)
    return best if share(best) >= LEAST_SIGNED else None
