"""What a paragraph brings that earlier ones do not: concepts, perspectives and elements.

Code counts concepts word by word. A language model, if there is one, knows phrases and synonyms.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from abreast.engine.overlap.claims import TypedToken, claims_of, typed_tokens
from abreast.engine.overlap.decision import Analysis, FilterParagraph
from abreast.engine.overlap.markup import plain
from abreast.errors import UnavailableError
from abreast.platform.llm.language import LanguageModel, ask_json
from abreast.platform.llm.prompts import concepts_prompt
from abreast.platform.work import fall_back

# Where no depths are given, twice the words on one subject is taken for more depth.
DEEPER_LENGTH = 2
# One word in common is chance.
LEAST_SHARED = 2

_CUES = {
    group: {
        name: re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})", re.IGNORECASE)
        for name, patterns in table.items()
    }
    for group, table in tomllib.loads(
        Path(__file__).with_name("cues.toml").read_text("utf-8")
    ).items()
}


class _Concepts(BaseModel):
    new: list[str]
    known: list[str]


def analyse(paragraph: FilterParagraph, similar: Sequence[FilterParagraph]) -> Analysis:
    """Compare with the similar earlier paragraphs, the closest first."""
    text, before = plain(paragraph.text), "\n".join(plain(old.text) for old in similar)
    said = claims_of(before)
    known = {key for claim in said for key in claim.content}
    wordings = {claim.wording for claim in said}
    concepts = _concepts(text)
    novel = tuple(shown for keys, shown in concepts.items() if not known.issuperset(keys))
    elements = _new_cues("elements", text, before)
    if similar and _is_deeper(paragraph, similar[0]):
        elements += ("depth",)
    return Analysis(
        novel_concepts=novel,
        novelty=round(len(novel) / len(concepts), 3) if concepts else 0.0,
        new_perspectives=_new_cues("perspectives", text, before),
        new_elements=elements,
        same_wording=bool(said) and all(claim.wording in wordings for claim in claims_of(text)),
    )


def drawn_on(
    paragraph: FilterParagraph, similar: Sequence[FilterParagraph]
) -> list[FilterParagraph]:
    """The closest of the similar paragraphs, and each further one that has more of its content."""
    unexplained = _content_of(paragraph.text)
    sources: list[FilterParagraph] = []
    for old in similar:
        shared = unexplained & _content_of(old.text)
        if not sources or len(shared) >= LEAST_SHARED:
            sources.append(old)
            unexplained -= shared
    return sources


def with_model_concepts(
    model: LanguageModel,
    analysis: Analysis,
    paragraph: FilterParagraph,
    similar: Sequence[FilterParagraph],
) -> Analysis:
    """The analysis with the model's concepts, or as it was if the model gives none that hold.

    A concept must stand in the paragraph, one whose words were all used before is not new, and a
    new figure is new whatever the model says.
    """
    text = plain(paragraph.text)
    earlier = [plain(old.text) for old in drawn_on(paragraph, similar)]
    try:
        named = ask_json(model, concepts_prompt(text, earlier), _Concepts)
    except UnavailableError as error:
        fall_back("The language model failed, so concepts were counted word by word.", error)
        return analysis
    new, known = _found_in(text, named.new), _found_in(text, named.known)
    if not new and not known:
        return analysis
    used = _content_of("\n".join(old.text for old in similar))
    novel = [concept for concept in new if not _content_of(concept) <= used]
    novel += [
        concept
        for concept in analysis.novel_concepts
        if _has_figure(concept) and not any(concept in phrase for phrase in novel)
    ]
    novelty = round(len(novel) / len({*novel, *new, *known}), 3)
    return replace(analysis, novel_concepts=tuple(novel), novelty=novelty, concepts_by="model")


def _content_of(text: str) -> set[str]:
    return {key for claim in claims_of(plain(text)) for key in claim.content}


def _concepts(text: str) -> dict[tuple[str, ...], str]:
    """Content words and figures as written, by their keys. A compound or long name is one."""
    concepts: dict[tuple[str, ...], str] = {}
    for claim in claims_of(text):
        runs: list[tuple[list[TypedToken], str]] = []
        for token in claim.tokens:
            if runs and (shown := _compound(*runs[-1], token, claim.text)):
                runs[-1] = ([*runs[-1][0], token], shown)
            else:
                runs.append(([token], token.text))
        for tokens, shown in runs:
            if keys := tuple(token.key for token in tokens if token.is_content):
                concepts.setdefault(keys, shown)
    return concepts


def _compound(run: list[TypedToken], shown: str, token: TypedToken, sentence: str) -> str | None:
    joints = "- " if run[-1].role == token.role == "name" else "-"
    spellings = (f"{shown}{joint}{token.text}" for joint in joints)
    return next((spelling for spelling in spellings if spelling in sentence), None)


def _new_cues(group: str, text: str, before: str) -> tuple[str, ...]:
    return tuple(
        name
        for name, cue in _CUES[group].items()
        if set(cue.findall(text.lower())) - set(cue.findall(before.lower()))
    )


def _is_deeper(new: FilterParagraph, old: FilterParagraph) -> bool:
    if new.depth is not None and old.depth is not None:
        return new.depth > old.depth
    return len(plain(new.text).split()) >= DEEPER_LENGTH * len(plain(old.text).split())


def _found_in(text: str, phrases: Sequence[str]) -> list[str]:
    """Each phrase once, if the text has it and its words whole."""
    content, folded = _content_of(text), text.casefold()
    once = {phrase.strip().casefold(): phrase.strip() for phrase in phrases}
    return [phrase for key, phrase in once.items() if key in folded and _is_part(phrase, content)]


def _is_part(phrase: str, content: set[str]) -> bool:
    keys = _content_of(phrase)
    return bool(keys) and keys <= content


def _has_figure(concept: str) -> bool:
    return any(token.role == "figure" for token in typed_tokens(concept))
