"""Comparisons, answers and reports as files."""

from typing import Annotated, get_args

from fastapi import APIRouter, Query, Response

from abreast.features.export.answer import AnswerFormat, SavedAnswer, export_answer
from abreast.features.export.comparison import ComparisonFormat, export_comparison
from abreast.features.export.report import ReportFormat
from abreast.interfaces.api.dependencies import AppDep, Owner
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import download, file_responses
from abreast.interfaces.api.routes.comparisons import ComparisonRequest

router = APIRouter(prefix="/v1", tags=["export"], default_response_class=Response)

DocumentsAsRows = Annotated[
    bool, Query(description="A row for each document, not a column. JSON ignores it.")
]

_TABLE_FILES = file_responses(*get_args(ComparisonFormat))
_ANSWER_FILES = file_responses(*get_args(AnswerFormat))
_REPORT_FILES = file_responses(*get_args(ReportFormat))


@router.post("/compare/export", responses=_TABLE_FILES)
async def export_new_comparison(
    app: AppDep,
    owner: Owner,
    body: ComparisonRequest,
    format: ComparisonFormat = "xlsx",
    documents_as_rows: DocumentsAsRows = False,
) -> Response:
    """Compares as `POST /v1/compare` does, and gives the table as a file."""
    comparison = await in_thread(
        app.comparisons.compare, owner, body.document_ids, body.aspects or ()
    )
    return download(await in_thread(export_comparison, comparison, format, documents_as_rows))


@router.get("/chats/{chat_id}/messages/{message_id}/export", responses=_ANSWER_FILES)
def export_saved_answer(
    app: AppDep, owner: Owner, chat_id: str, message_id: str, format: AnswerFormat = "docx"
) -> Response:
    """An answer as a memo: the question, any warnings, the answer and the quotes it cites."""
    answer = SavedAnswer.among(app.chat_store.messages(owner, chat_id), message_id)
    return download(export_answer(answer, format))


@router.get("/chats/{chat_id}/messages/{message_id}/comparison/export", responses=_TABLE_FILES)
def export_table_of_answer(
    app: AppDep,
    owner: Owner,
    chat_id: str,
    message_id: str,
    format: ComparisonFormat = "xlsx",
    documents_as_rows: DocumentsAsRows = False,
) -> Response:
    """An answer's table as a file, with the values that were shown. Nothing is read again."""
    answer = SavedAnswer.among(app.chat_store.messages(owner, chat_id), message_id)
    return download(export_comparison(answer.comparison(), format, documents_as_rows))


@router.get("/reports/{report_id}/export", responses=_REPORT_FILES)
async def export_saved_report(
    app: AppDep, owner: Owner, report_id: str, format: ReportFormat = "docx"
) -> Response:
    """A report with its contents and sources. One that is unfinished says so."""
    report = await in_thread(app.reports.get, owner, report_id)
    return download(await in_thread(app.export_report, report, format))
