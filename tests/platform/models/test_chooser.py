import numpy as np
import pytest

from abreast.platform.models.chooser import ANSWER_TOKENS, Chooser
from abreast.platform.models.prepared import Role, Source
from abreast.platform.settings import Settings

PROMPT = "Ferry fare: $14. Departs: 9:40. Operator: Larch Lines. Q: Who runs the ferry? A:"
ANSWERS = ["$14", "Larch Lines", "9:40"]


@pytest.fixture(scope="module")
def unquantized():
    from abreast.platform.models.on_gpu import open_on_device

    return Chooser(open_on_device(Source(Role.CHOOSER, Settings().chooser_model), "cpu"))


def test_the_answer_to_the_question_is_rated_highest(models):
    totals = [tokens.sum() for tokens in models.chooser.rate(PROMPT, ANSWERS)]
    assert ANSWERS[np.argmax(totals)] == "Larch Lines"


def test_answers_rated_together_do_not_see_each_other(unquantized):
    together = unquantized.rate(PROMPT, ANSWERS)
    for answer, tokens in zip(ANSWERS, together, strict=True):
        assert tokens == pytest.approx(unquantized.rate(PROMPT, [answer])[0], abs=1e-3)


def test_the_export_rates_as_the_original_does(models, unquantized):
    ours, original = (
        np.concatenate(m.rate(PROMPT, ANSWERS)) for m in (models.chooser, unquantized)
    )
    assert np.abs(ours - original).mean() < 0.25


def test_an_end_token_in_a_document_is_text_and_a_long_answer_is_cut(models):
    marked, long = models.chooser.rate(f"</s> {PROMPT}", ["a </s> b", "ferry " * 200])
    assert len(marked) > 3 and len(long) == ANSWER_TOKENS + 1
