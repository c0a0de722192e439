"""The options of a page that have a box to tick: their words, their state and their question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from abreast.documents.facts.fact import Holder, Label, Place, Relation, Sentence, Surroundings
from abreast.documents.facts.layout import Layout, Segment
from abreast.documents.headings import topic
from abreast.documents.passage import Passage
from abreast.text.sentences import sentence_spans, sentences
from abreast.text.tokens import Span
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Mention

SHORT_OPTION = 6
"""In words. A longer one is a sentence."""
LONGEST_QUESTION = 160
MOST_ROWS = 40
"""Between a box and the header of its column."""

NONE_TICKED = "It stands beside a box, and no box on its page is ticked."

EMPTY_BOX = re.compile(r"[☐□◻❏❐❑❒○◯]|\[[ _]?\]|(?<!\w)\( \)")
TICK = re.compile(r"[☒☑⊠✅🗹🗷◉⦿]|\[ ?[xX✓✔✗✘√] ?\]|\( ?[✓✔✗✘√•] ?\)")
_MARK = re.compile(
    rf"(?P<empty>{EMPTY_BOX.pattern})|(?P<tick>{TICK.pattern})"
    r"|[✓✔■●]|\( ?[xX] ?\)|(?<= )X$|^X(?= )",
    re.M,
)
_EMPTY_OF = {"■": "□", "●": "○"}
_WORD = re.compile(r"[^\W_]")
_GOES_ON = re.compile(r"[a-z\d$€£₹(–—-]|[A-Z]{3} ?\d")
_NEXT_LABEL = re.compile(r"(?<= )[A-Z][^\s:?]*(?: [a-z][^\s:?]*){0,8}[:?]")
_LAST_NAME = re.compile(r"(?:(?<!\S)[A-Z]\S* )*\S+\Z")
_JOINT = re.compile(r"[\s,;/|.]*(?:\b(?:or|OR)\b[\s,]*)?\Z")
_ASIDE = re.compile(
    r"[(\[]?\b(?:please )?(?:tick|check|select|choose|mark) "
    r"(?:(?:only|one|all|as|(?:the|an?) (?:\w+ )?(?:box|option))\b[^:.)\]]*[)\]]?"
    r"|(?:the|an?|your) )",
    re.I,
)
_CHOSEN = re.compile(r"\b(?:select(?:ed|ion)?|chosen|choice|tick(?:ed)?|checked)\b", re.I)


@dataclass(frozen=True)
class Option:
    place: Place
    box: Place
    is_ticked: bool
    question: Label | None
    line: Place
    """What to quote: the words and boxes around it."""


class Choices:
    """What the options of a page mean for one of its passages."""

    def __init__(self, on_page: Sequence[Option], position: int) -> None:
        self._options = [o for o in on_page if position in (o.place.position, o.box.position)]
        ticked = {option.place for option in on_page if option.is_ticked}
        others = [option.place for option in self._options if option.place not in ticked]
        # On a page without a tick, the boxes may be a list's bullets, or their ticks unreadable.
        self.unticked, self._open = (others, []) if ticked else ([], others)

    def is_unticked(self, place: Place) -> bool:
        return any(map(place.overlaps, self.unticked))

    def is_open(self, place: Place) -> bool:
        return any(map(place.overlaps, self._open))

    def as_ticked(
        self, sentence: Sentence, around: Surroundings, in_prose: bool
    ) -> Iterator[Holder]:
        """Without boxes and unticked options. A ticked one is a field, named by its question."""
        place = sentence.place
        if self.unticked:
            labels = (
                own for own in around.labels if not (own.place and self.is_unticked(own.place))
            )
            around = replace(
                around, labels=tuple(own for own in labels if not EMPTY_BOX.search(own.text))
            )
        own = [o for o in self._options if o.place.overlaps(place) or o.box.overlaps(place)]
        if not own:
            yield sentence, around, in_prose
            return
        ticked = [option for option in own if option.is_ticked and option.place.overlaps(place)]
        boxes = [option.box for option in own]
        hidden = [*boxes, *self.unticked, *(option.place for option in ticked if not in_prose)]
        if rest := sentence.without(hidden):
            asked = (option.question for option in ticked[:1] if in_prose)
            above = [q for q in asked if q and not (q.place and q.place.overlaps(place))]
            yield rest, replace(around, labels=(*above, *around.labels)), in_prose
        for option in ticked:
            start, end = max(option.place.start, place.start), min(option.place.end, place.end)
            text = sentence.passage.text[start:end]
            is_asked = option.question and option.question.text.endswith((":", "?"))
            is_field = not in_prose or (is_asked and len(text.split()) <= SHORT_OPTION)
            if is_field and (words := replace(sentence, text=text, offset=start).without(boxes)):
                yield words, _as_field(option, around, topic(sentence.passage.heading)), False


def _as_field(option: Option, around: Surroundings, heading: str) -> Surroundings:
    """Its neighbours are the other options, and do not name it. Nor does a heading that stands
    close over its column's header."""
    own = (
        label._replace(text=label.text.removeprefix(f"{heading} "))
        for label in around.labels
        if label.relation is Relation.COLUMN or (label.place and label.place.overlaps(option.place))
    )
    labels = (*filter(None, [option.question]), *own)
    line = option.line if option.line.position == option.place.position else None
    return replace(around, labels=labels, row="", line=line, column_size=0, is_label=False)


