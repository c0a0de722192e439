from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from abreast.platform.work import working
from tests.platform.models.texts import PASSAGES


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
