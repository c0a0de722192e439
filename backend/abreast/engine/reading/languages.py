"""Whether an aspect is asked in another language than the document's."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from abreast.engine.reading.candidates import Pool
from abreast.text.numbers import has_digit

NAMES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English",
    "es": "Spanish", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "hu": "Hungarian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch",
    "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish",
    "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
SAMPLE_CHARACTERS = 1500
# In log likelihood. A few words look a little like many languages, and so does a table of codes.
PLAINLY_FOREIGN = 15.0
RATHER_ENGLISH = 5.0
PLAINLY_NOT_ENGLISH = 80.0


def other_language(pool: Pool) -> str | None:
    """A sentence that says so. Words that the document prints are in its language."""
    matcher, document = pool.matcher, pool.document
    if matcher.recall(matcher.in_document) > 0.5:
        return None
    passages = document.passages[:: len(document.passages) // 6 + 1]
    sample = " ".join(passage.text[: SAMPLE_CHARACTERS // len(passages)] for passage in passages)
    own = document.memo.get(other_language, lambda: _unless(sample, "en", PLAINLY_NOT_ENGLISH))
    text = pool.aspect.text
    asked = _unless(text, own, PLAINLY_FOREIGN)
    if pool.aspect.is_listed or (
        own != "en" and _scores(text)["en"] > _scores(text)[own] + RATHER_ENGLISH
    ):
        asked = "en"
    if asked == own:
        return None
    name = NAMES[own]
    return f"The document is in {name}, and the question seems not to be. Ask it in {name}."


def is_english(sentence: str) -> bool:
    return _unless(sentence, "en", PLAINLY_FOREIGN) == "en"


def _unless(text: str, usual: str, lead: float) -> str:
    """The text's language if that is clearly likelier than the usual one, else the usual one."""
    scores = _scores(text)
    best = max(scores, key=scores.__getitem__)
    return str(best) if scores[best] - scores[usual] > lead else usual


def _scores(text: str) -> dict[str, float]:
    words = (word for word in text.lower().split() if not has_digit(word))
    return dict(_identifier().rank(" ".join(words)))


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(NAMES))
    return identifier
