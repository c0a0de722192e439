"""What a document says that it is, and whose it is, from its title and opening."""

import re
from collections.abc import Iterator, Sequence, Set

from abreast.documents.facts.names import NameFinder
from abreast.engine.glossary.glossary import Glossary
from abreast.platform.storage.graph_nodes import Identity
from abreast.text.grammar import STOP_WORDS
from abreast.text.values.value import Kind
from abreast.text.words import singular, words

# In characters. A title may follow a letterhead and a legal notice; later ones head sections.
TITLE_WITHIN = 1_200
OPENING = 5_000
# So much of the text shows which words are names, and how they are written.
VOCABULARY = 100_000
LONGEST_TITLE = 200
# "Intellectual property agreement".
MOST_QUALIFIERS = 2
FEWEST_SIGNS = 2
MOST_PARTIES = 3
# From "between" to the last party's name, with the addresses on the way.
PARTIES_WITHIN = 600

_SMALL = STOP_WORDS | {"a", "among", "between", "dated", "made", "no", "not", "pursuant", "under"}
_JOINS = frozenset({"and", "&", ","})
_LABELS = frozenset({"#", "%", "/", "no"})
_TOKEN = re.compile(r"(?i:non )?\w+(?:[-‑–.]\w+)*|[^\w\s\"“”]")
_POSSESSIVE = re.compile(r"['’]s\b", re.I)
_WRAPPED = re.compile(r"(?:(?<=\band)|(?<=[,&]))\n|\n(?=(?:and|&) )", re.I)
_SELF = re.compile(r"\b(?:This|THIS|(?<=\()this) ([^\n.;:()]{3,120})")
_BETWEEN = re.compile(r"\b(?:between|among)\b", re.I)
_CAPTION = re.compile(r"\s\((?:exact )?name of", re.I)
_ARTICLE = re.compile(r"\b(?:an?|this|such|each|any) $", re.I)


