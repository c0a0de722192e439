import math
from itertools import combinations_with_replacement

import numpy as np
import pytest

from abreast.platform.models.reader import Reading
from tests.platform.models.texts import PASSAGES, QUESTIONS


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
    reading = Reading(offsets, starts, ends, no_answer=0.5, cut=14)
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
