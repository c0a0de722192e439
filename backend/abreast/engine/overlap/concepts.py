"""Concepts as a language model sees them: it knows phrases and synonyms, where code knows words."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from abreast.engine.overlap.decision import Analysis, Paragraph
from abreast.engine.overlap.markup import plain
from abreast.engine.overlap.novelty import content_of, drawn_on
from abreast.engine.overlap.tokens import tokenize
from abreast.errors import UnavailableError
from abreast.platform.llm.language import LanguageModel, ask_json
from abreast.platform.llm.prompts import concepts_prompt
from abreast.platform.work import fall_back


class _Concepts(BaseModel):
    new: list[str]
    known: list[str]


def with_model_concepts(
    model: LanguageModel, analysis: Analysis, paragraph: Paragraph, similar: Sequence[Paragraph]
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
    used = content_of("\n".join(old.text for old in similar))
    novel = [concept for concept in new if not content_of(concept) <= used]
    novel += [
        concept
        for concept in analysis.novel_concepts
        if _has_figure(concept) and not any(concept in phrase for phrase in novel)
    ]
    novelty = round(len(novel) / len({*novel, *new, *known}), 3)
    return replace(analysis, novel_concepts=tuple(novel), novelty=novelty, concepts_by="model")


def _found_in(text: str, phrases: Sequence[str]) -> list[str]:
    """Each phrase once, if the text has it and its words whole."""
    content, folded = content_of(text), text.casefold()
    once = {phrase.strip().casefold(): phrase.strip() for phrase in phrases}
    return [phrase for key, phrase in once.items() if key in folded and _is_part(phrase, content)]


def _is_part(phrase: str, content: set[str]) -> bool:
    keys = content_of(phrase)
    return bool(keys) and keys <= content


def _has_figure(concept: str) -> bool:
    return any(token.role == "figure" for token in tokenize(concept))
