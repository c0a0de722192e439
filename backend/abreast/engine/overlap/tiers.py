"""What similarity alone proposes for a paragraph, before the judge has its say."""

from abreast.engine.overlap.decision import Action, Analysis, Tier
from abreast.platform.settings import Settings
from abreast.text.words import listed


def tier_of(similarity: float, at_other_depth: bool, settings: Settings) -> Tier:
    if similarity >= settings.repetition_high_threshold:
        spared = at_other_depth and similarity < settings.repetition_other_depth_threshold
        return "medium" if spared else "high"
    if similarity >= settings.repetition_medium_threshold:
        return "medium"
    return "low" if similarity >= settings.repetition_low_threshold else "none"


def propose(analysis: Analysis, settings: Settings) -> tuple[Action, str]:
    """The action of the paragraph's tier, and the reason."""
    match analysis.tier:
        case "high":
            return "SKIP", "Nearly the same as an earlier paragraph."
        case "medium":
            close = "Close to an earlier paragraph"
            if analysis.novelty >= settings.repetition_novelty_threshold:
                return "FLAG", f"{close}, but {analysis.novelty:.0%} of its concepts are new."
            if analysis.new_perspectives:
                return "FLAG", f"{close}, but from another perspective."
            return "SKIP", f"{close}, with few new concepts."
        case "low":
            related = "Related to an earlier paragraph"
            if analysis.new_elements:
                return "ACCEPT", f"{related}, with new {listed(analysis.new_elements)}."
            return "FLAG", f"{related}, with no new example, equation, reference or depth."
        case "none":
            return "ACCEPT", "Unlike anything said before."
