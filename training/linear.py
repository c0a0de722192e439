"""Fitting and storing the linear models that `abreast.platform.models.linear` reads."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer


def table_of(feature_sets, least=2, damping=0.5):
    """The features that occur in at least so many rows, and the rows scaled as the product does."""
    vectorizer = CountVectorizer(analyzer=list, min_df=least, dtype=np.float32)
    table = vectorizer.fit_transform(feature_sets)
    sizes = np.array([max(len(own), 1) for own in feature_sets], np.float32)
    return vectorizer.get_feature_names_out(), table.multiply(sizes[:, None] ** -damping).tocsr()


def pruned(weights, kept):
    """Each column with only its largest weights."""
    floor = np.sort(np.abs(weights), axis=0)[-min(kept, len(weights))]
    return weights * (np.abs(weights) >= floor)


def save(path, features, classes, weights, bias, **others):
    used = np.abs(weights).max(axis=1) > 0
    np.savez_compressed(
        path,
        features=features[used].astype(str),
        classes=np.array(classes),
        weights=weights[used].astype(np.float16),
        bias=np.asarray(bias, np.float32),
        **others,
    )
