import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import combinations_with_replacement

import numpy as np
import pytest

from abreast.platform.models.inference import ANSWER_TOKENS, Chooser, SpanScores
from abreast.platform.models.prepared import ModelSource, Role
from abreast.platform.settings import Settings
from abreast.platform.work import working
from tests.platform.models.texts import PAIRS, PASSAGES, QUESTIONS

CASES = [
    ("The tenant may sublet.", "The tenant may not sublet.", "contradiction"),
    ("The lease runs for ten years.", "The term of the lease is ten years.", "entailment"),
    ("The building has a gym.", "The building has a large new gym.", "neutral"),
]

PROMPT = "Ferry fare: $14. Departs: 9:40. Operator: Larch Lines. Q: Who runs the ferry? A:"
ANSWERS = ["$14", "Larch Lines", "9:40"]


def test_vectors_agree_with_sentence_transformers(models, settings):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(settings.embedder_model).encode(PASSAGES)
    vectors = models.embedder.embed(PASSAGES)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors * expected).sum(axis=1).min() > 0.99
    assert vectors @ vectors.T == pytest.approx(expected @ expected.T, abs=0.03)


def test_no_texts_give_no_rows_of_the_usual_width(models):
    assert models.embedder.embed([]).shape == (0, len(models.embedder.embed_query("rent")))


def test_a_vector_does_not_depend_on_its_batch_mates(models):
    texts = [*PASSAGES[:3], "$$$ 999,999,999 ### !!! ??? ((( )))", "Rent is due every month."]
    alone = np.array([models.embedder.embed([text])[0] for text in texts])
    assert (alone * models.embedder.embed(texts)).sum(axis=1).min() > 0.999


def test_blank_and_broken_text_is_embedded(models):
    vectors = models.embedder.embed(["", " \n", "half \ud83d pair", "\x00"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_threads_and_background_work_get_the_same_vectors(models):
    def embed(lane):
        with working(lane=lane):
            return models.embedder.embed(PASSAGES)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(embed, ["question", "indexing"] * 3))
    for vectors in results:
        np.testing.assert_array_equal(vectors, embed("question"))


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


def test_scores_agree_with_transformers(models, settings):
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(settings.reader_model)
    reference = AutoModelForQuestionAnswering.from_pretrained(settings.reader_model)
    # Errors show most where the model is in two minds, as it is about this question.
    doubtful = ("How many employees does the company have?", 2, "8,400")
    for question, position, answer in [*QUESTIONS, doubtful]:
        context = PASSAGES[position]
        start = context.index(answer)
        end = start + len(answer)
        tokens = tokenizer(question, context, return_tensors="pt")
        output = reference(**tokens)
        starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
        first, last = (tokens.char_to_token(at, sequence_index=1) for at in (start, end - 1))
        expected = starts[first] + ends[last] - starts[0] - ends[0]
        [reading] = models.reader.read(question, [context])
        assert reading.score(start, end) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("question", "position", "answer"), QUESTIONS)
def test_the_answer_is_found_in_its_passage_and_not_in_another(models, question, position, answer):
    reading, other = models.reader.read(question, [PASSAGES[position], PASSAGES[3]])
    assert PASSAGES[position][slice(*reading.best)] == answer
    assert reading.probability(*reading.best) > 0.9
    assert other.score(*other.best) < 0


def test_probability_is_the_share_of_the_spans_that_overlap():
    starts, ends = np.random.default_rng(1).normal(size=(2, 5))
    offsets = np.array([(3 * token, 3 * token + 2) for token in range(5)])
    reading = SpanScores(offsets, starts, ends, no_answer=0.5, cut=14)
    spans = combinations_with_replacement(range(5), 2)
    weights = {(i, j): math.exp(starts[i] + ends[j]) for i, j in spans}
    total = sum(weights.values()) + math.exp(0.5)
    for first, last in weights:
        overlapping = sum(weight for (i, j), weight in weights.items() if i <= last and j >= first)
        assert reading.probability(3 * first, 3 * last + 1) == pytest.approx(overlapping / total)
    first, last = max(weights, key=weights.get)
    assert reading.best == (3 * first, 3 * last + 2)


def test_characters_past_the_cut_are_never_the_answer(models):
    context = PASSAGES[-1] + "The rent is $900."
    [reading] = models.reader.read("What is the rent?", [context])
    start = context.index("$900")
    assert reading.score(start, start + 4) == reading.score(0, start) == -math.inf
    assert reading.probability(start, start + 4) == 0
    assert reading.best[1] < start


def test_a_blank_context_has_no_answer(models):
    for reading in models.reader.read("What is the rent?", ["", " \n "]):
        assert reading.best == (0, 0)
        assert (reading.score(0, 3), reading.probability(0, 3)) == (-math.inf, 0)


def test_offsets_survive_emoji_and_the_model_s_own_markers(models):
    context = "🏢 </s> <s> Café \ud83d notice. The rent is $900 a month."
    [reading] = models.reader.read("How many dollars is the rent?", [context])
    assert context[slice(*reading.best)] in ("$900", "$900 a month")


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


@pytest.fixture(scope="module")
def unquantized():
    from abreast.platform.models.on_gpu import open_on_device

    return Chooser(open_on_device(ModelSource(Role.CHOOSER, Settings().chooser_model), "cpu"))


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
