"""Looking a phrase up in the glossary files."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from abreast.errors import InvalidError
from abreast.glossary.aspect import Aspect
from abreast.glossary.schema import Comparative, Entry, GlossaryFile, Topic
from abreast.text import located_terms, singular, stem, terms, words
from abreast.values.units import BASES
from abreast.values.value import Kind

Key = tuple[str, ...]
T = TypeVar("T")

LONGEST_NAME = 10

_YEAR = re.compile(r"(?:\b(?:in|for|of|during)\s+)?\b(?:fiscal\s+|FY\s?)?((?:19|20)\d\d)\b", re.I)
_AFTER_HEAD = re.compile(r"\s(?:of|for|to|on|in|at|per|from|under|by|after|before)\s.*", re.I)
_FILLER = frozenset({"the", "of", "and", "s"})


def _key(phrase: str) -> Key:
    """Stems would be too coarse here: they take "operating" for "operations"."""
    return tuple(singular(word) for word in words(phrase) if word not in _FILLER)


class Glossary:
    """All glossary files as one. A later file adds to an earlier one's entry, and comes first."""

    def __init__(self, sources: Sequence[GlossaryFile]) -> None:
        self._entries: dict[str, Entry] = {}
        self._groups: dict[Key, list[str]] = {}
        self._sections: dict[str, list[str]] = defaultdict(list)
        self._kinds: dict[str, list[Kind]] = defaultdict(list)
        self._lists: dict[str, list[str]] = defaultdict(list)
        self._titles: dict[Key, str] = {}
        self._topics: dict[Key, Topic] = {}
        comparatives: dict[str, Comparative] = {}
        self.key_points: Mapping[str, Sequence[str]] = {
            kind: aspects for source in sources for kind, aspects in source.key_points.items()
        }
        """For each kind of document, what its readers look at, most important first."""
        for source in sources:
            self._take(source)
            comparatives |= source.comparatives
        self.comparatives: Mapping[str, Comparative] = comparatives
        self._unsaid = frozenset(terms(" ".join(self._lists["unsaid"])))
        self._reworded = {frozenset(terms(" ".join(key))): t for key, t in self._titles.items()}
        self.label_terms = frozenset(
            frozenset(terms(label))
            for title, entry in self._entries.items()
            for label in (title, *entry.names, *entry.printed)
        )
        self.document_nouns = frozenset(self._lists["document_nouns"])
        self.type_words = frozenset(self._lists["type_words"] + self._lists["measure_words"])
        """They say what sort of value an aspect has, and not what it is the value of."""
        self.phrases = frozenset(
            tuple(term for term, _ in located_terms(" ".join(key)))
            for key in (*self._titles, *self._groups)
        )

    def _take(self, source: GlossaryFile) -> None:
        for title, entry in source.aspects.items():
            self._entries[title] = _merged(entry, self._entries.get(title, Entry()))
            self._titles |= {_key(name): title for name in (title, *entry.names, *entry.asked)}
        for title, group in source.groups.items():
            members = self._groups.setdefault(_key(title), [])
            members += group.aspects
            self._groups |= {_key(name): members for name in group.names}
        for name, headings in source.sections.items():
            self._sections[name] += headings
            self._topics |= {_key(heading): Topic(found_in=(name,)) for heading in headings}
        for title, topic in source.topics.items():
            self._topics |= {_key(name): topic for name in (title, *topic.names)}
        for kind, heads in source.kind_words.items():
            for head in heads:
                self._kinds[singular(head)].append(kind)
        for name, items in source.lists.items():
            self._lists[name] += items

    def knows(self, phrase: str) -> bool:
        return _key(phrase) in self._titles or _key(phrase) in self._groups

    def members(self, phrase: str) -> Sequence[str]:
        """The aspects that a broad one opens into. Empty for any other."""
        is_one = _key(phrase) in self._titles and not phrase.lower().endswith("s")
        return () if is_one else self._groups.get(_key(phrase), ())  # "term" is not "terms"

    def listed(self, name: str) -> Sequence[str]:
        """One of the word lists."""
        return self._lists.get(name, ())

    def aspects(self) -> list[Aspect]:
        """Every aspect that has an entry."""
        return [self.aspect(title) for title in self._entries]

    def aspects_in(self, text: str) -> list[Aspect]:
        """The known aspects that a text names, longest name first where they overlap."""
        return [self.aspect(title) for title in _named_in(text, self._titles)]

    def topics_in(self, text: str) -> list[Topic]:
        """The topics and sections that a text names, each with its headings spelt out."""
        return [
            topic.model_copy(update={"found_in": self._headings(topic)})
            for topic in _named_in(text, self._topics)
        ]

    def aspect(self, text: str) -> Aspect:
        """What to look for. Any phrase works; one with an entry works better."""
        dated = _YEAR.search(text)
        phrase = " ".join(_YEAR.sub(" ", text).split()) or text
        year = int(dated[1]) if dated and phrase != text else None
        basis, _, rest = phrase.partition(" ")
        title, per = self._title_of(phrase), None
        if not title and basis.lower() in BASES and (title := self._title_of(rest)):
            per = BASES[basis.lower()]
        if title is None:
            return self._unlisted(text, phrase, year)
        entry = self._entries[title]
        labels = [*entry.printed, title, *entry.names]
        shown = phrase[:1].upper() + phrase[1:] if per else title
        return Aspect(
            text=text,
            title=f"{shown} ({year})" if year else shown,
            labels=_distinct([*(f"{basis} {label}" for label in labels if per), *labels]),
            per=per,
            question=entry.question or f"What is the {title.lower()}?",
            kinds=entry.kinds or self._kinds_of(title),
            cues=entry.cues,
            avoid=entry.avoid,
            sections=self._headings(entry),
            related=entry.related,
            year=year,
            unsigned=entry.unsigned,
            opening=entry.opening,
            several=entry.several,
        )

    def _title_of(self, phrase: str) -> str | None:
        """ "Law governing the contract" is the governing law."""
        said = frozenset(terms(phrase))
        reworded = self._reworded.get(said) or self._reworded.get(said - self._unsaid)
        return self._titles.get(_key(phrase), reworded)

    def _unlisted(self, text: str, phrase: str, year: int | None) -> Aspect:
        """ "Pro forma NOI" has no entry, but may be printed "pro forma net operating income"."""
        key, labels, kinds = _key(phrase), [phrase], self._kinds_of(phrase)
        for start in range(1, len(key)):
            if title := self._titles.get(key[start:]):
                entry = self._entries[title]
                names = (*entry.printed, title, *entry.names)
                labels += [" ".join([*key[:start], name]) for name in names]
                kinds = kinds or entry.kinds
                break
        said = [word for word in key if stem(word) not in self._unsaid]
        if 1 < len(said) < len(key):
            labels.append(" ".join(said))
        if len(key) > 1 and key[-1] in self._lists["type_words"] and key[:-1] not in self._titles:
            labels.append(" ".join(key[:-1]))
        counted = re.match(r"(?:total\s+)?(?:number|no\.?|#)\s+of\s+(.+)", phrase, re.I)
        if counted:
            labels.append(counted[1])
        question = f"How many {counted[1]} are there?" if counted else f"What is the {phrase}?"
        title = text[:1].upper() + text[1:]
        return Aspect(text, title, _distinct(labels), question, kinds, year=year)

    def _kinds_of(self, phrase: str) -> tuple[Kind, ...]:
        """The head noun tells the type: "notice period to terminate" is a period."""
        head = _key(_AFTER_HEAD.sub("", phrase))
        return tuple(self._kinds.get(head[-1], ())) if head else ()

    def _headings(self, entry: Entry | Topic) -> tuple[str, ...]:
        return tuple(
            heading for name in entry.found_in for heading in self._sections.get(name, [name])
        )


