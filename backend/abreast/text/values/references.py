"""Numbers that name something and measure nothing: sections, list markers, telephones, codes."""

import re

from abreast.text.values.dates import MONTH

_PART = (
    r"(?:section|subsection|article|clause|paragraph|exhibit|schedule|appendix|annex|item|note|part"
    r"|chapter|page|rule|form|figure|table|suite|box|regulation|topic|asc|asu|ias|ifrs|iso)"
)
_LABEL = r"[0-9]++[a-z]?(?:[.-][0-9]++[a-z]?)*+(?: ?\([a-z0-9]{1,4}\))*+"
_JOIN = r"(?:,? (?:and|or|through|to)|,|-) *+"
_IN_FOLDED = re.compile(
    rf"\b{_PART}(?:s ++{_LABEL}(?:{_JOIN}{_LABEL})*+"
    rf"| ++{_LABEL}(?:{_JOIN}(?=[0-9]+(?:\.[0-9]|\([a-z]\))){_LABEL})*+)(?!,[0-9]{{3}})"
    rf"|(?:§|\bnos?\.|\bsec\.|#) *+{_LABEL}"
    r"|\b(?:(?:tele)?phone|tel|fax|facsimile|file number)[.:]? *+[0-9+(][0-9 ().-]{4,22}"
    r"|\b[0-9]{1,2} ++(?:u\.s\.c\.|c\.f\.r\.|cfr\b)[ §]*+[0-9.]*+"
    r"|\b(?:10|8|6|11|20|40)-[kqf]\b|\b40[13] ?\(?[kb]\b"
    r"|\([0-9]{1,2}\)|\[[0-9]{1,3}\]"
    r"|(?:\+?\b1[ .-]?)?(?:\([0-9]{3}\) ?-?|\b[0-9]{3}[.-])[0-9]{3}[ .-][0-9]{4}\b"
    r"|\+[0-9]{1,3}(?:[ .-]\(?[0-9]{1,5}\)?){3,5}"
    r"|\b[0-9]{5}-[0-9]{4}\b|\b[0-9]{2,3}-[0-9]{5,}\b|\b[0-9]++(?:-[0-9]++){2,}"
    r"|\b[0-9]{1,2}:[0-9]{2}\b|\b[0-9]{1,2} ?[ap]\.m\b|(?<![0-9.,])\b0[0-9]++"
    rf"|\b(?!may [0-9]+ [a-z]){MONTH}\.? ++[0-3]?[0-9]\b(?![.,][0-9])"
)
_STATE = (
    "(?i:Alabama|Alaska|Arizona|Arkansas|California|Carolina|Colorado|Connecticut|Dakota|Delaware"
    "|Florida|Georgia|Hampshire|Hawaii|Idaho|Illinois|Indiana|Iowa|Island|Jersey|Kansas|Kentucky"
    "|Louisiana|Maine|Maryland|Massachusetts|Mexico|Michigan|Minnesota|Mississippi|Missouri|Montana"
    "|Nebraska|Nevada|Ohio|Oklahoma|Oregon|Pennsylvania|Tennessee|Texas|Utah|Vermont|Virginia"
    "|Washington|Wisconsin|Wyoming|York)"
)
US_PLACE = re.compile(
    rf"(?:, [A-Z]{{2}}|\b(?=[A-Z]){_STATE},?) [0-9]{{5}}\b"
    rf"|\b(?i:state|commonwealth) (?i:of) (?:\w+ )?{_STATE}\b|\bDelaware (?i:corporation|limited)"
)
_STREET = (
    r"(?:Street|St|Avenue|Ave|Road|Rd|Drive|Boulevard|Blvd|Lane|Way|Parkway|Plaza|Circle"
    r"|Highway|Broadway)\b"
)
_AS_PRINTED = re.compile(
    r"(?:\A\s*+|[.;]\s++|:\s++(?=1[.)])|\n *+)[0-9]{1,2}(?:(?:\.[0-9]{1,2})*+[.)]\s"
    r"|(?:\.[0-9]{1,2})++\s++(?=[A-Z(“\"]))"
    rf"|\b(?=[A-Z])(?:[A-Z]\.?[A-Z]\.?|{_STATE}),?\s++[0-9]{{5}}\b(?![.,][0-9])"
    rf"|\b[0-9]{{1,5}}\s++(?:[A-Z0-9][\w.]{{0,15}}+\s++){{0,3}}{_STREET}"
)


def reference_positions(text: str, folded: str) -> set[int]:
    """The positions of the characters that belong to references."""
    matches = [*_IN_FOLDED.finditer(folded), *_AS_PRINTED.finditer(text)]
    return {position for match in matches for position in range(*match.span())}
