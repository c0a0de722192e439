"""Replies to messages that ask nothing of the documents."""

from collections.abc import Iterator

from abreast.engine.planning.plan import Operation
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.chat.events import Event, event

_ABILITIES = (
    "Abreast answers from your documents, and cites the page for everything. It can:\n\n"
    "- read or compare values and clauses: “Compare the rent and the notice period”\n"
    "- compute: “Gross margin in 2023”, “Revenue over the last five years”\n"
    "- say yes or no: “Can we assign this?”\n"
    "- go through every document: “Which ones renew automatically?”\n"
    "- explain, list and summarize, and show what changed between two versions\n"
    "- remember your limits: “My minimum cap rate is 6%”"
)
_DECLINED = Notice(
    "not_understood",
    "This looks like a request to draft, translate, predict or advise. Abreast drafts, translates "
    "and weighs only with a language model, and from attached documents.",
)
_UNCLEAR = Notice(
    "not_understood",
    "Nothing was remembered. Say it as a whole sentence: “My budget is $2 million”.",
)


def reply_to(operation: Operation) -> Iterator[Event]:
    if operation == "thank":
        yield event("paragraph", Paragraph("All right. Ask whenever you need more."))
    elif operation == "remember":
        yield event("warning", _UNCLEAR)
        yield event(
            "paragraph", Paragraph("To ask about the documents instead, put it as a question.")
        )
    else:
        yield from [event("warning", _DECLINED)] * (operation == "decline")
        yield event("paragraph", Paragraph(_ABILITIES))
