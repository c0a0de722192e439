"""The small words of English by class. Every stop list is made of these."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
DEMONSTRATIVES = word_set("this that these those")
QUANTIFIERS = word_set("all any both each either every neither some")

GENDERED_PRONOUNS = word_set("he him his she her")
THIRD_PERSON = GENDERED_PRONOUNS | word_set("it its they them their")
PRONOUNS = THIRD_PERSON | word_set("i me my we us our you your")
QUESTION_WORDS = word_set("what which who whom whose when where why how")

BE = word_set("be been being is are was were")
DO = word_set("do does did")
HAVE = word_set("have has had")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | DO | HAVE | MODALS

PREPOSITIONS = word_set("about as at by for from in into of on to with")
PARTICLES = word_set("above below down off out over under up")
CONJUNCTIONS = word_set("and but if or so than")

NEGATIONS = word_set("no not non never none nobody nothing nowhere neither nor")
CONDITIONS = word_set("if unless except only without until excluding provided")

STOP_WORDS = (
    # "A" tells Property A from Property B.
    (ARTICLES - {"a"})
    | DEMONSTRATIVES
    | (PRONOUNS - GENDERED_PRONOUNS)
    | QUESTION_WORDS
    | (AUXILIARIES - {"may", "might", "must"})
    | PREPOSITIONS
    | CONJUNCTIONS
    | word_set("any please s such then there")
)
"""What search and the fitted models pass over. A change here calls for fitting them again."""
