"""From a message and the plan before it to a plan, with no language model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from abreast.documents.library.file_names import are_versions, display_names
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import calculations, direction_in, periods_in
from abreast.engine.operations.conditions import condition_in
from abreast.engine.operations.query import CellTable, Query
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.follow_ups import edited
from abreast.engine.planning.intents import Intent, intent_of
from abreast.engine.planning.plan import Plan, Plannable
from abreast.engine.planning.queries.parser import query_in, several_conditions
from abreast.engine.planning.scope.analyzer import LONGEST_QUESTION, Analyzer
from abreast.engine.planning.scope.question import Question
from abreast.engine.planning.selections import asks_for_total, names_limit, selecting
from abreast.engine.planning.subjects import (
    asking,
    aspects_of,
    figure_in,
    filled_in,
    names_nothing_but_terms,
    names_subject,
    plain,
    points_back,
    spelt,
    subject_of,
    whole_in,
    without_dismissed,
)
from abreast.engine.reading.candidates import structure_of
from abreast.errors import Notice
from abreast.platform.models.inference import Embedder
from abreast.text.numbers import YEAR
from abreast.text.words import listed, terms

CLEAR = 0.5
"""The probability from which an operation is taken in place of the open question."""
SURE = 0.75
"""From which a message is answered without a look at the documents."""
FOLLOWS = 0.4
NAMES_SHOWN = 3
LONGEST_SHOWN = 120
TOO_MANY = "too_many_documents"

_OF_SEVERAL = re.compile(r"\b(?:all|both|these|those|them)\b", re.I)
_LIBRARY = re.compile(
    r" ?\b(?:in|across|of|from) (?:my|our|the(?= whole| entire)) (?:whole |entire )?library\b,?",
    re.I,
)


class Planner:
    def __init__(
        self,
        analyzer: Analyzer,
        glossary: Glossary,
        embedder: Embedder,
        operations: Mapping[str, Plannable],
    ) -> None:
        self._analyzer = analyzer
        self.glossary = glossary
        self._embedder = embedder
        self._operations = operations
        # The operation that each of the classifier's labels asks for.
        self._by_label = {
            label: name for name, own in operations.items() for label in (name, *own.labels)
        }

    def intent(self, message: str) -> Intent:
        return intent_of(message, self._embedder)

    def without_documents(self, message: str) -> str | None:
        """What to do with a message that asks nothing of the documents."""
        intent = self.intent(message)
        operation = self._by_label[intent.label]
        alike = sum(
            share for label, share in intent.shares.items() if self._by_label[label] == operation
        )
        return None if self._operations[operation].uses_documents or alike < SURE else operation

    def asks_for_draft(self, message: str) -> bool:
        """It takes less certainty to hand a request to a language model than to decline it."""
        return self.intent(message).shares["unsupported"] >= CLEAR

    def reaches_library(self, message: str, has_documents: bool, was_there: bool) -> bool:
        """A selection does, if it says so or nothing is attached. So do its follow-ups."""
        intent = self.intent(message)
        if was_there and (not has_documents or intent.follows >= FOLLOWS):
            return True
        return intent.label == "select" and (not has_documents or bool(_LIBRARY.search(message)))

    def query(self, message: str, table: CellTable, previous: Query | None) -> Query | None:
        """None unless the message asks something of the grid's cells."""
        if len(message) > LONGEST_QUESTION:
            return None
        return query_in(message, table, previous, self._embedder)

    def plan(
        self,
        message: str,
        documents: Sequence[DocumentIndex],
        previous: Plan | None = None,
        operation: str | None = None,
    ) -> tuple[Plan, tuple[Notice, ...]]:
        """`operation` is the one that the user chose, after a wrong plan."""
        text = spelt(message[:LONGEST_QUESTION], documents, self.glossary)
        text = _LIBRARY.sub("", without_dismissed(text, self.glossary)) + message[LONGEST_QUESTION:]
        may_edit = not operation and len(text) <= LONGEST_QUESTION
        plan = edited(previous, text, documents) if previous and may_edit else None
        notices: tuple[Notice, ...] = ()
        if not plan:
            question = self._analyzed(text, documents, previous)
            plan = self._planned(question, documents, previous, operation)
            plan = replace(plan, left_out=_left_out(plan, question, previous))
            notices = tuple(own for own in question.notices if own.code != TOO_MANY)
            if question.asks_changes and not operation:
                named = "redline" if question.names_redline else plan.operation
                plan = replace(plan, operation=named, versions=question.versions)
        if plan.left_out:
            notices += (Notice(TOO_MANY, plan.left_out),)
        return replace(plan, text=self._described(plan, documents)), notices

    def _analyzed(
        self, text: str, documents: Sequence[DocumentIndex], previous: Plan | None
    ) -> Question:
        """What leads up to a question may name its documents, but is no part of its subject."""
        route = previous.route if previous else None
        whole, asked = self._analyzer.analyze(text, documents, route), asking(text)
        if asked == text or len(text) > LONGEST_QUESTION:
            return whole
        own = self._analyzer.analyze(asked, documents, route)
        needs_lead = is_yes_no(asked) and points_back(asked)
        if needs_lead or not own.phrases or self.glossary.aspects_in(text.replace(asked, "")):
            return whole
        if own.names_documents or not (whole.names_documents or whole.contrasts):
            return own
        route = replace(whole.route, aspects=own.route.aspects)
        return replace(whole, route=route, query=own.query, phrases=own.phrases)

    def _planned(
        self,
        question: Question,
        documents: Sequence[DocumentIndex],
        previous: Plan | None,
        chosen: str | None,
    ) -> Plan:
        route, intent = question.route, self.intent(asking(question.text))
        text, before = plain(question.query), previous.aspects if previous else ()
        follows = previous is not None and intent.follows >= FOLLOWS
        had_several = previous is not None and len(previous.document_ids) > 1
        if asks_for_total(text) and not periods_in(text).years:
            follows |= had_several and points_back(text)
            is_of_all = follows or not (question.names_documents or question.contrasts)
            is_of_all &= len(question.considered) > 1 and not any(
                c.pairs for c in calculations(text)
            )
            chosen = chosen or ("select" if is_of_all and _OF_SEVERAL.search(text) else None)
        spans_reports = _spans_reports(question.text, documents)
        operation = chosen or ("series" if spans_reports else None)
        operation = operation or self._operation(intent, question, previous)
        is_of_all = len(documents) > 1 and not (question.names_documents or names_limit(text))
        query = several_conditions(text[:LONGEST_QUESTION], self.glossary) if is_of_all else None
        bounds = query and any(own.kind in ("bound", "name") for own in query.where.leaves)
        operation = chosen or ("select" if bounds else operation)
        ids = _documents(operation, question, documents, previous if follows else None)
        if query and operation == "select":
            return Plan(operation, ids, query.columns, text, follows=follows, query=query)
        plan = Plan(operation, ids, (), text, route.mode, question.goal, follows=follows)
        asks = operation == "judge" or (operation == "series" and is_yes_no(f"{text.rstrip('?')}?"))
        if asks and not chosen and self._is_trend(question, documents, before):
            plan = replace(plan, operation="series", condition=question.text, mode="standard")
        if plan.operation == "series" and periods_in(question.text).years:
            plan = self._with_years(plan, question, documents)
        plan = self._with_aspects(plan, question, before, intent)
        plan = replace(
            plan, aspects=tuple(self._priced(own, text, documents) for own in plan.aspects)
        )
        if question.names_documents and plan.aspects and not any(map(terms, plan.aspects)):
            plan = _by_name_alone(plan, question, documents)
        if previous and plan.operation in ("read", "judge"):
            plan = self._in_context(plan, previous, question)
        if plan.operation == "compare" and len(plan.document_ids) > len(route.document_ids):
            plan = replace(plan, document_ids=route.document_ids)
        if len(plan.document_ids) < 2:
            operation = "read" if plan.operation == "compare" and plan.aspects else plan.operation
            operation = "summarize" if operation == "compare" else operation
            return replace(plan, operation=operation, mode="standard")
        used = [document for document in documents if document.id in plan.document_ids]
        return _across_reports(plan, question, used) or plan

    def _priced(self, aspect: str, text: str, documents: Sequence[DocumentIndex]) -> str:
        """Of leases, "cheaper" asks for the rent."""
        names = self.glossary.listed("prices")
        if aspect != names[0] or names[0] in text.lower():
            return aspect
        printed = (n for n in names if all(d.keywords.containing(terms(n)) for d in documents))
        return next(printed, aspect)

    def _is_trend(
        self, question: Question, documents: Sequence[DocumentIndex], before: Sequence[str]
    ) -> bool:
        """Whether a figure went up is settled by its years, and not by a sentence."""
        if not direction_in(question.text) or not any(structure_of(d).year for d in documents):
            return False
        subject = figure_in(question.query)
        is_known = self.glossary.knows(subject) if subject else bool(before)
        return is_known or len(periods_in(question.text).years) > 1

    def _with_years(
        self, plan: Plan, question: Question, documents: Sequence[DocumentIndex]
    ) -> Plan:
        """In a series a year names a row of the answer, and not a report."""
        undated = self._analyzer.analyze(periods_in(question.text).rest, documents)
        ids = plan.document_ids if plan.follows else undated.considered
        ids = undated.considered if undated.names_documents else ids
        if question.route.document_ids == ids:
            return replace(plan, document_ids=ids)
        years = re.findall(rf"{YEAR}(?: ?(?:[-–]|to|through|until) ?)?", question.text)
        return replace(plan, document_ids=ids, question=f"{undated.query} {' '.join(years)}")

    def _in_context(self, plan: Plan, previous: Plan, question: Question) -> Plan:
        """After an open question, "and the costs?" is about the same passage, if that has any."""
        was_open = previous.aspects and not self.glossary.aspect(previous.aspects[0]).is_listed
        if plan.follows:
            return replace(plan, question=f"{subject_of(previous.question)}: {plan.question}")
        is_brief = points_back(plan.question) and len(terms(plan.question)) < 2
        return replace(plan, follows=bool(was_open and (question.goes_on or is_brief)))

    def _operation(self, intent: Intent, question: Question, previous: Plan | None) -> str:
        """The classifier's choice among the operations that the message's form allows."""
        text, compares = plain(question.query), question.route.mode == "comparison"
        had_several = previous and len(previous.document_ids) > 1 and not question.names_documents
        several = len(question.considered) > 1 or had_several
        was_cut = previous and previous.left_out and not question.names_documents
        is_cut = was_cut or len(question.considered) > len(question.route.document_ids)
        is_ranking = question.direction in ("highest", "lowest")
        is_computed = any(own.subject or own.pairs for own in calculations(text))
        periods = periods_in(text)
        names_years = len(periods.every) > 2 or periods.last
        is_one_year = len(periods.years) == 1 and not re.search(r"\b(?:since|from)\b", text)
        is_side_by_side = compares and not is_cut and (question.contrasts or is_ranking)
        is_fragment = intent.shares["judge"] > SURE and not self.glossary.knows(text)
        asks_yes_no = is_yes_no(f"{text.rstrip('?')}?") or is_fragment
        is_one_figure = is_one_year or is_computed or condition_in(text)
        is_series = intent.shares["series"] >= SURE
        ruled_out = {
            "judge": question.contrasts or not asks_yes_no,
            "select": not several or (is_side_by_side and not condition_in(text)),
            "differences": not several and not compares,
            "novelty": not several,
            "breakdown": condition_in(text),
            "series": not names_years
            and ((is_ranking and question.contrasts) or (is_one_figure and not is_series)),
            "summarize": question.contrasts or any(map(self.glossary.knows, question.phrases)),
            "list": question.contrasts,
            "explain": question.contrasts and not text.lower().startswith("why"),
        }
        shares = {
            label: share
            for label, share in intent.shares.items()
            if not ruled_out.get(label) and self._operations[self._by_label[label]].uses_documents
        }
        label = max(shares, key=shares.__getitem__)
        if not compares and label != "select" and names_nothing_but_terms(text, self.glossary):
            return "summarize"
        if (is_cut and is_ranking) or (
            several and text.lower().startswith("which") and names_limit(text)
        ):
            return "select"
        if shares[label] >= CLEAR * sum(shares.values()) and label != "read":
            return self._by_label[label]
        if previous and previous.operation == "select" and question.goes_on and several:
            return "select"
        return "compare" if compares else "read"

    def _with_aspects(
        self, plan: Plan, question: Question, before: tuple[str, ...], intent: Intent
    ) -> Plan:
        text, subject = plan.question, subject_of(before[0]) if before else ""
        names_nothing = not question.phrases and not any(calculations(text))
        aspects = (
            question.route.aspects
            if names_nothing
            else aspects_of(question, self.glossary, subject)
        )
        match plan.operation:
            case "compare":
                is_open = intent.label == "differences" and not any(
                    map(self.glossary.knows, aspects)
                )
                is_open &= intent.shares["differences"] >= CLEAR and not names_subject(text)
                ranks = question.names_documents and plan.goal in ("highest", "lowest")
                asked = plain(asking(question.text)).rstrip("? ") + "?"
                is_verdict = ranks and is_yes_no(asked) and " or " not in asked
                plan = replace(plan, mode="comparison", condition=asked * is_verdict)
                return replace(plan, aspects=() if is_open else aspects)
            case "select":
                plan = replace(plan, aspects=aspects, mode="standard")
                plan = selecting(plan, question, before, self.glossary)
                if plan.selection == "values" and len(plan.document_ids) <= NAMES_SHOWN:
                    mode = question.route.mode
                    plain_plan = replace(
                        plan, mode=mode, selection=None, aspects=aspects or (text,)
                    )
                    return replace(
                        plain_plan, operation="read" if mode == "standard" else "compare"
                    )
                is_ranking = plan.selection in ("highest", "lowest")
                return replace(plan, mode="comparison") if is_ranking else plan
            case "series" | "breakdown":
                named = (figure_in if plan.operation == "series" else whole_in)(text)
                return replace(plan, aspects=(named or subject or text,))
            case "explain" if plan.follows and subject:
                return replace(plan, aspects=(subject,), question=filled_in(text, subject))
            case "judge":
                return replace(plan, aspects=(f"{text.rstrip('?. ')}?",))
            case "novelty" | "explain" | "list":
                return replace(
                    plan, aspects=question.phrases[:1] if plan.operation == "novelty" else (text,)
                )
            case "summarize" | "draft":
                return replace(plan, mode="standard")
        is_verdict = plan.operation == "read" and len(aspects) == 1 and is_yes_no(aspects[0])
        operation = "judge" if is_verdict else plan.operation
        return replace(plan, operation=operation, aspects=aspects or (text,), mode="standard")

    def _described(self, plan: Plan, documents: Sequence[DocumentIndex]) -> str:
        names = dict(zip((d.id for d in documents), display_names(documents), strict=True))
        used = [names[id] for id in plan.document_ids]
        where = listed(used) if len(used) <= NAMES_SHOWN else f"{len(used)} documents"
        if plan.query:
            return f"{plan.query.text} · {where}"
        titles = [self.glossary.aspect(aspect).title for aspect in plan.aspects]
        what = ", ".join(titles) or "Key differences" * (plan.operation == "compare")
        how = {
            "highest": "Highest",
            "lowest": "Lowest",
            "total": "Total",
            "average": "Average",
        }.get(plan.selection or "")
        bound = plan.condition * (plan.selection in ("bound", "limit"))
        parts = (
            how or self._operations[plan.operation].title,
            what[:LONGEST_SHOWN],
            bound.strip(" ?"),
            where,
        )
        return " · ".join(filter(None, parts))


