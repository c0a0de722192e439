"""Documents that only a language model can tell from the words: "the waterfront property"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from abreast.documents.library.file_names import display_names, file_stem
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.planning.scope.analyzer import LONGEST_QUESTION, Analyzer
from abreast.engine.planning.scope.by_content import OPENING_PASSAGES
from abreast.engine.planning.scope.message import ParsedMessage, covered
from abreast.engine.planning.scope.question import Question, Route
from abreast.engine.planning.scope.references import find_references
from abreast.errors import Notice, UnavailableError
from abreast.platform.llm.language import LanguageModel, WrongFormError, ask_json
from abreast.platform.llm.prompts import reference_prompt
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back
from abreast.text.message_tokens import tokenize
from abreast.text.words import words

OPENING_CHARACTERS = 1000
MOST_PHRASES = 3
_UNRESOLVED = "The language model failed, so documents were chosen by their names alone."


class _Choice(BaseModel):
    document: int | None
    quote: str | None = None


class ModelAnalyzer(Analyzer):
    """Puts file names in place of such phrases, and then analyzes as usual."""

    def __init__(self, glossary: Glossary, settings: Settings, model: LanguageModel) -> None:
        super().__init__(glossary, settings)
        self._model = model

    def analyze(
        self, text: str, documents: Sequence[DocumentIndex], previous: Route | None = None
    ) -> Question:
        named, notices = text, []
        message = ParsedMessage(text[:LONGEST_QUESTION], self._glossary)
        try:
            for phrase in _hard_phrases(message, documents)[:MOST_PHRASES] if self._model else ():
                if (at := self._meant(phrase, documents)) is not None:
                    named = named.replace(phrase, file_stem(documents[at]))
                    taken = f"took “{phrase}” to mean {display_names(documents)[at]}"
                    notices.append(Notice("guessed_name", f"The language model {taken}."))
        except WrongFormError:
            pass  # The names alone choose.
        except UnavailableError as error:
            notices.append(fall_back(_UNRESOLVED, error))
        question = super().analyze(named, documents, previous)
        return replace(question, text=text, notices=(*notices, *question.notices))

    def _meant(self, phrase: str, documents: Sequence[DocumentIndex]) -> int | None:
        """The model must quote words that stand in that document's opening and in no other."""
        # At two characters a token, the prompt fits however many documents there are.
        length = min(OPENING_CHARACTERS, 2 * self._model.room // (len(documents) + 1))
        openings = [_opening(document)[:length] for document in documents]
        choice = ask_json(self._model, reference_prompt(phrase, openings), _Choice)
        quote = " ".join(words(choice.quote or ""))
        having = [at for at, text in enumerate(openings) if quote in " ".join(words(text))]
        return having[0] if [at + 1 for at in having] == [choice.document] else None


def _hard_phrases(message: ParsedMessage, documents: Sequence[DocumentIndex]) -> list[str]:
    """A letter, number or year must match exactly, so "Property E" is not open to guessing."""
    if len(documents) < 2:
        return []
    references = find_references(message, documents, [])
    taken = covered([*references.names, *references.shared, *message.comparatives])
    phrases = dict.fromkeys([*references.unknown, *_descriptions(message, taken)])
    return [phrase for phrase in phrases if not any(t.is_label for t in tokenize(phrase))]


def _descriptions(message: ParsedMessage, taken: frozenset[int]) -> Iterator[str]:
    """The "waterfront property" of "the waterfront property"."""
    for end in range(len(message)):
        if message.noun(end) != "DOC" or end in taken or message.is_content(end + 1):
            continue
        start = end
        while start and message.is_content(start - 1) and start - 1 not in taken:
            start -= 1
        if start < end and message.word(start - 1) == "the":
            yield message.quote(start, end + 1)


def _opening(document: DocumentIndex) -> str:
    texts = (passage.with_context for passage in document.passages[:OPENING_PASSAGES])
    return " ".join(" ".join([document.name, document.title, *texts]).split())
