"""The citation marks in a model's text, and the passages that they point at."""

import re
from collections.abc import Iterator

from abreast.documents.passage import Citation
from abreast.engine.writing.markup import MARK
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.text.words import terms

_PAGE = r"(?:pp?\.?|pages?) ?"
_ONE = rf"Doc ?[A-Z]+[:,]? ?{_PAGE}\d+(?: ?[,–-] ?(?:{_PAGE})?\d+)*"
_LOOSE = re.compile(rf"(?<!\\)[\[(【] ?({_ONE}(?:(?: ?[,;] ?| and | ){_ONE})*) ?[\])】]")
_PART = re.compile(r"Doc ?([A-Z]+)|(\d+)")
_AFTER_THE_STOP = re.compile(rf"([.!?])((?: *{MARK.pattern})+)(?=\s+[A-Z]|\s*$)")


def tidied(text: str) -> str:
    """Models also write "(DocA, p. 5)" and "[DocA:p5, DocB:p2]", and cite after the full stop."""

    def marks(loose: re.Match[str]) -> str:
        tag, written = "", []
        for letters, page in _PART.findall(loose[1]):
            tag = letters or tag
            written += [f"[Doc{tag}:p{page}]"] * bool(page)
        return " ".join(written)

    return _AFTER_THE_STOP.sub(
        lambda found: f" {found[2].strip()}{found[1]}", _LOOSE.sub(marks, text)
    )


def passages_at(mark: re.Match[str], evidence: Evidence) -> list[Citation]:
    ids = [column.document_id for column in evidence.columns if column.tag == mark[1]]
    return [p for p in evidence.citable if p.document_id in ids and str(p.page) == mark[2]]


def without_false_marks(text: str, evidence: Evidence) -> tuple[str, list[str]]:
    """Also gives the marks that were taken out."""
    removed = []
    # Taking one out can close up the text around it into another.
    while false := next((m for m in MARK.finditer(text) if not passages_at(m, evidence)), None):
        removed.append(false[0])
        text = text[: false.start()].rstrip(" ") + text[false.end() :]
    return text, removed


def citations(text: str, evidence: Evidence) -> Iterator[Citation]:
    """For each mark, the passage on its page that is most like the words before it."""
    said: set[str] = set()
    start = 0
    for mark in MARK.finditer(text):
        said, start = set(terms(text[start : mark.start()])) or said, mark.end()
        yield max(passages_at(mark, evidence), key=lambda passage: _likeness(said, passage))


def _likeness(said: set[str], passage: Citation) -> tuple[int, int, int]:
    shared = said.intersection(terms(passage.quote))
    return sum(term[0].isdigit() for term in shared), len(shared), -len(passage.quote)
