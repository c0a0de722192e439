"""Looking a phrase up in the glossary files."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from abreast.engine.glossary.aspect import COUNTED, Aspect, ParsedPhrase, parse_phrase
from abreast.engine.glossary.formulas import NamedFormula, operands_of, qualified
from abreast.engine.glossary.schema import AspectEntry, Comparative, GlossaryFile, Topic
from abreast.errors import InvalidError
from abreast.text.grammar import ARTICLES, PRONOUNS
from abreast.text.tokens import Span
from abreast.text.values.units import BASES
from abreast.text.values.value import Kind
from abreast.text.words import located_stems, located_terms, singular, stem, terms, words

Key = tuple[str, ...]
T = TypeVar("T")
LONGEST_NAME = 10
MOST_QUALIFIERS = 3
LONGEST_EVERYDAY_PHRASE = 4

_AFTER_HEAD = re.compile(r"\s(?:of|for|to|on|in|at|per|from|under|by|after|before)\s.*", re.I)
_BETWEEN = (
    ARTICLES | (PRONOUNS - {"i", "we", "you", "your", "he", "she", "they"}) | {"this", "that"}
)
_FILLER = frozenset({"the", "of", "and", "s"})


class Glossary:
    """All glossary files as one. A later file adds to an earlier one's entry, and comes first."""

    def __init__(self, sources: Sequence[GlossaryFile]) -> None:
        self._entries: dict[str, AspectEntry] = {}
        self._groups: dict[Key, list[str]] = {}
        self._sections: dict[str, list[str]] = defaultdict(list)
        self._kinds: dict[str, list[Kind]] = defaultdict(list)
        self._lists: dict[str, list[str]] = defaultdict(list)
        self._titles: dict[Key, list[str]] = {}
        """The senses of each name, the preferred one last."""
        self._fields: dict[str, Sequence[str]] = {}
        """For each entry, all those of its file."""
        self._topics: dict[Key, Topic] = {}
        self._formulas: dict[Key, NamedFormula] = {}
        self._everyday: dict[Key, list[str]] = defaultdict(list)
        comparatives: dict[str, Comparative] = {}
        self.key_points: Mapping[str, Sequence[str]] = {
            kind: aspects for source in sources for kind, aspects in source.key_points.items()
        }
        """For each kind of document, what its readers look at, most important first."""
        for source in sources:
            self._take(source)
            comparatives |= source.comparatives
        self.comparatives: Mapping[str, Comparative] = comparatives
        self._phrases = {
            name: tuple(dict.fromkeys(tuple(terms(text)) for text in texts if terms(text)))
            for name, texts in self._lists.items()
        }
        self._terms = {name: frozenset(chain(*own)) for name, own in self._phrases.items()}
        self._same = {term: same for same in self.phrases_of("same_words") for term in same}
        self._unsaid = self.terms_of("unsaid")
        self._reworded = {frozenset(terms(" ".join(key))): t for key, t in self._titles.items()}
        self.label_terms = frozenset(
            frozenset(terms(label))
            for title, entry in self._entries.items()
            for label in (title, *entry.names, *entry.printed)
        )
        self.words = sorted(
            {w for key in (*self._titles, *self._groups, *self._formulas) for w in key}
        )
        self.document_nouns = frozenset(self._lists["document_nouns"])
        self.phrases = frozenset(
            tuple(term for term, _ in located_terms(" ".join(key)))
            for key in (*self._titles, *self._groups, *self._formulas)
        )

    def _take(self, source: GlossaryFile) -> None:
        for title, entry in source.aspects.items():
            self._entries[title] = _merged(entry, self._entries.get(title, AspectEntry()))
            self._fields.setdefault(title, tuple(source.aspects))
            for key in {_key(name) for name in (title, *entry.names, *entry.asked)}:
                self._titles[key] = [*(t for t in self._titles.get(key, ()) if t != title), title]
        for title, group in source.groups.items():
            members = self._groups.setdefault(_key(title), [])
            members += group.aspects
            self._groups |= {_key(name): members for name in group.names}
        for name, headings in source.sections.items():
            self._sections[name] += headings
            self._topics |= {_key(heading): Topic(found_in=(name,)) for heading in headings}
        for title, topic in source.topics.items():
            self._topics |= {_key(name): topic for name in (title, *topic.names)}
        for title, own in source.formulas.items():
            needed = tuple(dict.fromkeys(chain(*map(operands_of, own.formulas))))
            for key in map(_key, (title, *own.names)):
                self._formulas[key] = NamedFormula(title, own.formulas, own.unit)
                self._topics[key] = Topic(printed=(title, *own.names), aspects=needed)
        for phrases, formal in source.everyday.items():
            for said in phrases.split(","):
                self._everyday[tuple(own for own, _ in _everyday_stems(said))] += formal
        for kind, heads in source.kind_words.items():
            for head in heads:
                self._kinds[singular(head)].append(kind)
        for name, items in source.lists.items():
            self._lists[name] += items

    def knows(self, phrase: str) -> bool:
        return any(_key(phrase) in known for known in (self._titles, self._groups, self._formulas))

    def formula(self, phrase: str) -> NamedFormula | None:
        """The one that the phrase ends with. Words before it say whose figures are meant."""
        said = phrase.split()
        for start in range(min(len(said), MOST_QUALIFIERS + 1)):
            key = _key(" ".join(said[start:]))
            known = self._formulas.get(key) or self._formulas.get(key[: -(key[-1:] == ("ratio",))])
            if known and len(terms(" ".join(said[:start]))) >= start:
                whose = " ".join(said[:start])
                formulas = tuple(qualified(formula, whose) for formula in known.formulas)
                return NamedFormula(f"{whose} {known.title}".strip(), formulas, known.unit)
        return None

    def is_accounted(self, name: str) -> bool:
        """Whether it is a line of the financial statements, or is computed from them."""
        entry = self._entries.get(self.aspect(name).title, AspectEntry())
        return _key(name) in self._formulas or any(own in self._sections for own in entry.found_in)

    def formulas_in(self, text: str) -> list[NamedFormula]:
        return _named_in(text, self._formulas)

    def members(self, phrase: str) -> Sequence[str]:
        """The aspects that a broad one opens into. Empty for any other."""
        is_one = _key(phrase) in self._titles and not phrase.lower().endswith("s")
        return () if is_one else self._groups.get(_key(phrase), ())  # "term" is not "terms"

    def listed(self, name: str) -> Sequence[str]:
        """One of the word lists."""
        return self._lists.get(name, ())

    def pairs(self, name: str) -> dict[str, str]:
        """One of the word lists whose items are written "a = b"."""
        return dict(item.split(" = ") for item in self.listed(name))

    def phrases_of(self, name: str) -> tuple[Key, ...]:
        """One of the word lists, each item as its terms."""
        return self._phrases.get(name, ())

    def terms_of(self, name: str) -> frozenset[str]:
        return self._terms.get(name, frozenset())

    def same_as(self, term: str) -> Key:
        """It, and the terms that stand for it anywhere, as "qty" does for "quantity"."""
        return self._same.get(term, (term,))

    @property
    def kind_words(self) -> Mapping[str, Sequence[Kind]]:
        """The nouns that tell what type of value they name."""
        return self._kinds

    @cached_property
    def places(self) -> Mapping[str, str]:
        """For each name or code of a place, the spellings that count as it, joined by " / "."""
        places = {own: own for own in (*self.listed("regions"), *self.listed("countries"))}
        for adjective, place in self.pairs("place_adjectives").items():
            places[place] = places[adjective] = f"{places.get(place, place)} / {adjective}"
        for names, parts in self.pairs("place_groups").items():
            places |= dict.fromkeys(names.split(", "), parts)
        return places | self.pairs("place_codes")

    @cached_property
    def folded_places(self) -> Mapping[str, str]:
        """`places`, by their names in lower case."""
        return {name.casefold(): spellings for name, spellings in self.places.items()}

    def aspects(self) -> list[Aspect]:
        """Every aspect that has an entry."""
        return [self.aspect(title) for title in self._entries]

    def aspects_in(self, text: str) -> list[Aspect]:
        """The known aspects that a text names, longest name first where they overlap."""
        return [self.aspect(senses[-1]) for senses in _named_in(text, self._titles)]

    def everyday_in(self, text: str) -> Iterator[tuple[Span, Sequence[str]]]:
        """Where a text has everyday words, and what documents print for them."""
        said, start = _everyday_stems(text), 0
        while start < len(said):
            runs = (said[start : start + n] for n in range(LONGEST_EVERYDAY_PHRASE, 0, -1))
            keys = {tuple(own for own, _ in run): run for run in runs}
            key = next(filter(self._everyday.__contains__, keys), ())
            if key:
                yield (said[start][1][0], keys[key][-1][1][1]), self._everyday[key]
            start += len(key) or 1

    def topics_in(self, text: str) -> list[Topic]:
        """The topics and sections that a text names, each with its headings spelt out."""
        return [
            topic.model_copy(update={"found_in": self._headings(topic)})
            for topic in _named_in(text, self._topics)
        ]

    def aspect(self, text: str, fit: Callable[[Sequence[str]], float] | None = None) -> Aspect:
        """What to look for. Any phrase or question works; one with an entry works better.

        Where a name has several senses, `fit` says how much the documents are about some aspects.
        """
        asked = parse_phrase(text)
        phrase, per = asked.phrase, None
        basis, _, rest = phrase.partition(" ")
        titles = self._titles_of(phrase)
        if not titles and basis.lower() in BASES and (titles := self._titles_of(rest)):
            per = BASES[basis.lower()]
        if not titles:
            return self._unlisted(text, asked)
        title = titles[-1]
        if fit and len(titles) > 1:
            title = max(reversed(titles), key=lambda sense: fit(self._fields[sense]))
        entry = self._entries[title]
        labels = [*entry.printed, title, *entry.names]
        # A form may print the very words that were asked. One word alone is too loose a label.
        labels += [said for said in entry.asked if " " in said and _key(said) == _key(phrase)]
        shown = phrase[:1].upper() + phrase[1:] if per else title
        return Aspect(
            text=text,
            title=f"{shown} ({asked.year})" if asked.year else shown,
            labels=_distinct([*(f"{basis} {label}" for label in labels if per), *labels]),
            per=per,
            question=entry.question or f"What is the {shown.lower()}?",
            kinds=entry.kinds or self._kinds_of(title),
            cues=entry.cues,
            hallmarks=entry.hallmarks,
            never=entry.never,
            period_of=entry.period_of,
            otherwise=entry.otherwise,
            avoid=entry.avoid,
            sections=self._headings(entry),
            related=entry.related,
            year=asked.year,
            unsigned=entry.unsigned,
            opening=entry.opening,
            several=entry.several,
            is_listed=True,
        )

    def _titles_of(self, phrase: str) -> Sequence[str]:
        """ "Law governing the contract" is the governing law."""
        said = frozenset(terms(phrase))
        reworded = self._reworded.get(said) or self._reworded.get(said - self._unsaid)
        # One stem is too coarse: "received by" is not receivables, nor an employee the headcount.
        is_same_word = len(said - self._unsaid) > 1 or any(
            set(_key(phrase)).issuperset(key)
            for key in self._titles
            if self._titles[key] == reworded
        )
        titles = self._titles.get(_key(phrase)) or (reworded if is_same_word else None) or []
        is_one = titles and f"{phrase}s".casefold() == titles[-1].casefold()
        return () if is_one and self._entries[titles[-1]].kinds == (Kind.COUNT,) else titles

    def _unlisted(self, text: str, asked: ParsedPhrase) -> Aspect:
        """ "Pro forma NOI" has no entry, but may be printed "pro forma net operating income"."""
        idle = self._unsaid | self.terms_of("asking_words")
        key = _key(asked.phrase)
        kinds = asked.kinds or self._kinds_of(asked.phrase)
        labels = [asked.phrase, *asked.alternatives]
        labels.append(" ".join(word for word in key if stem(word) not in idle))
        sections: tuple[str, ...] = ()
        spans = (
            (a, b)
            for a in range(len(key))
            for b in range(a + 1, min(len(key), a + LONGEST_NAME) + 1)
        )
        known = max(
            (s for s in spans if key[slice(*s)] in self._titles),
            key=lambda s: (s[1] - s[0], s[0]),
            default=None,
        )
        if known and (known[1] == len(key) or known[1] - known[0] > 1 or asked.keys):
            title = self._titles[key[slice(*known)]][-1]
            entry = self._entries[title]
            # A key deposit is not a key security deposit.
            names = [
                name
                for name in (*entry.printed, title, *entry.names)
                if not (known[0] and _key(name)[1:] == key[slice(*known)])
            ]
            labels += [" ".join([*key[: known[0]], name, *key[known[1] :]]) for name in names]
            kinds, sections = kinds or entry.kinds * (known[1] == len(key)), self._headings(entry)
        if len(key) > 1 and key[-1] in self._lists["type_words"] and key[:-1] not in self._titles:
            labels.append(" ".join(key[:-1]))
        low, high = (
            [w for w in words(asked.phrase) if w in self.listed(name)]
            for name in ("lower_end", "upper_end")
        )
        formula = self._formulas.get(key) if not asked.year else None
        return Aspect(
            text,
            formula.title if formula else text[:1].upper() + text[1:],
            _distinct(label for label in labels if terms(label)) or (text,),
            asked.question,
            kinds,
            sections=sections,
            year=asked.year,
            keys=asked.keys,
            end=bool(high) - bool(low),
            end_words=(*low, *high),
        )

    def _kinds_of(self, phrase: str) -> tuple[Kind, ...]:
        """The head noun tells the type: "notice period to terminate" is a period."""
        if COUNTED.match(phrase):
            return (Kind.COUNT,)
        if re.search(r"\w(?:ed|n|ld|lt) (?:by|to)$", phrase, re.I):
            return (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.DATE)
        head = _key(_AFTER_HEAD.sub("", phrase))
        return tuple(self._kinds.get(head[-1], ())) if head else ()

    def _headings(self, entry: AspectEntry | Topic) -> tuple[str, ...]:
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


def _key(phrase: str) -> Key:
    """Stems would be too coarse here: they take "operating" for "operations"."""
    return tuple(singular(word) for word in words(phrase) if word not in _FILLER)


def _everyday_stems(text: str) -> list[tuple[str, Span]]:
    """Stems with their places. An everyday phrase may have a pronoun or an article inside it."""
    return [(own, span) for own, span in located_stems(text) if own not in _BETWEEN]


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
    key, position = _key(text), 0
    found: list[T] = []
    while position < len(key):
        ends = range(min(len(key), position + LONGEST_NAME), position, -1)
        stop = next((end for end in ends if key[position:end] in known), None)
        if stop:
            found += [known[key[position:stop]]] * (known[key[position:stop]] not in found)
        position = stop or position + 1
    return found


def _merged(later: AspectEntry, earlier: AspectEntry) -> AspectEntry:
    return AspectEntry.model_validate(
        {
            name: value + getattr(earlier, name)
            if isinstance(value, tuple)
            else value or getattr(earlier, name)
            for name, value in later
        }
    )


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple({_key(label): label for label in labels}.values())
