"""Fit the classifier that picks a question's detector, and report on wordings left out."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from abreast.engine.operations.detectors import (
    CLEAR_POLARITY,
    NO_DETECTOR,
    QUESTION_WEIGHTS,
    SAME_QUESTION,
    question_features,
)
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from training.linear import pruned, save, table_of

QUESTIONS = Path(__file__).with_name("detector_questions.toml")
FOLDS = 5
WEIGHTS_KEPT = 6000
VECTOR_SHARE = 1.5
MOOD_SHARE = 2
FRAMES_A_PHRASE = 4

PARTIES = (
    *("we", "we", "they", "they", "I", "a party", "either party", "one side", "the recipient"),
    *("the receiving party", "the supplier", "the customer", "the company", "the other side"),
    *("the buyer", "the seller", "the vendor", "the agent", "the distributor", "the licensee"),
    *("the tenant", "the client", "the contractor", "the provider", "the other party"),
    *("the carrier", "the landlord", "the lender", "we", "they"),
)
TEXTS = ("it", "it", "this", "the agreement", "the contract", "this contract", "the NDA")
MAY = (
    *("Can {who} {do}", "May {who} {do}", "Could {who} {do}", "{Is} {who} allowed to {do}"),
    *("{Is} {who} free to {do}", "{Is} {who} permitted to {do}", "Does {it} let {whom} {do}"),
    *("{Does} {who} have the right to {do}", "Is it ok to {do}", "Is {doing} allowed"),
    *("Does {it} allow {whom} to {do}", "Is it possible to {do}", "{Is} {who} able to {do}"),
)
MAY_NOT = (
    *("{Is} {who} forbidden to {do}", "{Is} {who} barred from {doing}", "Is {doing} prohibited"),
    *("{Is} {who} prohibited from {doing}", "Does {it} stop {whom} from {doing}"),
    *("Does {it} prevent {whom} from {doing}", "Does {it} restrict {doing}"),
    *("{Does} {who} need consent to {do}", "Is permission required to {do}"),
    *("{Is} {who} not allowed to {do}", "Is there a ban on {doing}"),
    *("{Is} {who} banned from {doing}", "{Is} {who} restricted from {doing}"),
)
MUST = (
    *("Must {who} {do}", "{Does} {who} have to {do}", "{Does} {who} need to {do}"),
    *("{Is} {who} required to {do}", "{Is} {who} obliged to {do}", "Is there a duty to {do}"),
    *("Does {it} require {whom} to {do}", "Will {who} {do}", "{Is} {who} supposed to {do}"),
)
NEED_NOT = ("Can {who} refuse to {do}", "Is {doing} optional", "{Is} {who} free not to {do}")
HAS = (
    *("Is there {do}", "Does {it} have {do}", "Does {it} contain {do}", "Does {it} include {do}"),
    *("Does {it} provide for {do}", "Is there {do} in {it}", "{Is} {who} subject to {do}"),
)
LACKS = ("Is {it} without {do}", "Is {it} free of {do}", "Does {it} lack {do}")
COVERS = (
    *("Does {it} cover {do}", "Is {do} protected", "Is {do} covered", "Does {it} apply to {do}"),
    *("Does confidential information include {do}", "Does {do} count as confidential"),
)
OMITS = ("Is {do} excluded", "Does {it} leave out {do}", "Is {do} exempt")
STATED = ("Does {do}", "Will {do}", "Under {it}, does {do}", "Would {do}")
FRAMES = {
    "holds": (STATED, ()),
    "fails": ((), STATED),
    "allows": (MAY, MAY_NOT),
    "forbids": (MAY_NOT, MAY),
    "requires": (MUST, NEED_NOT),
    "names": (HAS, LACKS),
    "covers": (COVERS, OMITS),
    "omits": (OMITS, COVERS),
}
"""For each list of phrases, the frames that the clause answers with yes, and those with no."""
NARROWER = ("within 30 days", "for 2 years", "for over six months", "above $50,000", "in Germany")


def framed(frame, phrase, draw):
    who = draw.choice(PARTIES)
    verb, _, rest = phrase.partition(" ")
    verb = re.sub(r"(?<=..)e$", "", re.sub(r"^(get|quit|submit|sublet|set)$", r"\1t", verb))
    question = frame.format(
        who=who,
        whom={"we": "us", "they": "them", "I": "me"}.get(who, who),
        Is={"we": "Are", "they": "Are", "I": "Am"}.get(who, "Is"),
        Does="Do" if who in ("we", "they", "I") else "Does",
        it=draw.choice(TEXTS),
        do=phrase,
        doing=f"{verb}ing {rest}".strip(),
    )
    return f"{question}?"


def questions(listed):
    """Each with its detector, whether it is turned, and whether it was written out whole."""
    draw = random.Random(0)
    for name, own in listed.items():
        for is_turned, key in enumerate(("same", "opposite")):
            yield from ((question, name, is_turned, True) for question in own.get(key, []))
            for kind, frames in FRAMES.items():
                count = 1 if len(frames[is_turned]) <= 3 or name == NO_DETECTOR else FRAMES_A_PHRASE
                for phrase in own.get(kind, []):
                    for frame in draw.sample(frames[is_turned], min(count, len(frames[is_turned]))):
                        yield framed(frame, phrase, draw), name, is_turned, False
        for question in draw.sample(own["same"], 3):
            yield f"{question[:-1]} {draw.choice(NARROWER)}?", NO_DETECTOR, False, False


def fit_detectors(table, labels):
    return LogisticRegression(C=30, max_iter=200, tol=3e-4).fit(table, labels)


def fit_turns(table, labels, turned, stances):
    """A column of weights for each detector: what holds for all, for its stance, and for itself."""
    table = sparse.hstack([table, np.full((len(labels), 1), 0.5)]).tocsr()
    own = np.eye(len(stances))
    shares = np.c_[list(stances.values()), np.full(len(own), 0.5), own * 1.5]
    by_row = shares[[list(stances).index(label) for label in labels]]
    wide = sparse.hstack([sparse.diags(share) @ table for share in by_row.T]).tocsr()
    model = LogisticRegression(C=10, solver="liblinear", fit_intercept=False, random_state=0)
    model.fit(wide[labels != NO_DETECTOR], turned[labels != NO_DETECTOR])
    weights = model.coef_.reshape(shares.shape[1], -1).T @ shares.T
    return weights[:-1], weights[-1] * 0.5


def main():
    listed = dict(sorted(tomllib.loads(QUESTIONS.read_text("utf-8")).items()))
    stances = {name: 1 if own.get("permits") else -1 for name, own in listed.items()}
    texts, labels, turned, is_whole = map(np.array, zip(*questions(listed), strict=True))
    names, plain = table_of([question_features(text) for text in texts], least=1)
    embedder = load_models(Settings()).embedder
    vectors = embedder.embed([text.lower() for text in texts])
    centre = vectors.mean(axis=0)
    table = sparse.hstack([plain, (vectors - centre) * VECTOR_SHARE]).tocsr()
    scale = np.where([name[0] == "~" for name in names], MOOD_SHARE, 1)
    moods = plain.multiply(scale).tocsr()

    folds = np.where(is_whole, np.random.default_rng(0).permutation(len(texts)) % FOLDS, -1)
    shares, turns = np.zeros((len(texts), len(listed))), np.zeros(len(texts))
    for own in (folds == fold for fold in range(FOLDS)):
        shares[own] = fit_detectors(table[~own], labels[~own]).predict_proba(table[own])
        weights, bias = fit_turns(moods[~own], labels[~own], turned[~own], stances)
        turns[own] = (moods[own] @ weights + bias)[range(own.sum()), shares[own].argmax(axis=1)]
    given = np.array([*listed])[shares.argmax(axis=1)]
    is_clear = 1 / (1 + np.exp(-np.abs(turns))) >= CLEAR_POLARITY
    taken = (shares.max(axis=1) >= SAME_QUESTION) & is_clear & (given != NO_DETECTOR)
    right = taken & (given == labels) & ((turns > 0) == turned)
    print(f"Of {taken.sum()} taken, the right detector and way round: {right[taken].mean():.0%}")
    asking, near = is_whole & (labels != NO_DETECTOR), is_whole & (labels == NO_DETECTOR)
    print(f"Of {asking.sum()} that have a detector, rightly taken: {right[asking].mean():.0%}")
    print(f"Of {near.sum()} that have none, taken: {taken[near].mean():.0%}")

    model = fit_detectors(table, labels)
    weights, dense = np.split(model.coef_.T, [len(names)])
    turn_weights, turn_bias = fit_turns(moods, labels, turned, stances)
    save(
        QUESTION_WEIGHTS,
        names,
        [*listed, *(f"{name}:turned" for name in listed)],
        pruned(np.c_[weights, turn_weights * scale[:, None]], WEIGHTS_KEPT),
        np.r_[model.intercept_, turn_bias],
        dense=(dense * VECTOR_SHARE).astype(np.float16),
        centre=centre,
        embedder=embedder.id,
    )


if __name__ == "__main__":
    main()
