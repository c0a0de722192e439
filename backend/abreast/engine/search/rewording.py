"""A question in the words of the document that it is put to."""

import re
from collections.abc import Iterator

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.text.words import terms

OPENING_PASSAGES = 3
MOST_WORDINGS = 2

_ROLE = re.compile(r"\([^()\"“]{0,60}[\"“]([A-Z][A-Za-z ]{2,24})[\"”]\)")
_NAME = re.compile(
    r"(?:\b(?:between|and|by|to|with):?\s+|:\s+|^)([A-Z][\w&'’.-]*(?:,? [A-Z][\w&'’.-]*)*)"
)


def with_roles(question: str, document: DocumentIndex, glossary: Glossary) -> str:
    """ "Can Larch Mills sublet?" becomes "Can Tenant sublet?"."""

    def uses(text: str) -> int:
        return len(document.keywords.containing(terms(text)))

    def called(word: re.Match[str]) -> str:
        role = parties_of(document, glossary).get(word[0].lower())
        return role if role and 2 * uses(word[0]) < uses(role) else word[0]

    named = re.sub(r"[^\W\d_]+", called, question)
    return re.sub(r"\b(\w+)(?: \1\b)+", r"\1", named) if named != question else question


def widened(question: str, document: DocumentIndex, glossary: Glossary) -> str:
    """For searching only, since a word may have been meant in another sense: "Can they poach our
    staff? (solicit, employee)"."""
    asked, formal = set(terms(question)), list[str]()
    for (start, end), wordings in glossary.everyday_in(question):
        if not _prints(document, question[start:end]):
            printed = (own for own in wordings if _prints(document, own))
            formal += [own for own in printed if not asked.issuperset(terms(own))][:MOST_WORDINGS]
    hint = f" ({', '.join(dict.fromkeys(formal))})" if formal else ""
    return question + hint


def without_parties(question: str, document: DocumentIndex, glossary: Glossary) -> str:
    """A party's name leads a search to the preamble and the signatures, whatever is asked."""
    parties, question = parties_of(document, glossary), with_roles(question, document, glossary)
    rest = re.sub(
        r"([^\W\d_]+)(?:['’]s)? ?", lambda w: w[0] * (w[1].lower() not in parties), question
    )
    return rest if len(terms(rest)) > 1 else question


def _prints(document: DocumentIndex, phrase: str) -> bool:
    wanted = terms(phrase)
    texts = (document.passages[at].with_context for at in document.keywords.containing(wanted))
    return any(len(wanted) < 2 or " ".join(wanted) in " ".join(terms(text)) for text in texts)


def parties_of(document: DocumentIndex, glossary: Glossary) -> dict[str, str]:
    """The words of each party's name, in lower case, with the term that is defined for it."""
    return document.memo.get((_ROLE, glossary), lambda: dict(_parties(document, glossary)))


def _parties(document: DocumentIndex, glossary: Glossary) -> Iterator[tuple[str, str]]:
    opening, start = " ".join(own.text for own in document.passages[:OPENING_PASSAGES]), 0
    roles = glossary.terms_of("party_roles")
    ordinary = roles | glossary.terms_of("legal_forms")
    for role in _ROLE.finditer(opening):
        names, start = _NAME.findall(opening[start : role.start()].strip(" ,")), role.end()
        name = names[-1] if names else ""
        short_names = set(terms(name)) - glossary.terms_of("document_nouns")
        if (roles | short_names).issuperset(terms(role[1])[-1:]):
            for word in re.findall(r"[^\W\d_]{3,}", name.lower()):
                places = document.keywords.containing(set(terms(word)) - ordinary)
                texts = (document.passages[at].text for at in places)
                if places and not any(re.search(rf"(?<![\w.@]){word}\b", own) for own in texts):
                    yield word, role[1]
