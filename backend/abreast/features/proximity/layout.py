"""Places on a map. Each cluster is a disc, near to like discs and filled evenly by its members.

Until the last step, the unit of length is about the distance between two members.
"""

import warnings

import numpy as np
from numpy.typing import NDArray

from abreast.features.proximity.clusters import ALONE
from abreast.features.proximity.space import Rows, unit
from abreast.platform.models.network import Floats

Points = NDArray[np.float64]
"""One x and y a row. NaN is no place yet."""

MARGIN = 0.05
# More nodes than this outside clusters share discs, because placing discs is quadratic.
MOST_LONERS = 100
# A disc of this radius times the root of its size gives each member a unit of room.
PACKING = 0.6
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def lay_out(vectors: Floats, labels: Rows, former: Points) -> Points:
    """Places from 0 to 1, as close to the former ones as the new clusters allow."""
    groups = _groups(vectors, labels)
    radii = PACKING * np.sqrt([len(rows) for rows in groups])
    meanings = unit(np.array([vectors[rows].mean(axis=0) for rows in groups]))
    were = np.array([_middle(former[rows]) for rows in groups])
    points = np.zeros((len(vectors), 2))
    for rows, centre in zip(groups, _centres(meanings, radii, were), strict=True):
        points[rows] = centre + _disc(vectors[rows], former[rows])
    low, high = points.min(axis=0), points.max(axis=0)
    # Two or three nodes are not stretched to the corners.
    extent = max((high - low).max(), 4.0)
    fitted: Points = 0.5 + (points - (low + high) / 2) * (1 - 2 * MARGIN) / extent
    return fitted


def place_among(vectors: Floats, labels: Rows, points: Points, rows: Rows) -> Points:
    """Each of `rows` gets a free spot by the closest node of its cluster. No other node moves."""
    points = points.copy()
    points[rows] = np.nan
    step = 0.25 / np.sqrt(len(points))
    around = _sunflower(24)[1:] / np.sqrt(24) / PACKING
    for row in rows:
        placed = ~np.isnan(points[:, 0])
        fellows = placed & (labels == labels[row]) & (labels != ALONE)
        scores = np.where(fellows if fellows.any() else placed, vectors @ vectors[row], -np.inf)
        reach = step if fellows.any() else 5 * step
        spots = np.clip(points[scores.argmax()] + reach * around, MARGIN / 2, 1 - MARGIN / 2)
        room = np.linalg.norm(spots[:, None] - points[placed], axis=2).min(axis=1)
        points[row] = spots[room.argmax()]
    return points


def _groups(vectors: Floats, labels: Rows) -> list[Rows]:
    groups = [np.flatnonzero(labels == number) for number in np.unique(labels[labels != ALONE])]
    loners = np.flatnonzero(labels == ALONE)
    if len(loners) <= MOST_LONERS:
        return [*groups, *loners[:, None]]
    from sklearn.cluster import MiniBatchKMeans

    near = MiniBatchKMeans(MOST_LONERS, random_state=0).fit_predict(vectors[loners])
    return groups + [loners[near == number] for number in np.unique(near)]


def _centres(meanings: Floats, radii: Points, former: Points) -> Points:
    from sklearn.manifold import smacof

    if len(radii) == 1:
        return np.zeros((1, 2))
    size = np.sqrt((radii**2).sum())
    least = radii[:, None] + radii + max(1.2, 0.1 * size)
    unlikeness = np.clip(1 - meanings @ meanings.T, 0, 1)
    wanted = least + 1.5 * size * (unlikeness + unlikeness.T) / 2
    np.fill_diagonal(wanted, 0)
    known = ~np.isnan(former[:, 0])
    if known.sum() > 1:  # A new disc starts at the known one that is most like it.
        start = former[known][unlikeness[:, known].argmin(axis=1)]
        start[known] = former[known]
    else:
        start = _flat(meanings)
    start = start + 0.01 * _sunflower(len(start))  # No two may start on one spot.
    centres, _ = smacof(wanted, init=start, n_init=1)
    return _aligned(_pushed_apart(centres, least), former, radii**2)


def _pushed_apart(centres: Points, least: Points) -> Points:
    for _ in range(300):
        offsets = centres[:, None] - centres
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        overlaps = np.maximum(least - distances, 0)
        np.fill_diagonal(overlaps, 0)
        if overlaps.max() < 0.05:
            break
        centres = centres + (offsets * (overlaps / distances / 2)[..., None]).sum(axis=1)
    return centres


def _disc(vectors: Floats, former: Points) -> Points:
    """Even spots, given out by the members' former places or else by how they differ."""
    if len(vectors) == 1:
        return np.zeros((1, 2))
    known = ~np.isnan(former[:, 0])
    if known.sum() > len(vectors) / 2:
        wanted = former.copy()
        wanted[~known] = former[known][(vectors[~known] @ vectors[known].T).argmax(axis=1)]
    else:
        wanted = _aligned(_flat(vectors), former, np.ones(len(vectors)))
    return _matched(wanted, _sunflower(len(vectors)))


def _matched(wanted: Points, spots: Points) -> Points:
    """A spot for each point. Halving both along the same axis, again and again, keeps order."""
    if len(spots) == 1:
        return spots
    axis, half = np.ptp(spots, axis=0).argmax(), len(spots) // 2
    order, spots = np.argsort(wanted[:, axis], kind="stable"), spots[np.argsort(spots[:, axis])]
    matched = np.empty_like(spots)
    for part in (slice(half), slice(half, None)):
        matched[order[part]] = _matched(wanted[order[part]], spots[part])
    return matched


def _sunflower(count: int) -> Points:
    steps = np.arange(count)
    radii, angles = PACKING * np.sqrt(steps + 0.5), steps * _GOLDEN_ANGLE
    spots: Points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    spots -= spots.mean(axis=0)
    return spots


def _flat(vectors: Floats) -> Points:
    from sklearn.decomposition import PCA

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Copies have no variance to explain.
        return np.array(PCA(2, random_state=0).fit_transform(vectors), np.float64)


def _aligned(points: Points, former: Points, weights: Points) -> Points:
    """Turned or mirrored to face as the former places did."""
    known = ~np.isnan(former[:, 0])
    if known.sum() < 2:
        return points
    new, old = (
        side[known] - np.average(side[known], 0, weights[known]) for side in (points, former)
    )
    left, _, right = np.linalg.svd((new * weights[known, None]).T @ old)
    turned: Points = points @ left @ right
    return turned


def _middle(points: Points) -> Points:
    known = points[~np.isnan(points[:, 0])]
    return known.mean(axis=0) if len(known) else np.full(2, np.nan)