def options_on(
    passages: Sequence[Passage], positions: Sequence[int], layout: Layout
) -> list[Option]:
    """`positions` are those of one page."""
    if not any(_MARK.search(passages[at].text) for at in positions):
        return []
    lines = [
        _Line(passages[at], Place(at, *found.span()), layout)
        for at in positions
        for found in re.finditer(r".+", passages[at].text)
    ]
    page = "\n".join(line.text for line in lines)
    marks = {found[0]: found.lastgroup for found in _MARK.finditer(page)}
    checked = _beside_checks(lines)
    for line in lines:
        line.boxes = [box for box in line.marks() if _is_box(box, line, marks, checked)]
    options: list[Option] = []
    question: Label | None = None
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if not line.boxes:
            question = line.asked(question)
        elif own := list(line.options(question, following)):
            options += own
            question = own[-1].question
    return options + list(_passed_over(lines, options))


def _beside_checks(lines: Sequence["_Line"]) -> set[str]:
    """The marks that share a list with a bare check. A line without a mark ends a list."""
    runs = groupby(([mark[0] for mark in line.marks()] for line in lines), bool)
    lists = ({sign for own in run for sign in own} for _, run in runs)
    return {sign for own in lists if own & {"✓", "✔"} for sign in own}


def _is_box(
    mark: re.Match[str], line: "_Line", marks: dict[str, str | None], checked: set[str]
) -> bool:
    """Bullets, the "(x)" of a list and the "[ ]" of a blank look like boxes. What else is on the
    page tells them apart."""
    sign, kinds = mark[0], set(marks.values())
    if mark.lastgroup == "tick":
        return True
    if sign in _EMPTY_OF:
        return _EMPTY_OF[sign] in line.text
    if not mark.lastgroup:
        if sign[0] == "(":
            return "( )" in marks
        has_boxes = sign != "X" and any(own in marks for own in ("☐", "□", "[ ]", "( )"))
        return has_boxes or line.is_under_choice(mark) or bool(sign != "X" and line.lone_value())
    if sign in "○◯":
        is_option = line.lone_value() or not _MARK.match(line.text)
        is_checked = sign in checked and bool(is_option)
        return "●" in line.text or is_checked or any(own in marks for own in "◉⦿")
    if sign == "☐" or "tick" in kinds or (sign == "□" and "■" in line.text):
        return True
    ticks = "(✓✔" if sign == "( )" else "✓✔"
    is_answered = any(own[0] in ticks and not kind for own, kind in marks.items())
    is_answered &= sign in checked or len(sign) > 1
    return is_answered or sum(map(bool, map(str.isdigit, line.after_each(sign)))) > 1


def _passed_over(lines: Sequence["_Line"], options: Sequence[Option]) -> Iterator[Option]:
    """In a list of bare values, or under a header such as "Selected", a line needs no box to be
    unticked. It is one of those around the tick that have values of the same kind."""
    ticked = {option.line for option in options if option.is_ticked}
    for at, line in enumerate(lines):
        if line.place not in ticked:
            continue
        is_row = line.is_under_choice(line.boxes[0])
        kinds = line.kinds() if is_row or line.lone_value() else []
        for way in (range(at - 1, -1, -1), range(at + 1, len(lines))) if kinds else ():
            for other in (lines[n] for n in way):
                if other.boxes or other.kinds() != kinds or not (is_row or other.lone_value()):
                    break
                yield Option(other.place, other.place, False, None, other.place)


