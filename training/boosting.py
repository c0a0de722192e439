"""Fitting a scorer's three sets of trees with LightGBM."""

import lightgbm
import numpy as np

from abreast.engine.reading.scoring import Trees, matrix, standing

WEIGHTS = {
    "generated": 0.4,
    "excerpts": 0.6,
    "squad": 0.5,
    "cuad": 0.6,
    "contractnli": 0.6,
    "tatqa": 0.7,
}
"""For sources that are less like what people upload, or whose labels are looser."""
RISING = (
    "label.fit", "label.recall", "label.precision", "context.words_in", "context.keys_in",
    "type.fit", "cue.count", "cue.rank", "column.adds", "column.leads", "period.is_", "rivals.lead",
    "clause.words", "clause.sentence_words", "quick.", "meaning.label", "meaning.type",
    "meaning.path",
    "relevance.", "reader.odds", "reader.exact", "reader.overlap", "reader.behind", "rank.score",
    "rank.share", "rank.agreeing", "context.usual_section", "agreement.named", "full.",
    "chooser.start", "chooser.whole", "chooser.by_token", "chooser.and_score",
)  # fmt: skip
"""More of a feature that starts so never counts against a candidate, and the next the reverse."""
FALLING = (
    "label.is_look_alike", "label.holds_value", "label.nearest_other", "type.is_label",
    "type.in_label", "type.reads_as_label", "type.echoes", "rivals.total_instead", "rivals.ahead",
    "label.extra", "label.is_taken", "label.is_another",
    "wording.is_look_alike", "wording.is_part", "wording.is_change", "cue.rules_out",
    "column.is_not_plain", "context.side_section", "clause.is_exception", "type.scale_unknown",
    "type.other_basis", "rank.rival", "rank.none",
)  # fmt: skip
COMMON = {"verbose": -1, "seed": 0, "deterministic": True, "force_col_wise": True, "max_bin": 63}


def fit_ranker(examples, rounds, depth):
    """By the likelihood of any right candidate among all of an example's and "none of them"."""
    examples = [example for example in examples if len(example.rows)]
    names = sorted({name for example in examples for name in example.names})
    sizes = [len(example.rows) for example in examples]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    right = np.concatenate([example.right for example in examples])
    weights = np.array([WEIGHTS.get(example.source, 1) for example in examples])[group]

    def objective(scores, _):
        odds = np.exp(np.clip(scores - 3, -30, 30))
        shares = odds / (1 + np.add.reduceat(odds, starts))[group]
        wanted = odds * right / (np.add.reduceat(odds * right, starts) + 1e-30)[group]
        return weights * (shares - wanted), weights * np.maximum(shares * (1 - shares), 1e-5)

    table = np.concatenate([_columns(example, names) for example in examples])
    settings = {"objective": objective, "learning_rate": 0.08, "min_sum_hessian_in_leaf": 2}
    return _fit(table, right, None, names, settings, rounds, depth, 1, start=-3)


def ranked(example, ranker):
    """The row that comes first, if any, and the features that the other two sets of trees see."""
    scores = ranker.predict_table(_columns(example, ranker.names))
    answers = example.answers
    order, summary = standing(
        scores, answers, lambda a, b: (answers[a], answers[b]) in example.agree
    )
    if not order:
        return None, example.shared | summary
    return order[0], dict(
        zip(example.names, example.rows[order[0]].tolist(), strict=True)
    ) | summary


def fit_judge(examples, rows, outcomes, sign):
    """`sign` is -1 where a better candidate makes the outcome less likely."""
    names = sorted({name for row in rows for name in row})
    weights = [WEIGHTS.get(example.source, 1) for example in examples]
    settings = {"objective": "binary", "learning_rate": 0.04, "min_data_in_leaf": 40}
    return _fit(matrix(rows, names), outcomes, weights, names, settings, 200, 3 + (sign < 0), sign)


def _fit(table, outcomes, weights, names, settings, rounds, depth, sign, start=0):
    trends = [sign * (n.startswith(RISING) - n.startswith(FALLING)) for n in names]
    settings = (
        COMMON
        | settings
        | {
            "max_depth": depth,
            "num_leaves": 2**depth,
            "feature_fraction": 0.35,
            "lambda_l2": 8,
            "monotone_constraints": trends,
            "use_missing": False,
        }
    )
    data = lightgbm.Dataset(table, np.asarray(outcomes, float), weight=weights)
    dumped = lightgbm.train(settings, data, rounds).dump_model()["tree_info"]
    splits = np.zeros((len(dumped), 2**depth - 1), np.int16)
    thresholds = np.full(splits.shape, np.inf, np.float32)
    values = np.zeros((len(dumped), 2 ** (depth + 1) - 1), np.float32)

    def store(tree, node, at):
        """A leaf above the last level is repeated down its left side."""
        if "split_feature" in node:
            splits[tree, at], thresholds[tree, at] = node["split_feature"], node["threshold"]
            sides = [
                store(tree, node[side], 2 * at + n)
                for n, side in ((1, "left_child"), (2, "right_child"))
            ]
            weight = sum(own for own, _ in sides)
            values[tree, at] = sum(own * value for own, value in sides) / weight
            return weight, values[tree, at]
        while at < values.shape[1]:
            values[tree, at], at = node["leaf_value"], 2 * at + 1
        return node.get("leaf_weight") or 1e-9, node["leaf_value"]

    for tree, info in enumerate(dumped):
        store(tree, info["tree_structure"], 0)
    values[0] += start
    return Trees(names, splits, thresholds, values)


def _columns(example, names):
    padded = np.pad(example.rows, ((0, 0), (0, 1)))
    places = {name: n for n, name in enumerate(example.names)}
    return padded[:, [places.get(name, -1) for name in names]]
