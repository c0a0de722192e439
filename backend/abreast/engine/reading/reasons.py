"""Why a candidate won, in words: the groups of features that raised its score most."""

from collections import defaultdict

from abreast.documents.headings import topic
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.scoring import STAGES, load_scorer

MOST_REASONS = 4
LONGEST_NAME = 80


def reasons(pool: Pool, candidate: Candidate) -> tuple[str, ...]:
    weights: dict[str, float] = defaultdict(float)
    for stage in STAGES[: 1 + sum(f"{name}.score" in candidate.features for name in STAGES)]:
        for name, moved in load_scorer(stage).ranker.contributions(candidate.features).items():
            weights[name.partition(".")[0]] += moved
    said = _sentences(pool, candidate)
    groups = sorted((g for g in said if said[g] and weights[g] > 0), key=lambda g: -weights[g])
    return tuple(said[group] for group in groups[:MOST_REASONS])


def _sentences(pool: Pool, candidate: Candidate) -> dict[str, str]:
    """For each group, what is true of the candidate. Empty where nothing is."""
    fact, own = candidate.fact, defaultdict(float, candidate.features)
    label = _quoted(candidate.label.text) if candidate.label else ""
    heading, places = topic(fact.passage.heading), int(own["agreement.places"])
    is_named, is_field = candidate.match.fit > 0.5, label and not fact.in_prose
    how = "headed" if candidate.clause else "beside the words" if fact.in_prose else "labelled"
    sentences = {
        "label": is_named and f"It is {how} {label}.",
        "meaning": is_field
        and not is_named
        and f"Its label, {label}, is near in meaning to what was asked.",
        "column": fact.around.header and f"It is in the column {_quoted(fact.around.header)}.",
        "context": f"It stands under {_quoted(heading)}, where this is usually stated."
        if own["context.usual_section"] == 1
        else not is_named
        and own["context.words_in_heading"] > 0.7
        and "The words asked for stand around it.",
        "period": f"It is for {pool.aspect.year}, as asked."
        if own["period.is_asked"] == 1
        else own["period.is_latest"] > 0 and "It is for the latest period shown.",
        "cue": own["cue.count"] and "Its sentence has the customary wording.",
        "clause": own["clause.sentence_words"] > 0.7 and "The clause names what was asked.",
        "type": own["type.fit"] > 0.5
        and not candidate.clause
        and "It is the kind of value asked for.",
        "place": own["place.opens"] and "It stands at the start of the document.",
        "agreement": places > 1 and f"It is printed in {places} places.",
        "rivals": own["rivals.lead"] > 0.1 and "No other value fits the words as well.",
        "relevance": own["relevance.score_lead"] > 0 and "The ranking model put it first.",
        "reader": own["reader.overlap"] > 0 and "The reading model points to it.",
        "chooser": own["chooser.start_lead"] > 0 and "The choosing model prefers it to the others.",
    }
    return {group: said if isinstance(said, str) else "" for group, said in sentences.items()}


def _quoted(text: str) -> str:
    text = text.strip(" :")
    return f"“{text[:LONGEST_NAME]}{'…' * (len(text) > LONGEST_NAME)}”"