class _Line:
    """A paragraph or a table row."""

    def __init__(self, passage: Passage, place: Place, layout: Layout) -> None:
        self.place = place
        self.text = passage.text[place.start : place.end]
        self.boxes: list[re.Match[str]] = []
        self._all = passage.text
        self._layout = layout
        rows = passage.table.rows if passage.table else ()
        self._row = next((row for row in rows if row.start == place.start), None)
        self._segments = [s for s in layout.by_passage[place.position] if s.place.overlaps(place)]
        self._is_header = bool(rows) and not self._row and len(self._segments) > 1

    def marks(self) -> Iterator[re.Match[str]]:
        return _MARK.finditer(self._all, *self.place[1:])

    def after_each(self, sign: str) -> list[str]:
        """The first letter or digit after each such mark."""
        return re.findall(rf"{re.escape(sign)} ?[$€£₹]?(\w)", self.text)

    def is_under_choice(self, mark: re.Match[str]) -> bool:
        """The mark is a cell of a column headed "Selected" or the like."""
        own = self._pieces(*mark.span())[0]
        above = self._layout.above(own) if own.text == mark[0] else None
        return bool(above and len(above.text.split()) < 3 and _CHOSEN.search(above.text))

    def kinds(self) -> list[Kind]:
        return [mention.value.kind for mention in find_values(self.text)]

    def lone_value(self) -> Mention | None:
        return _as_value(_MARK.sub("", self.text).strip())

    def asked(self, earlier: Label | None) -> Label | None:
        """The question for the options under it. A table's header leaves the earlier one open."""
        if self._row or self._is_header:
            return None if self._row else earlier
        if not _WORD.search(_ASIDE.sub("", self.text)):
            return earlier
        own = self.label(*self.place[1:])
        is_statement = own and not own.text.endswith((":", "?")) and self._states(own.text)
        return None if is_statement else own

    @staticmethod
    def _states(text: str) -> bool:
        return any(m.value.unit for m in find_values(text)) or len(text.split()) > 2 * SHORT_OPTION

    def label(self, start: int, end: int) -> Label | None:
        """Those words as a question, without "(tick one)"."""
        pieces = [piece for piece in self._pieces(start, end) if self._has_words(piece, start, end)]
        if pieces and not pieces[-1].flows and _WORD.search(_ASIDE.sub("", pieces[-1].text)):
            start = max(start, pieces[-1].place.start)
        text = self._all[start:end]
        worded = [own for own in sentences(_ASIDE.sub("", text)) if _WORD.search(own)]
        said = " ".join(worded[-1].split()) if worded else ""
        if not _WORD.search(said) or _as_value(said):
            return None
        place = self.place._replace(start=start, end=start + len(text.rstrip()))
        return Label(
            said[-LONGEST_QUESTION:].replace(" :", ":"), Relation.LEFT, 0.5, True, place=place
        )

    def options(self, question: Label | None, following: "_Line | None") -> Iterator[Option]:
        """`question` is the one that the lines above ask."""
        edges = [self.place.start, *(e for box in self.boxes for e in box.span()), self.place.end]
        gaps = list(zip(edges[::2], edges[1::2], strict=True))
        if len(gaps) > 2 and not any(self._is_worded(*gap) for gap in gaps[1:]):
            yield from self._under_headers(self.label(*gaps[0]) or question)
            return
        if len(gaps) == 2:
            spans = [self._alone(gaps, following)]
        elif self._boxes_follow(gaps):
            spans = [(self._start(gap, gaps[1]), gap[1]) for gap in gaps[:-1]]
        else:
            spans = [(gap[0], self._end(gap, before)) for before, gap in pairwise(gaps)]
        floor = self.place.start
        for box, (start, end) in zip(self.boxes, spans, strict=True):
            question = self.label(floor, min(start, box.start())) or question
            floor = max(end, box.end())
            yield self._option(box, self._trimmed(start, end), question)

    def _option(self, box: re.Match[str], place: Place, question: Label | None) -> Option:
        own = Place(self.place.position, *box.span())
        return Option(place, own, box.lastgroup != "empty", question, self.place)

    def _under_headers(self, question: Label | None) -> Iterator[Option]:
        """Boxes that stand by themselves are named by the head of their column."""
        for box in self.boxes:
            above: Segment | None = self._pieces(*box.span())[0]
            for _ in range(MOST_ROWS):
                above = above and self._layout.above(above)
                if above and _WORD.search(_MARK.sub("", above.text)):
                    yield from [] if above.flows else [self._option(box, above.place, question)]
                    break

    def _alone(self, gaps: Sequence[Span], following: "_Line | None") -> Span:
        """The words of a line's only box."""
        (first, box), (start, last) = gaps
        head = self._all[first:box].rstrip()
        if not self._is_worded(first, box) or _is_number(head):
            return start, last
        is_last = not self._is_worded(start, last)
        is_cell = self._row and self._pieces(box, start)[0].text == self._all[box:start]
        if not is_last and (head.endswith((":", "?")) or not is_cell):
            return start, self._end((start, last), None)
        if (
            self._row
            and self._row.label
            and following
            and following._row
            and not following._row.label
        ):
            return self._row.entries[0].start, last
        return first if self._row and ":" not in head else self._start((first, box), None), last

    def _boxes_follow(self, gaps: Sequence[Span]) -> bool:
        """As in "Yes ☐ No ☒"."""
        head, inner, tail = (self._all[slice(*gaps[n])].strip() for n in (0, 1, -1))
        if not _WORD.search(head) or head.endswith((":", "?")):
            return False
        if not _WORD.search(tail):
            return True
        if value := _as_value(inner[: _joint(inner)].removeprefix("or ")):
            ends = (m for m in find_values(head) if m.end == len(head))
            starts = (m for m in find_values(tail) if m.start == 0)
            kind = value.value.kind
            return any(m.value.kind is kind for m in ends) and not any(starts)
        is_labelled = re.search(r"[:?.] \S+(?: \S+)?\Z", head) and not _GOES_ON.match(inner)
        return head.lower().endswith("yes") or bool(is_labelled and len(inner.split()) <= 2)

    def _end(self, gap: Span, before: Span | None) -> int:
        """Of the words after a box. The last of several is as long as the one before suggests."""
        start, limit = gap
        pieces = [piece for piece in self._pieces(*gap) if self._has_words(piece, *gap)]
        for above, piece in pairwise(pieces):
            is_open = self._all[above.place.end - 1] not in ".?" and above.flows and piece.flows
            if not (is_open or above.text.endswith(":") or _GOES_ON.match(piece.text)):
                limit = above.place.end
                break
        text, is_last = self._all[start:limit], gap[1] == self.place.end
        sibling = self._all[slice(*before)].strip() if before else ""
        label = _NEXT_LABEL.search(text, 2)
        if (
            label
            and (":" not in sibling if is_last else not text[label.end() :].strip())
            and before
        ):
            text = text[: label.start()]
        if is_last and _as_value(sibling[: _joint(sibling)]):
            own = [m.end for m in find_values(text) if not text[: m.start].strip()]
            text = text[: own[0]] if own else text
        spans = sentence_spans(text)
        return start + (spans[0][1] if spans and is_last else len(text))

    def _start(self, gap: Span, sibling: Span | None) -> int:
        """Of the words before a box. The first of several is as long as the next suggests."""
        start, end = gap
        text = self._all[start:end].rstrip()
        cut = max(text.rfind(": "), text.rfind("? ")) + 1
        cut = max(cut, (sentence_spans(text) or [(0, 0)])[-1][0])
        if cut or not sibling or start != self.place.start:
            return start + cut
        other = self._all[slice(*sibling)].strip(" ,;/").removeprefix("or ")
        values, pieces = find_values(text), self._pieces(start, start + len(text))
        if values and _as_value(other):
            return start + values[-1].start
        if len(pieces) > 1 and not self._pieces(*sibling)[2:]:
            return pieces[-1].place.start
        is_longer = len(text.split()) > len(other.split()) + 1
        name = _LAST_NAME.search(text) if is_longer else None
        return start + name.start() if name else start

    def _pieces(self, start: int, end: int) -> list[Segment]:
        return [s for s in self._segments if s.place.start < end and start < s.place.end]

    def _has_words(self, piece: Segment, start: int, end: int) -> bool:
        return self._is_worded(max(start, piece.place.start), min(end, piece.place.end))

    def _is_worded(self, start: int, end: int) -> bool:
        return _WORD.search(self._all, start, end) is not None

    def _trimmed(self, start: int, end: int) -> Place:
        text = self._all[start:end]
        lead = len(text) - len(text.lstrip(" ,;/").removeprefix("or "))
        return self.place._replace(start=start + lead, end=start + max(_joint(text), lead))


def _joint(text: str) -> int:
    """Where the comma or the "or" starts that leads to the next option."""
    found = _JOINT.search(text, max(len(text) - 12, 0))
    return found.start() if found else len(text)


def _is_number(text: str) -> bool:
    return re.fullmatch(r"\(?\w{1,2}[.)]|\d+(?:\.\d+)+\.?", text) is not None


def _as_value(text: str) -> Mention | None:
    """The value that is all of a short text."""
    found = find_values(text) if len(text.split()) <= SHORT_OPTION else []
    return next((m for m in found if m.end - m.start >= len(text.strip(" .")) > 0), None)
