from dataclasses import asdict

import pytest

from tests.platform.models.texts import PASSAGES

CASES = [
    ("The tenant may sublet.", "The tenant may not sublet.", "contradiction"),
    ("The lease runs for ten years.", "The term of the lease is ten years.", "entailment"),
    ("The building has a gym.", "The building has a large new gym.", "neutral"),
]


def test_probabilities_agree_with_sentence_transformers(models, settings):
    from sentence_transformers import CrossEncoder

    pairs = [case[:2] for case in CASES] + [(text, "There is a yard.") for text in PASSAGES]
    reference = CrossEncoder(settings.entailment_model)
    expected = reference.predict(pairs, batch_size=1, apply_softmax=True)
    for inference, row in zip(models.entailment.infer(pairs), expected, strict=True):
        shares = {label: row[index] for index, label in reference.config.id2label.items()}
        assert asdict(inference) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize(("premise", "hypothesis", "label"), CASES)
def test_a_plain_case_gets_its_label(models, premise, hypothesis, label):
    [inference] = models.entailment.infer([(premise, hypothesis)])
    assert getattr(inference, label) > 0.5


def test_no_pairs_give_no_inferences(models):
    assert models.entailment.infer([]) == []
