import numpy as np

from abreast.features.proximity.arranger import nearest
from abreast.features.proximity.clusters import ALONE, renumbered
from abreast.features.proximity.layout import lay_out
from abreast.features.proximity.space import unit

SIZE = 240


def blobs():
    """Four groups, of which the first two are alike."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((4, 32))
    centres[1] = centres[0] + 0.5 * centres[1]
    labels = np.arange(SIZE) % 4
    return unit((centres[labels] + 0.4 * rng.standard_normal((SIZE, 32))).astype("f4")), labels


def fresh(count):
    return np.full((count, 2), np.nan)


def test_approximate_neighbours_agree_with_exact_ones():
    vectors, rows = blobs()[0], np.arange(SIZE)
    exact, approximate = (nearest(vectors, rows, 10, limit) for limit in (SIZE, 1))
    assert set(exact[0]) == set(np.argsort(-vectors @ vectors[0])[1:11])
    shared = [len(set(one) & set(other)) for one, other in zip(exact, approximate, strict=True)]
    assert np.mean(shared) > 9.5


def test_clusters_lie_apart_and_like_ones_side_by_side():
    vectors, labels = blobs()
    points = lay_out(vectors, labels, fresh(SIZE))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(SIZE)
    within = np.where(labels[:, None] == labels, distances, 1).min(axis=1)
    assert within.min() > 0.005
    assert distances[labels[:, None] != labels].min() > 1.5 * within.max()
    centres = np.array([points[labels == label].mean(axis=0) for label in range(4)])
    assert np.linalg.norm(centres[1:] - centres[0], axis=1).argmin() == 0


def test_a_map_that_grows_keeps_its_shape():
    vectors, labels = blobs()
    before = 1 - lay_out(vectors[:200], labels[:200], fresh(200))  # No fresh layout faces this way.
    after = lay_out(vectors, labels, np.vstack([before, fresh(SIZE - 200)]))
    assert np.linalg.norm(after[:200] - before, axis=1).mean() < 0.05


def test_copies_and_many_loners_get_places_of_their_own():
    vectors = blobs()[0]
    vectors[:10] = vectors[0]
    points = lay_out(vectors, np.where(np.arange(SIZE) < 10, 0, ALONE), fresh(SIZE))
    assert len(np.unique(points.round(3), axis=0)) == SIZE


def test_a_cluster_keeps_its_number():
    former = np.array([7, 7, 7, 3, 3, ALONE, ALONE, 3])
    labels = np.array([0, 0, 1, 1, 1, 2, 2, ALONE])
    assert renumbered(labels, former).tolist() == [7, 7, 3, 3, 3, 8, 8, ALONE]