class Identifier:
    def __init__(self, glossary: Glossary) -> None:
        self._names = NameFinder(glossary.listed)
        self._nouns = frozenset(glossary.listed("kind_nouns"))
        self._spellings = {
            said: noun
            for noun, others in _pairs(glossary, "kind_noun_spellings")
            for said in others
        }
        self._fillers = _SMALL | {*glossary.listed("kind_fillers")}
        self._known = {
            self._keys(_TOKEN.findall(name)): kind
            for kind, names in _pairs(glossary, "document_kinds")
            for name in (kind, *names)
        }
        self._longest = max(map(len, self._known))
        self._signs = {
            kind: re.compile(rf"\b(?:{'|'.join(map(re.escape, signs))})(?!\w)")
            for kind, signs in _pairs(glossary, "kind_signs")
        }
        self._forms = {form.lower().strip(".") for form in glossary.listed("legal_forms")}
        self._roles = {*glossary.listed("party_roles"), "liability", "public", "private"}

    def identify(self, title: str, text: str) -> Identity:
        text = text[:VOCABULARY]
        kind = self._kind(title, text)
        return Identity(kind=kind, is_vague=kind in self._nouns, parties=self._parties(title, text))

    def _kind(self, title: str, text: str) -> str:
        """In lower case, such as "supply agreement". Empty if the document does not tell."""
        opening = _POSSESSIVE.sub("", text[:OPENING])
        bare = ""
        for kind in self._self_descriptions(title, opening, text):
            # After "Agreement", a "Price List" is a part of it.
            if bare and kind.split()[-1] != bare:
                continue
            if kind not in self._nouns:
                return kind
            bare = kind
        lower = " ".join(opening.lower().split())
        counts = {kind: len({*signs.findall(lower)}) for kind, signs in self._signs.items()}
        likeliest = max(counts, key=lambda kind: counts[kind])
        return likeliest if counts[likeliest] >= FEWEST_SIGNS else bare

    def _parties(self, title: str, text: str) -> list[str]:
        """The firm in the title, or those that it is made between, or else the first named."""
        opening = text[:OPENING]
        # "Joint Stock Company" is no name: the text has all of its words in lower case too.
        common = {word for word in re.findall(r"\w+(?:[@./]\w+)*", text) if word.islower()}
        firms = [] if _BETWEEN.search(title) else self._firms(title[:LONGEST_TITLE], set())[:1]
        if not firms and title and _CAPTION.match(opening.partition(title)[2]):
            firms = [title]
        if not firms and (between := _BETWEEN.search(opening, 0, 2 * TITLE_WITHIN)):
            named = opening[between.end() :][:PARTIES_WITHIN].replace("\n", " ")
            firms = self._firms(named, common)[:MOST_PARTIES]
        firms = firms or self._firms(opening[:TITLE_WITHIN], common)[:1]
        return [_unshouted(firm, text, common) for firm in firms]

    def _self_descriptions(self, title: str, opening: str, text: str) -> Iterator[str]:
        lines = _WRAPPED.sub(" ", opening[:TITLE_WITHIN]).splitlines()
        lines = [line for line in (*lines, title) if line.strip() and not line.startswith("☐")]
        for before, line in zip(["", *lines], lines, strict=False):
            tokens = _TOKEN.findall(line[:LONGEST_TITLE])
            shown = _as_title(tokens)
            # A cover may give each word of the title a line.
            if wrapped := self._known.get(self._keys([*before.split()[-1:], *tokens])):
                yield wrapped
            yield from self._named_in(tokens, shown, text, is_title=True)
            if 0 < shown == len(tokens) and _is_repeated(tokens, opening):
                yield " ".join(tokens).lower()
        for found in _SELF.finditer(opening):
            tokens = _TOKEN.findall(found[1])
            plain = next((n for n, own in enumerate(tokens) if own.lower() in _SMALL), len(tokens))
            shown = _as_title(tokens) if found[1].lstrip('"“')[:1].isupper() else 0
            yield from self._named_in(tokens, max(shown, min(plain, 3)), text, is_title=False)

    def _named_in(
        self, tokens: Sequence[str], shown: int, text: str, is_title: bool
    ) -> Iterator[str]:
        """The kinds whose names end among the first `shown` tokens."""
        keys = self._keys(tokens)
        for end in range(1, shown + 1):
            following = tokens[end].lower() if end < len(tokens) else ""
            if following == ":" or (following in _LABELS and keys[end - 1] in self._nouns):
                continue  # A form's label.
            if following in _JOINS and end < shown and self._nouns & {*keys[end:shown]}:
                continue  # "Plan and Agreement".
            if end < shown and following.isalpha() and following not in _SMALL:
                continue  # "Invoice Date".
            of_what = keys[end - 1 : shown] if following == "of" else ()
            if keys[end - 1] in self._nouns and len(of_what) == 3 and of_what[2].isalpha():
                yield self._known.get(of_what) or " ".join(tokens[end - 1 : shown]).lower()
            elif keys[end - 1] in self._nouns:
                yield self._qualified(tokens[:end], text, is_title)
            elif kind := self._listed(keys[:end]):
                yield kind

    def _qualified(self, tokens: Sequence[str], text: str, is_title: bool) -> str:
        """Of "A, B and C Agreement": the first that is a known kind, or else C."""
        before, keys = tokens[:-1], self._keys(tokens)
        for end in (n for n in range(1, len(keys)) if keys[n] in _JOINS or n == len(before)):
            if kind := self._listed((*keys[:end], keys[-1])):
                return kind
        kept: list[str] = []
        for word in (own.lower() for own in reversed(before[-MOST_QUALIFIERS:])):
            is_word = re.fullmatch(r"(?:[^\W\d]+-)*[^\W\d]{3,}", word) and word not in self._forms
            # In "Falcon Report" it is a name, which the text never has in lower case.
            is_common = not is_title or keys[-1] == "agreement" or word[:-1] in text
            if not is_word or not is_common or word in self._fillers:
                break
            if self._keys([word])[0] != keys[-1]:
                kept.insert(0, word)
        return " ".join([*kept, keys[-1]])

    def _listed(self, keys: tuple[str, ...]) -> str | None:
        """The known kind with which these words end."""
        endings = (keys[-length:] for length in range(self._longest, 0, -1))
        return next((self._known[ending] for ending in endings if ending in self._known), None)

    def _keys(self, tokens: Sequence[str]) -> tuple[str, ...]:
        plain = (singular(re.sub("[-‑– ]", "", token.lower())) for token in tokens)
        return tuple(self._spellings.get(word, word) for word in plain)

    def _firms(self, text: str, common: Set[str]) -> list[str]:
        """Without their legal forms, and without "a Delaware Corporation" or "the Company"."""
        firms = {}
        for name in self._names.find(text):
            if name.kind is Kind.ORGANISATION and not _ARTICLE.search(text[: name.span[0]][-6:]):
                role, _, after = name.text.partition(" and ")  # "as Owner and Elm LLC"
                is_role = after and self._roles.issuperset(words(role)[-1:])
                parts = (after if is_role else name.text).replace(",", " ").split()
                while parts and parts[-1].lower().strip(".()") in {*self._forms, "&", "and"}:
                    parts.pop()
                firm = " ".join(parts)
                is_own = any(w not in self._roles and w not in common for w in words(firm))
                if is_own and self._names.kind_of(firm) is not Kind.PLACE:
                    firms[firm.casefold()] = firm
        return list(firms.values())


def _pairs(glossary: Glossary, name: str) -> Iterator[tuple[str, list[str]]]:
    for entry in glossary.listed(name):
        first, _, rest = entry.lower().partition("=")
        yield first.strip(), [own.strip() for own in rest.split(",") if own.strip()]


def _as_title(tokens: Sequence[str]) -> int:
    """How many of a line's tokens read as a title: all of a short line, or those in capitals."""
    if len(tokens) <= 3 and "." not in tokens:
        return len(tokens)
    for at, token in enumerate(tokens):
        if token.isalpha() and token.islower() and token not in _SMALL:
            return 0 if at < 3 else at
    return len(tokens)


def _is_repeated(tokens: Sequence[str], opening: str) -> bool:
    """As "BILL OF LADING" is by "This Bill of Lading is…"."""
    title = re.escape(" ".join(tokens))
    is_short = len(tokens) <= 4 and all(map(str.isalpha, tokens))
    return is_short and bool(re.search(rf"\b(?i:this) (?=[A-Z])(?i:{title})\b(?! [A-Z])", opening))


def _unshouted(name: str, text: str, common: Set[str]) -> str:
    """As the text writes it elsewhere. A short word in capitals may be initials."""
    if not name.isupper():
        return name
    written = (found[0] for found in re.finditer(rf"\b{re.escape(name)}\b", text, re.I))
    parts = (w.capitalize() if len(w) > 3 or w.lower() in common else w for w in name.split())
    guess = " ".join(parts)
    return next((own for own in written if own[0].isupper() and not own.isupper()), guess)
