"""How a message shows that it wants a comparison, or goes on from the one before.

The patterns match `Wording.sketch`: NAME is a named document, DOC and DOCS a word such as "memo",
MORE and MOST a comparative and a superlative, TERM a word of a glossary phrase.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<!\S)(?:{pattern})(?!\S)" for pattern in patterns))


_COUNT = r"(?:two|three|four|five|six|\d)"
_THE = rf"(?:(?:of )?(?:the|these|those|my|our) )?(?:{_COUNT} )?"
_THEM = rf"(?:they|them|these|those|both|DOCS|the {_COUNT})"
_ALIKE = "(?:same|similar|alike|different|identical|comparable|equal|equivalent|consistent)"
_VERB = "(?:have|has|offer|allow|say|cost|include|require|charge|pay|cover|provide|handle|treat)s?"
_LEAD = r"^(?:(?:ok|okay|so|now|and|then|please|can you|could you|thanks|,) )*"

ACROSS = _any(
    rf"(?:both|each|every|either|neither) {_THE}(?:DOCS?|one|of them|of these|of those)(?! year)",
    rf"(?:both|each|either|neither)(?: {_VERB}(?: .*)?)?$",
    r"(?:do|are|did|were|they|me|show|give|list) both(?! part| side| the part)",
    rf"(?:across|between|among|amongst) (?:all )?{_THE}(?:\w+ )?(?:DOCS|them)",
    rf"(?:across|between|among|amongst) (?:all|both|these|those|(?:all|the|these) {_COUNT}$)",
    rf"(?:for|in|of|do|are) (?:all|the) {_COUNT}(?: DOCS|$)",
    rf"(?:for|in|of|do|are) all {_THE}(?:DOCS|of them)",
    r"(?:per|by) DOC$|respective|respectively|one another|each other",
    r"(?:than|to|from|with|not|against|over|outperforms?) the others?(?: one| DOCS?)?$",
    rf"which (?:one|ones|DOCS?|of (?:them|these|those|the {_COUNT}|{_THE}DOCS))"
    r"(?! mention| discuss| talk| refer)",
    r"which \w+ DOC (?:is|has)",
)
"""It asks the same of several documents."""

COMPARING = _any(
    r"compar(?:e|es|ed|ing|ative|atively)|(?<!sales )comparisons?(?! approach)",
    r"versus|vs|differ(?:s|ed|ently)?|(?<!temporary )(?<!timing )differences?|diffs?|redline",
    r"similarit(?:y|ies)|commonalities|distinguish(?:es)?|distinctions?|differentiates?",
    r"discrepanc(?:y|ies)|inconsistencies|trade ?offs?|outliers?|odd one out",
    rf"(?:{_LEAD}|(?:and|they|in|by|to) )contrast(?! agent| medi| dye| ratio| material)",
    r"(?:pros|advantages|strengths|upsides?|benefits) (?:and|&|/|,) "
    r"(?:cons|disadvantages|weaknesses|downsides?|drawbacks)|pros cons",
    r"side by side|head to head|next to each other|(?:stacks?|measures?|match(?:es)?) up",
    r"how (?:far apart|close are|much MORE)|in common(?! area| stock| share)",
    rf"{_LEAD}(?:rank|sort|order|benchmark|weigh|line up|tabulate)(?! of)|ranking|ranked|rank$",
    rf"(?:the|a|any) (?:\w+ )?(?:gap|spread|delta|variance) (?:between|in|on)|{_THEM} apart",
    rf"how {_ALIKE}|^(?:is it the |the )?same(?! for| question| thing| with| but| store)",
    rf"(?:what|anything|are|is|'s) (?:.* )?{_ALIKE}(?:$| about| between| across| here| in)",
    rf"{_THEM} (?:.* )?(?:the same|agree|disagree|overlap|vary|diverge|conflict|match|share)",
    rf"(?:they|DOCS) (?:\w+ )?{_ALIKE}|(?:do|does) the (?:\w+ ){{1,3}}(?:match|vary|agree)$",
    r"what (?:has |have |was |'s |is )?(?:been )?(?:changed|new$|added$|removed$)",
    r"what (?:are|were) the (?:\w+ )?changes$|(?:anything|something) changed?",
    r"(?:chang\w+|new|added|removed) (?:in|since|from) (?:the )?NAME",
    r"which (?:is|are|was|'s|seems|looks) (?!the MOST (?!one|DOC|buy|invest|value|choice|bet)\w)"
    r"(?:\w+ ){0,2}(?:MORE|MOST|\w+er)",
    rf"which (?:{_VERB}|had|gives|would|should|do|will|wins|to (?:buy|choose|pick))",
    r"which (?!is |are |was )\w+ (?:the )?(?:MORE|MOST|first)",
    r"where (?:.* )?MORE$|^MOST .*",
    r"(?:who|whose) (?:.* )?MORE(?! than \d| than \$| info| detail| about)",
    r"who (?!is|are|was|were|'s)\w+ (?:the )?MOST|who wins|winner",
    r"(?:is|are) one (?:of them )?(?:\w+ )?MORE|one (?:\w+ ){1,2}MORE",
    r"(?:the|a|^)\s?(?:MORE|MOST) (?:one|DOC|buy|investment|choice|bet|value)$",
    r"(?:^|(?:is|'s|what) (?:the )?)(?:MORE|MOST)$|help me (?:choose|decide|pick)",
)
"""It asks for a comparison in so many words."""

WITHIN = _any(
    r"YEAR (?:\w+ ){0,3}(?:vs|versus|than|with|to|from|against) (?:\w+ ){0,2}YEAR",
    r"between (?:\w+ )?YEAR and (?:\w+ )?YEAR",
    r"(?:vs|versus|than|with|to|from|against|since) (?:the |its )?"
    r"(?:(?:last|prior|previous) (?:year|quarter|month)|(?:sub)?market$"
    r"|(?:market|industry|national) average)",
)
"""What it compares are two periods, or a document and the world."""

LAWSUIT = _any(r"(?:in|case|of|about|is|cite|mention) NAME (?:v|vs|versus) NAME", "NAME v NAME")
SUMMARY = _any(rf"{_LEAD}(?:summari[sz]e|describe|translate|(?:give me )?(?:a )?summary of)")
COMMAND = _any(r"^compare")

# Which documents, beside those that are named.
EVERY = _any(
    rf"all(?: {_THE}DOCS| {_COUNT}| of them| of these|$| but| except)|every DOC|everything$"
)
ONLY = _any(r"just|only|alone")
OTHER_ONE = _any(r"the other(?:$| one| DOC)")
OTHERS = _any(
    r"others|everything else|the rest(?:$| on| in| for| of the DOCS)",
    rf"(?:the|any|all|every) (?:other|remaining)(?: {_COUNT})?"
    r"(?:$| one| ones| DOCS?| on| in| for| is| has| say| 's)",
)
AGAINST_THE_REST = _any(
    r"NAME (?:\S+ ){0,3}(?:compares?|differs?|stacks? up|measures? up|ranks?|stands? out|apart)"
    r"(?:$| on| in| for)",
    r"^(?:why |how much )?(?:is|are|does|was) (?:.* )?NAME (?:.* )?(?:MORE|MOST)(?:$| one| DOC)",
    r"^does (?:the )?NAME (?:have|offer) (?:a |the )?(?:MORE|MOST)(?!.* than)",
    r"^how much MORE is (?:the )?NAME$",
    r"NAME (?:different|unique|special)$|(?:different|unique) (?:about|in) (?:the )?NAME$",
)
"""It names one document and leaves the other side understood."""
AGAINST_THE_LAST = _any(
    r"(?:it|that|this|them|they|those|these|both)(?: one| DOC)? "
    r"(?:(?:compared?|differs?|different|stacks? up|MORE) )?"
    r"(?:with|to|against|than|from|vs|versus|and) (?:the )?NAME",
    rf"{_LEAD}(?:vs|versus|against|(?:compared?|comparison) (?:with|to|against)) (?:the )?NAME",
    rf"{_LEAD}(?:also )?(?:add|include|throw in|bring in) (?:the )?NAME|NAME (?:too|as well)$",
)
"""It sets a named document against those of the last answer."""
CHANGED = _any(
    r"^(?:did|has|have|was|were|how (?:much )?(?:did|has|have)) .* "
    r"(?:changed?|increased?|decreased?|grown?|risen?|fall(?:en)?|go(?:ne)? (?:up|down)|evolved?)$",
    r"over time|over the years|year over year|yoy",
)
"""A comparison, if the documents are versions or years of one thing."""
CHANGED_IN = _any(r"(?:changed|changes|new|added|removed) in (?:the )?NAME")
CHANGED_SINCE = _any(r"(?:changed?|changes|new|added|removed) (?:since|from) (?:the )?NAME")

# What the conclusion should answer.
SAMENESS = _any(r"similarit(?:y|ies)|commonalities|in common|similar|alike|overlap|agree|share$")
DIFFERENCE = _any(r"differ\w*|contrast")
RANKING = _any(r"rank|ranking|ranked|sort|order")
JUDGEMENT = _any(r"pros|advantages|strengths|should (?:i|we)|recommend|prefer|choose|pick|winner")

# Follow-ups.
GOING_ON = _any(
    r"^(?:(?:ok|okay|so|thanks|great|,) )*(?:and|also|now|then|next|plus|(?:what|how) about"
    r"|same for|(?:do )?the same|same (?:question|thing)|in terms of|just|only)",
    r"too$|as well$|instead$|again$",
)
IT = _any(r"^why$|it|its|that one|(?:that|this) DOC")
THEY = _any(r"they|them|their|theirs|those|these|both|the two")
BARE_COMPARATIVE = _any(
    r"(?:which|who)(?: one| DOC)? (?:is|'s|has) (?:the )?(?:MORE|MOST)$|NAME MORE$"
)
CLAUSE = _any(
    r"is|are|was|were|do|does|did|can|could|should|would|will|has|have|'s the|why|who|when|where",
    r"which|(?:what|how)(?! about)|summari[sz]e|describe|explain|list|tell|hello|hi|i|my",
    r"^(?:(?:ok|okay|great|thanks|thank you|,) ?)+$",
)
"""It is a sentence of its own, and not a fragment such as "the occupancy?"."""

# Whether a standard question asks for something that a document would state.
VALUE = _any(
    rf"{_LEAD}(?:what|who) (?:is|are|was|were|'s|the)",
    rf"{_LEAD}(?:how (?:much|many)|(?:what|how) about|summari[sz]e|list|describe)",
    rf"{_LEAD}(?:give|show|tell|find)",
    rf"{_LEAD}what (?:\w+ ){{1,3}}(?:is|are|does|do)|says? (?:about|on)",
)
FREE_FORM = _any(r"if|when|why|whether|happens?|should|could|would|mean|means|going on|my|i")
