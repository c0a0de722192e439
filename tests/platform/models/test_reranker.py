import pytest

from tests.platform.models.texts import PAIRS, PASSAGES, QUESTIONS


def test_logits_agree_with_sentence_transformers(models, settings):
    from sentence_transformers import CrossEncoder

    reference = CrossEncoder(settings.reranker_model)
    expected = reference.predict(PAIRS, batch_size=2, activation_fn=lambda logits: logits)
    assert models.reranker.score(PAIRS) == pytest.approx(expected, abs=0.4)


@pytest.mark.parametrize(("question", "position", "_"), QUESTIONS)
def test_the_passage_with_the_answer_scores_highest(models, question, position, _):
    assert models.reranker.score([(question, text) for text in PASSAGES]).argmax() == position


def test_no_pairs_give_no_scores(models):
    assert models.reranker.score([]).shape == (0,)
