"""What a paragraph brings that earlier ones do not: concepts, perspectives and elements."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files

from abreast.engine.overlap.claims import claims_of
from abreast.engine.overlap.decision import Analysis, Paragraph
from abreast.engine.overlap.markup import plain
from abreast.engine.overlap.tokens import Token

# Where no depths are given, twice the words on one subject is taken for more depth.
DEEPER_LENGTH = 2
# One word in common is chance.
LEAST_SHARED = 2


def _cues(group: str) -> dict[str, re.Pattern[str]]:
    table = tomllib.loads(files("abreast.engine.overlap").joinpath("cues.toml").read_text("utf-8"))[
        group
    ]
    return {
        name: re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})", re.IGNORECASE)
        for name, patterns in table.items()
    }


_PERSPECTIVES = _cues("perspectives")
_ELEMENTS = _cues("elements")


def analyse(paragraph: Paragraph, similar: Sequence[Paragraph]) -> Analysis:
    """Compare with the similar earlier paragraphs, the closest first."""
    text, before = plain(paragraph.text), "\n".join(plain(old.text) for old in similar)
    said = claims_of(before)
    known = {key for claim in said for key in claim.content}
    wordings = {claim.wording for claim in said}
    concepts = _concepts(text)
    novel = tuple(shown for keys, shown in concepts.items() if not known.issuperset(keys))
    elements = _new_cues(_ELEMENTS, text, before)
    if similar and _is_deeper(paragraph, similar[0]):
        elements += ("depth",)
    return Analysis(
        novel_concepts=novel,
        novelty=round(len(novel) / len(concepts), 3) if concepts else 0.0,
        new_perspectives=_new_cues(_PERSPECTIVES, text, before),
        new_elements=elements,
        same_wording=bool(said) and all(claim.wording in wordings for claim in claims_of(text)),
    )


def drawn_on(paragraph: Paragraph, similar: Sequence[Paragraph]) -> list[Paragraph]:
    """The closest of the similar paragraphs, and each further one that has more of its content."""
    unexplained = content_of(paragraph.text)
    sources: list[Paragraph] = []
    for old in similar:
        shared = unexplained & content_of(old.text)
        if not sources or len(shared) >= LEAST_SHARED:
            sources.append(old)
            unexplained -= shared
    return sources


def content_of(text: str) -> set[str]:
    return {key for claim in claims_of(plain(text)) for key in claim.content}


def _concepts(text: str) -> dict[tuple[str, ...], str]:
    """Content words and figures as written, by their keys. A compound or long name is one."""
    concepts: dict[tuple[str, ...], str] = {}
    for claim in claims_of(text):
        runs: list[tuple[list[Token], str]] = []
        for token in claim.tokens:
            if runs and (shown := _compound(*runs[-1], token, claim.text)):
                runs[-1] = ([*runs[-1][0], token], shown)
            else:
                runs.append(([token], token.text))
        for tokens, shown in runs:
            if keys := tuple(token.key for token in tokens if token.is_content):
                concepts.setdefault(keys, shown)
    return concepts


def _compound(run: list[Token], shown: str, token: Token, sentence: str) -> str | None:
    joints = "- " if run[-1].role == token.role == "name" else "-"
    spellings = (f"{shown}{joint}{token.text}" for joint in joints)
    return next((spelling for spelling in spellings if spelling in sentence), None)


def _new_cues(cues: dict[str, re.Pattern[str]], text: str, before: str) -> tuple[str, ...]:
    return tuple(
        name
        for name, cue in cues.items()
        if set(cue.findall(text.lower())) - set(cue.findall(before.lower()))
    )


def _is_deeper(new: Paragraph, old: Paragraph) -> bool:
    if new.depth is not None and old.depth is not None:
        return new.depth > old.depth
    return len(plain(new.text).split()) >= DEEPER_LENGTH * len(plain(old.text).split())
