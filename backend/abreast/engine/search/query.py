"""What to search for, widened by the glossary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.cue import parse_cue
from abreast.engine.glossary.glossary import Glossary
from abreast.text.numbers import is_year
from abreast.text.sentences import sentences
from abreast.text.words import stem, terms, words

Phrase = tuple[str, ...]

_NAME = re.compile(r"\b(?:[A-Z]|\d+[A-Z])[\w&]*(?:['’]s?)?")


@dataclass(frozen=True)
class SearchQuery:
    text: str
    """What the embedder and the reranker read."""
    terms: tuple[str, ...]
    phrasings: tuple[tuple[Phrase, ...], ...] = ()
    """For each thing asked about, the ways to print it."""
    rows: tuple[frozenset[frozenset[str]], ...] = ()
    """For each figure asked about, the labels of a row that gives it."""
    sections: tuple[Phrase, ...] = ()
    years: tuple[str, ...] = ()
    side_sections: tuple[Phrase, ...] = ()
    """Headings under which a statement is that of a part, not of the whole."""


def phrases(texts: Iterable[str]) -> tuple[Phrase, ...]:
    return tuple(dict.fromkeys(phrase for text in texts if (phrase := tuple(terms(text)))))


def aspect_query(aspect: Aspect) -> SearchQuery:
    cues = tuple(phrase for text in aspect.cues if (phrase := parse_cue(text).phrase))
    return SearchQuery(
        aspect.question,
        tuple(terms(aspect.question)),
        tuple(filter(None, (phrases(aspect.labels), cues))),
        (_labels(aspect),),
        phrases(aspect.sections),
        (str(aspect.year),) if aspect.year else (),
    )


def text_query(text: str, glossary: Glossary, title: str = "") -> SearchQuery:
    """`title` is that of the one document searched: naming it says nothing about the passage."""
    question = _without(title, _question_in(text))
    asking = set(terms(" ".join(glossary.listed("asking_words"))))
    topics = glossary.topics_in(text)
    named = glossary.aspects_in(question)
    needed = [glossary.aspect(name) for topic in topics for name in topic.aspects]
    aspects = list({a.title: a for a in (*named, *needed, *glossary.aspects_in(text))}.values())
    printed = [*(aspect.labels for aspect in aspects), *(topic.printed for topic in topics)]
    sections = [heading for topic in topics for heading in topic.found_in]
    return SearchQuery(
        question,
        tuple(term for term in terms(question) if term not in asking) or tuple(terms(text)),
        tuple(filter(None, map(phrases, printed))),
        tuple(map(_labels, aspects)),
        phrases(sections or (heading for aspect in aspects for heading in aspect.sections)),
        tuple(filter(is_year, terms(text))),
        tuple(
            p for p in phrases(glossary.listed("side_sections")) if not set(p) <= set(terms(text))
        ),
    )


def _labels(aspect: Aspect) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, phrases(aspect.labels)))


def _question_in(text: str) -> str:
    """Of a longer message, the sentences that ask."""
    question = " ".join(sentence for sentence in sentences(text) if sentence.endswith("?"))
    return question if len(terms(question)) > 2 else text


def _without(title: str, question: str) -> str:
    own = set(terms(title))

    def unless_own(name: re.Match[str]) -> str:
        spelt = [word for word in words(name[0]) if word != "s"]
        is_short_form = name[0][:3].isupper() and any(term.startswith(spelt[0]) for term in own)
        return "" if own.issuperset(map(stem, spelt)) or is_short_form else name[0]

    shorter = " ".join(_NAME.sub(unless_own, question).split())
    return shorter if terms(shorter) else question