def load_glossary(extra: Path | None = None) -> Glossary:
    """The built-in files, then the user's."""
    builtin = sorted(files(__package__).iterdir(), key=lambda file: file.name)
    sources = [
        GlossaryFile.model_validate(tomllib.loads(file.read_text("utf-8")))
        for file in builtin
        if file.name.endswith(".toml")
    ]
    return Glossary([*sources, _read(extra)] if extra else sources)


def _read(path: Path) -> GlossaryFile:
    try:
        return GlossaryFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
    except (OSError, ValueError) as error:
        cause = str(error)
    raise InvalidError(f"The glossary file {path} cannot be used. {cause}.", "bad_glossary")


def _named_in(text: str, known: Mapping[Key, T]) -> list[T]:
    key, found, position = _key(text), [], 0
    while position < len(key):
        ends = range(min(len(key), position + LONGEST_NAME), position, -1)
        stop = next((end for end in ends if key[position:end] in known), None)
        if stop:
            found.append(known[key[position:stop]])
        position = stop or position + 1
    return list(dict.fromkeys(found))


def _merged(later: Entry, earlier: Entry) -> Entry:
    return Entry.model_validate(
        {
            name: value + getattr(earlier, name)
            if isinstance(value, tuple)
            else value or getattr(earlier, name)
            for name, value in later
        }
    )


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple({_key(label): label for label in labels}.values())
