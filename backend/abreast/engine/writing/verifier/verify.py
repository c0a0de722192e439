"""A text, its passages and the table go in; a verification comes out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.writing.markup import MARK
from abreast.engine.writing.verifier import marks
from abreast.engine.writing.verifier.attribution import (
    NamedDocument,
    Names,
    Owners,
    aspect_spans,
    owners,
    rank_claims,
)
from abreast.engine.writing.verifier.claims import claims_in, statements, unconfirmed
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.figures import DIGITS, Figure, Sources, figures
from abreast.platform.models.inference import Entailment
from abreast.text.sentences import sentences
from abreast.text.tokens import Span
from abreast.text.values.value import YEAR_UNIT
from abreast.text.words import listed, unpunctuated

_MARKUP = re.compile(r"^[ \t]*(?:#+ *)?\**\d{1,2}[.)](?= )|\*+|\\(?=[^\w\s\[])", re.M)
_MARKS = re.compile(rf"{MARK.pattern}(?:[ ,]*{MARK.pattern})*")
_YARDSTICK = re.compile(r"\b(?:than|unlike|like|against|versus|compared|same)\b", re.I)
_QUOTATION = re.compile(r'["“]([^"“”\s][^"“”]*)["”]')
_PRONOUN = re.compile(r"\W*(?:\w+, )?its?\b", re.I)
_SEVERAL = re.compile(r"\b(?:other|both|they|their|each|rival|latter|former|contrast)\b", re.I)
_COMPARING = re.compile(
    r"\b(?:(?:high|low|great|larg|small|long|short|cheap|dear|earli|lat|few)er|more|less|than|"
    r"by|differ\w*|gap|range|spread|apart|above|below|exceed\w*|median|extra"
    r"|additional|(?:in|de)creas\w+|rise|drop|up|down|premium|discount|advantage|pp|points?|bps)\b",
    re.I,
)
_THE_USER = re.compile(r"\byour?\b[^,;]*$", re.I)
_ABOUT_THE_ANSWER = re.compile(
    r" (?:\w+ )?(?:differences|points|documents|ways|reasons|things|respects|areas|factors)\b"
)
SHORTEST_QUOTATION = 4
"""In words. Fewer in quotation marks are a term, not a quotation."""


@dataclass(frozen=True)
class Verification:
    markdown: str
    """The text with its marks in one form, and without those that point at nothing."""
    citations: tuple[Citation, ...]
    """One for each mark, in order."""
    doubts: tuple[str, ...]
    """A sentence for the reader on each thing that the sources do not bear out."""

    @property
    def verified(self) -> bool:
        return not self.doubts


def verify(
    markdown: str,
    evidence: Evidence,
    entailment: Entailment | None = None,
    *,
    is_draft: bool = False,
) -> Verification:
    """Checks one paragraph's citations, figures, quotations and rankings by code and, with
    `entailment`, its claims in words alone. A draft claims only where it cites."""
    markdown, false_marks = marks.without_false_marks(marks.tidied(markdown), evidence)
    cited = [p for mark in MARK.finditer(markdown) for p in marks.passages_at(mark, evidence)]
    sources = Sources(evidence, evidence.citable if is_draft else list(dict.fromkeys(cited)))
    reading = _Reading(evidence, sources, is_draft)
    doubts = ["It cited a page that it was not given."] * bool(false_marks)
    doubts += reading.doubts(_MARKUP.sub("", markdown))
    if not (doubts or cited or reading.checked or is_draft):
        doubts.append("It cites nothing that could be checked.")
    if entailment and not doubts:
        doubts += unconfirmed(claims_in(reading.worded, evidence, is_draft), evidence, entailment)
    citations = tuple(marks.citations(markdown, evidence))
    return Verification(markdown, citations, tuple(dict.fromkeys(doubts)))


class _Reading:
    """Goes through one paragraph, sentence by sentence."""

    def __init__(self, evidence: Evidence, sources: Sources, is_draft: bool) -> None:
        self._is_draft = is_draft
        self._evidence = evidence
        self._sources = sources
        self._names = Names(evidence.columns)
        self._ids = {column.tag: column.document_id for column in evidence.columns}
        self.checked = False
        self.worded: list[str] = []
        """The statements that have no figure or ranking to check, with their marks."""

    def doubts(self, text: str) -> Iterator[str]:
        yield from self._false_quotations(text)
        subject: list[NamedDocument] = []
        for marked in sentences("\n".join(_tables_as_sentences(text.splitlines()))):
            sentence = _blanked(marked, (mark.span() for mark in MARK.finditer(marked)))
            names = self._names.find(sentence)
            if _PRONOUN.match(sentence) and all(n.start > _first_digit(sentence) for n in names):
                names = subject[:1] + names
            elif not names and len(subject) == 1 and not _SEVERAL.search(sentence):
                names = subject
            subject = [
                NamedDocument(id, 0, 0) for id in dict.fromkeys(n.document_id for n in names)
            ]
            yield from self._crossed_marks(marked)
            yield from self._false_figures(marked, sentence, names)
            ranks = list(rank_claims(sentence, names, self._evidence.rows))
            self.worded += [] if ranks else filter(self._is_wording, statements(marked))
            for name, row, word, holds in ranks:
                self.checked = True
                if not holds:
                    who = self._evidence.name(name.document_id)
                    yield f"The table does not show “{row.aspect}” as {word} for {who}."

    def _is_wording(self, marked: str) -> bool:
        plain = MARK.sub("", marked)
        unnamed = _blanked(plain, ((name.start, name.end) for name in self._names.find(plain)))
        return all(self._is_aside(figure, unnamed) for figure in figures(unnamed))

    def _false_quotations(self, text: str) -> Iterator[str]:
        known = [unpunctuated(source) for source in (*self._sources.texts, self._evidence.asked)]
        for quotation in _QUOTATION.findall(text):
            parts = [unpunctuated(part) for part in re.split(r"…|\.\.\.", MARK.sub("", quotation))]
            is_found = all(any(part in source for source in known) for part in parts)
            if len(quotation.split()) >= SHORTEST_QUOTATION and not is_found:
                yield "A quotation is in none of the cited passages."

    def _crossed_marks(self, marked: str) -> Iterator[str]:
        """Words on one document that cite only another. Figures have their own test."""
        start = 0
        for run in _MARKS.finditer(marked):
            said, start = marked[start : run.start()], run.end()
            named = {name.document_id for name in self._names.find(said)}
            cited = {self._ids[mark[1]] for mark in MARK.finditer(run[0])}
            is_plain = not (figures(said) or _SEVERAL.search(said) or _YARDSTICK.search(said))
            if len(named) == 1 and not named & cited and is_plain:
                yield f"What it says of {self._evidence.name(*named)} is cited to another document."

    def _false_figures(
        self, marked: str, sentence: str, names: Sequence[NamedDocument]
    ) -> Iterator[str]:
        unnamed = _blanked(sentence, ((name.start, name.end) for name in names))
        found = [figure for figure in figures(unnamed) if not self._is_aside(figure, unnamed)]
        is_own = self._is_draft and not MARK.search(marked)
        if is_own:  # The user may dictate a proposal.
            found = [figure for figure in found if not self._sources.is_the_users(figure)]
        claims = [figure for figure in found if not self._is_derived(figure, sentence)]
        self.checked = self.checked or bool(found)
        for figure in claims:
            said_of = owners(figure, sentence, claims, names, list(self._ids.values()))
            if doubt := self._doubt(figure, said_of, marked, sentence):
                yield doubt
        # Section and page numbers, and whatever else is written with digits.
        for digits in DIGITS.findall(_blanked(unnamed, (f.span for f in figures(unnamed)))):
            is_dictated = is_own and digits in DIGITS.findall(self._evidence.asked)
            if digits not in self._sources.digits and not is_dictated:
                yield _nowhere(digits)

    def _is_aside(self, figure: Figure, sentence: str) -> bool:
        """True for a period, the "two" of "the two leases", and the user's own criterion."""
        start, end = figure.span
        if figure.text.isalpha() and not figure.value.unit:
            is_all = figure.value.magnitude == len(self._ids)
            is_all &= sentence[:start].lower().endswith(("the ", "all ", "these "))
            return is_all or bool(_ABOUT_THE_ANSWER.match(sentence, end))
        if self._sources.is_the_users(figure) and _THE_USER.search(sentence[:start]):
            return True
        if figure.value.unit == YEAR_UNIT and self._sources.is_label(figure):
            return True
        return self._sources.is_label(figure) and not self._sources.stating(figure)

    def _is_derived(self, figure: Figure, sentence: str) -> bool:
        """A difference or a median from the table, and worded as one."""
        if not self._sources.is_computed(figure):
            return False
        start, end = figure.span
        near = " ".join([*sentence[:start].split()[-4:], figure.text, *sentence[end:].split()[:3]])
        return bool(_COMPARING.search(near))

    def _doubt(self, figure: Figure, said_of: Owners, marked: str, sentence: str) -> str | None:
        stating = self._sources.stating(figure)
        if not stating:
            return _nowhere(figure.text)
        lacking = [id for id in said_of.ids if id not in stating]
        if lacking and (said_of.each or len(lacking) == len(said_of.ids)):
            who = listed([self._evidence.name(id) for id in lacking], "or")
            return f"“{figure.text}” is not what the cited passages or the table give for {who}."
        if self._is_miscited(figure, [id for id in said_of.ids if id in stating], marked):
            return f"“{figure.text}” is cited to the wrong document."
        if len(said_of.ids) == 1 and (row := self._other_row(figure, said_of.ids[0], sentence)):
            return f"The table gives “{figure.text}” under “{row}”."
        return None

    def _is_miscited(self, figure: Figure, stating: Sequence[str], marked: str) -> bool:
        """Only where the marks can belong to no other figure."""
        own = re.compile(rf"\)?(?: *{MARK.pattern})+").match(marked, figure.span[1])
        since_last_mark = MARK.split(marked[: figure.span[0]])[-1]
        if not own or figures(since_last_mark):
            return False
        return not any(self._ids.get(mark[1]) in stating for mark in MARK.finditer(own[0]))

    def _other_row(self, figure: Figure, document_id: str, sentence: str) -> str | None:
        """The row that holds the figure, when the sentence gives it as the value of another."""
        holding = self._sources.rows_holding(figure, document_id)
        if not holding or any(aspect_spans(row, sentence) for row in holding):
            return None
        for row in self._evidence.rows:
            for _, end in aspect_spans(row, sentence[: figure.span[0]]):
                if re.fullmatch(r":? *(?:of|is|was|at)? *", sentence[end : figure.span[0]]):
                    return holding[0].aspect
        return None


def _nowhere(figure: str) -> str:
    return f"“{figure}” is in neither the cited passages nor the table."


def _first_digit(sentence: str) -> int:
    digits = DIGITS.search(sentence)
    return digits.start() if digits else len(sentence)


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _tables_as_sentences(lines: Sequence[str]) -> Iterator[str]:
    """Each cell of a Markdown table becomes a line, after its column's and its row's headings."""
    headers: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if not line.lstrip().startswith("|"):
            headers = []
            yield line
        elif not headers:
            headers = cells
            yield from cells
        else:
            headers += [""] * (len(cells) - len(headers))
            yield from (f"{headers[at]} {cells[0]}: {cells[at]}" for at in range(1, len(cells)))
