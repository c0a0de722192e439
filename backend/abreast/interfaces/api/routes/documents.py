"""Documents and their pages, search, and samples."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import AfterValidator, BaseModel, Field, SecretStr, StringConstraints

from abreast.documents.library.bundled import Sample
from abreast.documents.library.names import NAME_LENGTH
from abreast.documents.library.pages import Occurrences, PageSize, PrintedWord
from abreast.errors import Notice
from abreast.features.redline.other_versions import OtherVersion
from abreast.interfaces.api.dependencies import (
    AppDep,
    Cursor,
    Id,
    Ids,
    Limit,
    Owner,
    Text,
    queue_limit,
)
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import binary_responses
from abreast.platform.storage import documents
from abreast.platform.storage.folders import Checks
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.work import collect_fallbacks

MAX_HITS = 100
"""The reranker scores every hit, so the time grows with this."""

_ORIGINAL = binary_responses("The file.", "application/pdf", "application/octet-stream")
_PAGE = binary_responses("The page.", "image/png")

router = APIRouter(prefix="/v1", tags=["documents"])

Name = Annotated[Text, StringConstraints(max_length=NAME_LENGTH)]
FolderField = Annotated[Id | None, Form(description="The folder to put it in.")]

page_router = APIRouter(prefix="/v1/documents/{document_id}", tags=["documents"])


class DocumentResponse(BaseModel, from_attributes=True):
    id: str
    name: str
    title: str
    pages: int | None
    status: documents.DocumentStatus
    progress: float
    warnings: tuple[str, ...]
    error: str | None
    error_code: str | None
    created_at: datetime


class DocumentChange(BaseModel):
    name: Name


class RetryRequest(BaseModel):
    password: SecretStr | None = Field(None, max_length=1_000)


class SearchRequest(BaseModel):
    query: Text
    document_ids: Ids | None = None
    folder_id: Id | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_HITS)] = 10


class SearchHit(BaseModel):
    document_id: str
    page: int
    text: str
    score: float


class SearchResponse(BaseModel):
    items: tuple[SearchHit, ...]
    next: str | None = None
    warnings: tuple[Notice, ...]
    """What the search had to do without."""


def _not_blank(text: str) -> str:
    if not text.split():
        raise ValueError("give the words to find")
    return text


Phrase = Annotated[str, Query(min_length=1, max_length=500), AfterValidator(_not_blank)]


def upload_name(file: UploadFile) -> str:
    """Browsers and HTTP libraries escape the quotes in it."""
    return (file.filename or "").replace("%22", '"')


@router.post(
    "/documents",
    status_code=202,
    dependencies=queue_limit("documents"),
    responses={
        200: {"model": DocumentResponse, "description": "The same bytes were uploaded before."}
    },
)
def add_document(
    app: AppDep, owner: Owner, file: UploadFile, response: Response, folder_id: FolderField = None
) -> DocumentResponse:
    """Stores a file and reads it in the background. A question waits until it has been read."""
    upload = app.folders.upload(owner, folder_id, upload_name(file), file.file)
    response.status_code = 202 if upload.is_new else 200
    return DocumentResponse.model_validate(upload.document)


@router.get("/documents")
def list_documents(
    app: AppDep,
    owner: Owner,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
    name: Annotated[
        str, Query(max_length=NAME_LENGTH, description="Words of the name or title.")
    ] = "",
    folder_id: Id | None = None,
) -> Listing[DocumentResponse]:
    """The newest first."""
    among = None if folder_id is None else app.folders.get(owner, folder_id).document_ids
    listing = app.library.list(owner, cursor, limit, name, among)
    return Listing(tuple(map(DocumentResponse.model_validate, listing.items)), listing.next)


@router.get("/documents/{document_id}")
def get_document(app: AppDep, owner: Owner, document_id: str) -> DocumentResponse:
    """`status` goes from `queued` through `searchable` to `indexed`, or ends as `failed`."""
    return DocumentResponse.model_validate(app.library.get(owner, document_id))


@router.patch("/documents/{document_id}")
def rename_document(
    app: AppDep, owner: Owner, document_id: str, body: DocumentChange
) -> DocumentResponse:
    """Gives it another name, also in grids. It keeps its ending, such as `.pdf`."""
    document = app.library.rename(owner, document_id, body.name)
    app.rename_rows(document)
    return DocumentResponse.model_validate(document)


@router.get("/documents/{document_id}/checks")
def list_checks(app: AppDep, owner: Owner, document_id: str) -> Listing[Checks]:
    """How many corrections and ticks it has in each grid. Deleting it erases them."""
    return Listing(tuple(app.folders.checks(owner, document_id)))


@router.post(
    "/documents/{document_id}/retry", status_code=202, dependencies=queue_limit("documents")
)
async def retry_document(
    app: AppDep, owner: Owner, document_id: str, body: RetryRequest | None = None
) -> DocumentResponse:
    """Reads a document that has an `error` again, with a password if it is locked."""
    password = body.password.get_secret_value() if body and body.password else None
    return DocumentResponse.model_validate(
        await in_thread(app.library.retry, owner, document_id, password)
    )


@router.delete("/documents/{document_id}", status_code=204)
def delete_document(app: AppDep, owner: Owner, document_id: str) -> None:
    """Deletes the file, and takes it out of every index and cache."""
    app.library.delete(owner, document_id)


@router.get("/documents/{document_id}/file", response_class=FileResponse, responses=_ORIGINAL)
def get_file(app: AppDep, owner: Owner, document_id: str) -> FileResponse:
    """The original, as it was uploaded."""
    document = app.library.get(owner, document_id)
    is_pdf = document.pages and app.library.is_pdf(owner, document_id)
    # The type never comes from the name, or an upload could be served as a page of this site.
    return FileResponse(
        app.library.original(owner, document_id),
        filename=document.name,
        media_type="application/pdf" if is_pdf else "application/octet-stream",
        headers={"Cache-Control": "no-store"},
    )


@router.get("/documents/{document_id}/pages/{page}.png", response_class=Response, responses=_PAGE)
async def get_page(app: AppDep, owner: Owner, document_id: str, page: int) -> Response:
    """One page as a PNG image. The boxes of a citation are fractions of it."""
    image = await in_thread(app.library.page_image, owner, document_id, page)
    headers = {"Cache-Control": "private, max-age=600"}
    return Response(image, media_type="image/png", headers=headers)


@router.get("/documents/{document_id}/versions")
async def list_versions(app: AppDep, owner: Owner, document_id: str) -> Listing[OtherVersion]:
    """Up to five documents that look like another version of this one, the closest first."""
    return Listing(tuple(await in_thread(app.versions.find, owner, document_id)))


@router.post("/search")
async def search(app: AppDep, owner: Owner, body: SearchRequest) -> SearchResponse:
    """Passages, best first. Without `document_ids` or a folder it searches the whole library."""
    ids = body.document_ids
    if body.folder_id is not None:
        ids = await in_thread(app.folders.searchable, owner, ids or (), body.folder_id)
    with collect_fallbacks() as warnings:
        hits = await in_thread(app.search, owner, body.query, ids, body.limit)
    items = tuple(
        SearchHit(
            document_id=h.document.id, page=h.passage.page, text=h.passage.text, score=h.score
        )
        for h in hits
    )
    return SearchResponse(items=items, warnings=tuple(warnings))


@router.get("/samples")
def list_samples(app: AppDep) -> Listing[Sample]:
    """The sets of sample documents, with questions to try on them."""
    return Listing(app.samples.list())


@router.post("/samples/{sample_id}", dependencies=queue_limit("documents"))
def add_sample(app: AppDep, owner: Owner, sample_id: str) -> Listing[DocumentResponse]:
    """Adds the files of one set to the library, and lists them."""
    return Listing(tuple(map(DocumentResponse.model_validate, app.samples.add(owner, sample_id))))


@page_router.get("/pages")
async def list_pages(app: AppDep, owner: Owner, document_id: str) -> Listing[PageSize]:
    """The size of every page, in order."""
    return Listing(await in_thread(app.pages.sizes, owner, document_id))


@page_router.get("/pages/{page}/words")
async def list_words(
    app: AppDep, owner: Owner, document_id: str, page: int
) -> Listing[PrintedWord]:
    """The words that were read on one page, by OCR too, in reading order."""
    return Listing(await in_thread(app.pages.words, owner, document_id, page))


@page_router.get("/find")
async def find_phrase(app: AppDep, owner: Owner, document_id: str, text: Phrase) -> Occurrences:
    """Every place where the text is printed, whatever its case and line breaks."""
    return await in_thread(app.pages.find, owner, document_id, text)
