"""Every operation that a plan can name, in one table.

The planner, the language model's schema and prompts, the API and the answerer all read it. To add
an operation, write a function from a request to its material, and give it a row here.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from abreast.engine.answers.comparison import compare
from abreast.engine.answers.draft import draft
from abreast.engine.answers.lookup import consult_model, judge, read
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.answers.novelty import novelty
from abreast.engine.answers.passages import explain, list_items
from abreast.engine.answers.selection import read_every_document, select
from abreast.engine.answers.series import breakdown, series
from abreast.engine.answers.summary import summarize
from abreast.engine.planning.plan import Plannable


@dataclass(frozen=True)
class Operation(Plannable):
    answer: Callable[[AnswerRequest, Toolkit], Material | None] | None = None
    """Where it gives None, the message is read as an open question. The rows with no function are
    those that the chat's responder answers itself."""
    read_ahead: Callable[[AnswerRequest, Toolkit], Iterator[str]] | None = None
    """Does the slow reading before `answer`, and yields lines of progress."""
    writing_task: str = ""
    """What a language model is to write from its passages. With none, the same as for `read`."""
    adds_search_hits: bool = False
    """A language model also gets the passages that a search for the question finds."""
    is_long: bool = False
    """A language model may write several paragraphs."""
    user_may_choose: bool = False
    """A message may name it, where the plan of an answer was wrong."""


OPERATIONS = {
    "read": Operation(
        read,
        read_ahead=consult_model,
        plan_hint="for values, names or clauses",
        writing_task="Answer the question if that has not. Else add only what qualifies the "
        "answer, such as a condition, an exception or its period. Write one to three sentences.",
        adds_search_hits=True,
        user_may_choose=True,
    ),
    "compare": Operation(
        compare,
        read_ahead=consult_model,
        labels=("differences",),
        plan_hint="to set documents side by side",
        writing_task='The analyst also sees the "table": do not repeat it. In one or two short '
        "paragraphs, explain the differences that matter. Call something better only by a "
        "criterion that the question states.",
        user_may_choose=True,
    ),
    "judge": Operation(
        judge,
        title="Yes or no",
        plan_hint="for yes or no",
        writing_task="Say what the passages allow, require or rule out on the point, with its "
        "conditions, and what they leave open. Write one to three sentences.",
        user_may_choose=True,
    ),
    "select": Operation(
        select,
        read_ahead=read_every_document,
        plan_hint="to go through all documents",
        user_may_choose=True,
    ),
    "series": Operation(
        series,
        title="Over the years",
        plan_hint="for one figure over the years",
        user_may_choose=True,
    ),
    "breakdown": Operation(breakdown, title="Breakdown", plan_hint="for a figure's parts"),
    "explain": Operation(
        explain,
        title="Explanation",
        plan_hint="for a reason",
        writing_task="Explain it in plain words, in one short paragraph: the main reason or step "
        "first. Give only reasons that the passages give.",
        adds_search_hits=True,
        user_may_choose=True,
    ),
    "list": Operation(
        list_items,
        title="List",
        plan_hint="for items",
        writing_task="List the items that the question asks for and that are still missing, one "
        "short line each, with its mark.",
        adds_search_hits=True,
        is_long=True,
        user_may_choose=True,
    ),
    "novelty": Operation(novelty, title="New and dropped"),
    "summarize": Operation(
        summarize,
        title="Summary",
        plan_hint="",
        writing_task="Summarize each document in one short paragraph, for the reader and the "
        "purpose that the question names: its key figures and terms, and its main risks or duties.",
        is_long=True,
        user_may_choose=True,
    ),
    "draft": Operation(draft, title="Draft"),
    "redline": Operation(),
    "remember": Operation(uses_documents=False),
    "recall": Operation(uses_documents=False),
    "forget": Operation(uses_documents=False),
    "thank": Operation(labels=("thanks", "remark"), uses_documents=False),
    "help": Operation(uses_documents=False),
    "decline": Operation(labels=("unsupported",), uses_documents=False),
}
