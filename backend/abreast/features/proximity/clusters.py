"""Groups of like nodes. A label is a cluster's number, or `ALONE`."""

import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np

from abreast.features.proximity.space import Rows, Space, unit
from abreast.platform.models.network import Floats
from abreast.platform.storage.graph_nodes import DescribedNode
from abreast.platform.storage.graphs import Clustering

ALONE = -1
# Under this many nodes there is no density to speak of, and the hierarchy is cut instead.
FEW = 30
# Clusters are found among at most this many nodes and the rest join them, so time stays linear.
SAMPLE = 2_000
# More are no overview, unless density finds them.
MOST_CLUSTERS = 30
# A node belongs if its mean similarity to the members is this share of theirs to each other.
# That leaves out about one news article in a hundred.
NEAR_ENOUGH = 0.3
# Unrelated texts score about this.
CHANCE = 0.05
# A few nodes are a cluster if they are this alike on average; news of one topic is just above.
COHERENT = 0.2
# A cut with a lower silhouette divides what is one group.
DISTINCT = 0.1


def find_clusters(space: Space, clustering: Clustering, rows: Rows) -> Rows:
    """Among `rows`, and a label for each of those."""
    vectors = space.vectors if len(rows) == len(space.nodes) else space.vectors[rows]
    if len(vectors) < FEW:
        return _among_few(vectors)
    sample = np.sort(np.random.default_rng(0).permutation(len(vectors))[:SAMPLE])
    labels = np.full(len(vectors), ALONE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of copies that have no variance, and slow convergence.
        if clustering == "topic":
            labels[sample] = _by_topic([space.nodes[row] for row in rows[sample]])
        elif clustering == "density":
            labels[sample] = _by_density(_reduced(vectors[sample]))
        if (labels == ALONE).all():
            labels[sample] = _by_hierarchy(_reduced(vectors[sample]))
    return join_clusters(vectors, labels, np.flatnonzero(labels == ALONE), everyone_must_fit=True)


def join_clusters(
    vectors: Floats, labels: Rows, rows: Rows, everyone_must_fit: bool = False
) -> Rows:
    """Each of `rows` joins the closest cluster, if that is near enough."""
    labels = without_singles(labels)
    numbers = np.unique(labels[labels != ALONE])
    if not len(numbers):
        return labels
    before = typicality(vectors, labels)
    least = np.zeros(numbers.max() + 1)
    least[numbers] = [max(CHANCE, NEAR_ENOUGH * before[labels == n].mean()) for n in numbers]
    # The second time, the centres include those who joined, and say more than the dense cores.
    for _ in range(2):
        centres = np.array([vectors[labels == number].mean(axis=0) for number in numbers])
        labels[rows] = numbers[(vectors @ unit(centres).T)[rows].argmax(axis=1)]
    strangers = np.flatnonzero(typicality(vectors, labels) < least[labels])
    labels[strangers if everyone_must_fit else np.intersect1d(strangers, rows)] = ALONE
    return without_singles(labels)


def typicality(vectors: Floats, labels: Rows) -> Floats:
    """Each node's mean similarity to the other members of its cluster."""
    means = np.zeros(len(vectors), np.float32)
    for number in np.unique(labels[labels != ALONE]):
        members = vectors[labels == number]
        to_others = members @ members.sum(axis=0) - (members * members).sum(axis=1)
        means[labels == number] = to_others / max(len(members) - 1, 1)
    return np.clip(means, 0, 1)


def renumbered(labels: Rows, former: Rows) -> Rows:
    """A cluster keeps the number of the former one with which it shares most members."""
    shared = Counter(zip(labels.tolist(), former.tolist(), strict=True))
    numbers = {ALONE: ALONE}
    for (label, old), _ in shared.most_common():
        if label not in numbers and old not in numbers.values():
            numbers[label] = old
    fresh = sorted(set(labels.tolist()) - numbers.keys())
    numbers |= {label: n for n, label in enumerate(fresh, max(int(former.max()), 0) + 1)}
    return np.array([numbers[label] for label in labels.tolist()])


def _reduced(vectors: Floats) -> Floats:
    """In hundreds of dimensions all distances look alike. More nodes can fill more of them."""
    from sklearn.decomposition import PCA

    dimensions = max(5, int(len(vectors) ** 0.5 / 3))
    return unit(PCA(dimensions, random_state=0).fit_transform(vectors))


def _by_density(points: Floats) -> Rows:
    from sklearn.cluster import HDBSCAN

    # Leaves are the densest cores. The default choice now and then merges two topics.
    smallest = max(4 if len(points) < 100 else 5, len(points) // 75)
    finder = HDBSCAN(smallest, min_samples=3, cluster_selection_method="leaf", copy=True)
    labels: Rows = finder.fit_predict(points)
    if (labels != ALONE).any():
        # The rest join the closest core for now. Those that prove too far are sent away again.
        cores = [points[labels == number].mean(axis=0) for number in range(labels.max() + 1)]
        labels[labels == ALONE] = (points[labels == ALONE] @ unit(np.array(cores)).T).argmax(axis=1)
    return labels


def _by_hierarchy(points: Floats) -> Rows:
    from sklearn.metrics import pairwise_distances

    most = min(MOST_CLUSTERS, len(points) // 5)
    return _best_cut(points, "ward", pairwise_distances(points), most)


def _by_topic(nodes: Sequence[DescribedNode]) -> Rows:
    """By the words that occur together, whatever the goal."""
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.feature_extraction.text import TfidfTransformer

    having = Counter(key for node in nodes for key, _, _ in node.terms)
    shared = [{key: weight for key, _, weight in node.terms if having[key] > 1} for node in nodes]
    if not any(shared):
        return np.full(len(nodes), ALONE)
    words = TfidfTransformer().fit_transform(DictVectorizer().fit_transform(shared))
    count = min(MOST_CLUSTERS, round((len(nodes) / 3) ** 0.5), words.shape[1])
    shares = NMF(count, init="nndsvd", random_state=0).fit_transform(words)
    return np.where(shares.any(axis=1), shares.argmax(axis=1), ALONE)


def _among_few(vectors: Floats) -> Rows:
    distances = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(distances, 0)
    labels = _best_cut(vectors, "average", distances, len(vectors) - 1)
    means = typicality(vectors, labels)
    for number in np.unique(labels):
        if means[labels == number].mean() < COHERENT:
            labels[labels == number] = ALONE
    return labels


def _best_cut(points: Floats, linkage: str, distances: Floats, most: int) -> Rows:
    """The level of the hierarchy with the best silhouette, or all as one if none is distinct."""
    from scipy.cluster import hierarchy
    from sklearn.metrics import silhouette_score

    best, best_score = np.zeros(len(points), np.intp), DISTINCT
    if most < 2:
        return best
    tree = hierarchy.linkage(points, linkage)
    for count in range(2, most + 1):
        labels = hierarchy.fcluster(tree, count, "maxclust").astype(np.intp)
        if labels.min() < labels.max():
            score = silhouette_score(distances, labels, metric="precomputed")
            best, best_score = (labels, score) if score > best_score else (best, best_score)
    return best


def without_singles(labels: Rows) -> Rows:
    numbers, sizes = np.unique(labels, return_counts=True)
    return np.where(np.isin(labels, numbers[sizes < 2]), ALONE, labels)
