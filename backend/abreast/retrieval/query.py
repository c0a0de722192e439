"""What to search for, widened by the glossary."""

from collections.abc import Iterable
from dataclasses import dataclass

from abreast.glossary.aspect import Aspect
from abreast.glossary.cue import parse_cue
from abreast.glossary.glossary import Glossary
from abreast.text import terms

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Query:
    text: str
    """What the embedder and the reranker read."""
    wanted: tuple[tuple[Phrase, ...], ...] = ()
    """For each thing asked about, the ways to print it."""
    sections: tuple[Phrase, ...] = ()
    years: tuple[str, ...] = ()


def phrases(texts: Iterable[str]) -> tuple[Phrase, ...]:
    return tuple(dict.fromkeys(phrase for text in texts if (phrase := tuple(terms(text)))))


def aspect_query(aspect: Aspect) -> Query:
    cues = (parse_cue(text).phrase for text in aspect.cues)
    wanted = (phrases(aspect.labels), tuple(filter(None, cues)))
    years = (str(aspect.year),) if aspect.year else ()
    return Query(aspect.question, tuple(filter(None, wanted)), phrases(aspect.sections), years)


def text_query(text: str, glossary: Glossary) -> Query:
    aspects = glossary.aspects_in(text)
    return Query(
        text,
        tuple(phrases(aspect.labels) for aspect in aspects),
        phrases(section for aspect in aspects for section in aspect.sections),
        tuple(term for term in terms(text) if len(term) == 4 and term[:2] in ("19", "20")),
    )
