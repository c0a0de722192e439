"""Findings as lists of quotes: what differs, what one document says, and what several do."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from string import capwords

from abreast.compare.differences import wording
from abreast.reports.briefing.catalogue import catalogue
from abreast.reports.briefing.quotable import has_figure
from abreast.reports.briefing.statements import Statement, content_terms, heading_of
from abreast.reports.briefing.twins import Finding, comparable
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import Citer, Paragraph, escape

CONTEXT = 3
"""The words kept on either side of an edit."""
MOST_TWINS = 3
LONGEST_LABEL = 5
NEAR_HEADING = 8
"""In passages. Further on, a heading in between may have been missed."""
ONLY_HERE = "*(only here)*"


class Teller:
    def __init__(self, documents: Sequence[DocumentIndex], citer: Citer) -> None:
        """`documents` are in the order in which they are to be told."""
        self._documents = {document.id: document for document in documents}
        self._citer = citer

    def paragraphs(self, findings: Sequence[Finding]) -> list[Paragraph]:
        groups: dict[str, list[Finding]] = {}
        for finding in sorted(findings, key=self._place):
            groups.setdefault(self._label(finding), []).append(finding)
        return [self.listing(label, group) for label, group in groups.items()]

    def listing(self, label: str, findings: Sequence[Finding]) -> Paragraph:
        items = "\n".join(f"- {self._heading(f.statement)}{self.item(f)}" for f in findings)
        return self._citer.paragraph(f"**{label}**\n\n{items}" if label else items)

    def item(self, finding: Finding) -> str:
        own, citer, changed = finding.statement, self._citer, finding.changed
        text = self._quote(own, own.text)
        text += "".join(citer.mark(twin.citation) for twin in finding.same[:MOST_TWINS])
        if changed:
            text = f"{citer.name(own.document_id)}: {text}"
        for twin in changed[:MOST_TWINS]:
            text += f" {citer.name(twin.document_id)}: {self._quote(twin, _edits(twin, own))}"
        for twin in finding.similar[:MOST_TWINS]:
            text += f" (similar in{citer.mark(twin.citation)})"
        return f"{text} {ONLY_HERE}" if finding.is_alone else text

    def _quote(self, statement: Statement, shown: str) -> str:
        return f"“{'…' * shown[0].islower()}{escape(shown)}”{self._citer.mark(statement.citation)}"

    def _label(self, finding: Finding) -> str:
        count = len(finding.statements)
        if finding.changed:
            return "Where they differ"
        if count > 1:
            return "In both" if len(self._documents) == 2 else "In several"
        name = self._citer.name(finding.statement.document_id)
        return f"From {name}" if len(self._documents) > 1 else ""

    def _place(self, finding: Finding) -> tuple[int, int, int, int]:
        own = finding.statement
        group = 0 if finding.changed else 1 if len(finding.statements) == 1 else 2
        return group, list(self._documents).index(own.document_id), own.position, own.span[0]

    def _heading(self, statement: Statement) -> str:
        """ "Sales rose 5%" may be about one segment, which only its heading names."""
        heading = heading_of(statement).partition(" (")[0]
        if statement.passage.heading[-len(heading) :].isupper() and len(heading) > 4:
            heading = capwords(heading)
        passages = self._documents[statement.document_id].passages
        earlier = statement.position - NEAR_HEADING
        is_far = earlier >= 0 and passages[earlier].heading == statement.passage.heading
        adds = has_figure(statement.text) and content_terms(heading) - statement.terms - _general()
        is_label = len(heading.split()) <= LONGEST_LABEL and heading[:1].isupper()
        is_label = is_label and not re.search(r"\d| [A-Z]$", heading)
        return f"*{escape(heading)}.* " if adds and is_label and not is_far else ""


@cache
def _general() -> frozenset[str]:
    """The terms of headings that name a topic, and no part of the business."""
    listed = catalogue()
    headings = [h for kind in listed.kinds for topic in kind.topics for h in topic.headings]
    return content_terms(" ".join([*headings, *listed.routine_headings, *listed.unasked]))


def _edits(twin: Statement, shown: Statement) -> str:
    """The twin without the long stretches that the reader has just read."""
    old, new = map(str.split, comparable(shown, twin))
    matcher = SequenceMatcher(None, [*map(wording, old)], [*map(wording, new)], autojunk=False)
    kept: list[str] = []
    for tag, _, _, start, end in matcher.get_opcodes():
        head, tail = CONTEXT * (start > 0), CONTEXT * (end < len(new))
        if tag == "equal" and end - start > head + tail + CONTEXT:
            kept += [*new[start : start + head], "…", *new[end - tail : end]]
        else:
            kept += new[start:end]
    return " ".join(kept)