def _documents(
    operation: str,
    question: Question,
    documents: Sequence[DocumentIndex],
    followed: Plan | None,
) -> tuple[str, ...]:
    if question.names_documents:
        return question.considered
    if followed and not (followed.left_out and operation == "select"):
        ids = tuple(d.id for d in documents if d.id in followed.document_ids)
        is_routed = set(ids) == set(question.route.document_ids)
        return question.route.document_ids if is_routed else ids or question.considered
    if operation == "select":
        return tuple(document.id for document in documents)
    return question.considered


def _by_name_alone(plan: Plan, question: Question, documents: Sequence[DocumentIndex]) -> Plan:
    """Nothing is left beside the name. In "are these mutual?" that is the very thing asked, though
    one title has it. "Which is the Elm one?" gets what that document is."""
    if plan.operation == "judge":
        asked, ids = f"{plain(question.text).rstrip('?. ')}?", tuple(d.id for d in documents)
        return replace(plan, document_ids=ids, aspects=(asked,), question=asked)
    return replace(plan, operation="summarize", aspects=()) if plan.operation == "read" else plan


def _spans_reports(text: str, documents: Sequence[DocumentIndex]) -> bool:
    """Growth from one year to another runs across an issuer's reports, whichever has each year."""
    rates = (own for own in calculations(text) if own.operator in ("growth", "cagr"))
    periods = periods_in(text)
    is_span = len(periods.years) == 2 and (periods.is_span or " between" in text)
    return is_span and any(rates) and are_versions(documents)


def _across_reports(plan: Plan, question: Question, used: Sequence[DocumentIndex]) -> Plan | None:
    """So does growth "between the two"."""
    way = next(calculations(question.query.partition(" between")[0]), None)
    years = sorted({year for document in used if (year := structure_of(document).year)})
    if plan.operation != "compare" or not way or len(years) < 2 or not are_versions(used):
        return None
    is_across = " between" in question.text and not periods_in(question.text).years
    if way.operator not in ("growth", "cagr") or not is_across or len(plan.aspects) != 1:
        return None
    span = f"{years[0]} to {years[-1]}"
    return replace(
        plan,
        operation="series",
        aspects=(way.subject or subject_of(plan.aspects[0]),),
        question=span,
    )


def _left_out(plan: Plan, question: Question, previous: Plan | None) -> str:
    if plan.operation != "compare":
        return ""
    is_same = previous and previous.document_ids == plan.document_ids
    earlier = previous.left_out if previous and is_same and not question.names_documents else ""
    return next((own.text for own in question.notices if own.code == TOO_MANY), earlier)
