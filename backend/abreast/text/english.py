"""The plain English of questions. Words of a trade belong in the glossary."""

from abreast.text.grammar import (
    ARTICLES,
    MODALS,
    PARTICLES,
    PRONOUNS,
    QUANTIFIERS,
    STOP_WORDS,
    word_set,
)
from abreast.text.values.numerals import CARDINALS, FIRST_ORDINALS

NUMBERS = {word: n for word, n in CARDINALS.items() if 1 <= n <= 10}
ORDINALS = {word: n for n, word in enumerate(FIRST_ORDINALS[:10], 1)}

FILE_NOUNS = word_set("doc document file pdf upload attachment version one")
"""What a document can be called whatever it is about."""

PARTS = word_set(
    """section page clause article exhibit schedule annex appendix class series note item table
    figure paragraph chapter year month day floor level tier phase type grade suite unit top q"""
)
"""A letter or number after one of these is not the name of a document."""

HIGHER = word_set("higher highest greater greatest larger largest bigger biggest longer longest")
HIGHER |= word_set("more most later latest faster fastest")
LOWER = word_set("lower lowest smaller smallest shorter shortest less least fewer fewest")
LOWER |= word_set("earlier earliest sooner soonest slower slowest")
BETTER = word_set("better best worse worst stronger strongest weaker weakest safer safest riskier")
BETTER |= word_set("riskiest stricter strictest preferable superior")
GRADES = HIGHER | LOWER | BETTER

COMPARING = word_set(
    """compare compares compared comparing comparison comparisons comparative versus vs differ
    differs differed differing difference differences differently diff diffs similarity
    similarities distinguish distinguishes distinction distinctions discrepancy discrepancies
    inconsistencies commonalities rank ranking ranked tradeoffs tradeoff redline"""
)
"""Words that are never part of an aspect."""

EDITING = word_set(
    """change changes changed edit edits edited revisions revised modified modifications altered
    updated added additions removed deleted deletions moved"""
)

OFTEN_MISSPELT = word_set(
    """compare comparison comparing versus difference differences different differ similarities
    between cheaper cheapest higher highest which contrast"""
)
LOOKALIKES = word_set(
    """compart verses verse deference defer dither differed differs cheaters cheater
    witch winch contract contracts contras hither differential differently compared compares
    compete cheapen comprising comprise diffuse coopering"""
)
"""Real words that are one slip away from one of `OFTEN_MISSPELT`."""

SHORTHAND = {
    "whats": "what",
    "hows": "how",
    "wich": "which",
    "wat": "what",
    "teh": "the",
    "btw": "between",
    "btwn": "between",
    "cmp": "compare",
    "compair": "compare",
    "compere": "compare",
    "pls": "please",
    "plz": "please",
    "abt": "about",
}

JOINING = word_set(", ; : ? ! . - – — & / + and or plus then also")
"""What stands between two aspects."""

GRAMMAR = STOP_WORDS.union(
    ARTICLES,
    PRONOUNS,
    MODALS,
    QUANTIFIERS,
    PARTICLES,
    word_set(
        """'s 't 're 'd 'll 'm 've other others another between among amongst across against not no
        except excluding without too well just only also now ok okay instead again here vs am don
        doesn isn aren let lets many much very really same itself together"""
    ),
)

ASKING = word_set(
    """tell show give list put make makes create build draw lay explain describe summarize
    summarise outline highlight identify find see know want need like look looks looking help get
    gets say says said mention mentions mentioned state states stated listed given provided
    offer offers provide provides include includes allow allows allowed permit permits require
    requires pay pays charge charges come comes go goes think recommend choose pick prefer decide
    buy take sign invest thanks thank hi hello kindly quickly briefly add drop remove ignore skip
    leave keep use reported generates generate earns earn carries carry handle handles treat
    treats deal disclosed break evaluate assess analyze analyse review check perform performs
    outperform outperforms torn gone went swap replace spend spends spent got"""
)
"""Verbs that frame a question. One that is also a noun stays when it ends an aspect."""

VAGUE = word_set(
    """key main major important notable significant material overall quick brief short detailed
    full general biggest side stack stacks measure weigh head toe apart far common alike similar
    different comparable identical equal consistent contrast pros cons advantages disadvantages
    strengths weaknesses upsides downsides benefits drawbacks trade offs gap spread delta changed
    change changes new table chart summary overview breakdown analysis thing things stuff
    everything anything something ways way respect regard regards regarding concerning terms basis
    based wise relative according sort sorted order match matches line agree disagree overlap vary
    varies stand stands sets set winner wins outlier outliers odd choice bet investment good
    attractive favorable favourable respective respectively uploaded attached rest remaining
    numbers figures details points aspects benchmark separates share shared next close per one
    few"""
)
"""Words that name no aspect by themselves."""

NOT_NAMES = GRAMMAR | COMPARING | GRADES
