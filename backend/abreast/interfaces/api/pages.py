"""The sizes and words of a document's pages, and finding a phrase in them."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AfterValidator

from abreast.documents.library.pages import Occurrences, PageSize, PrintedWord
from abreast.interfaces.api.parameters import Owner, TheApp
from abreast.interfaces.api.sse import slowly
from abreast.platform.storage.listing import Listing

router = APIRouter(prefix="/v1/documents/{document_id}", tags=["documents"])


def _not_blank(text: str) -> str:
    if not text.split():
        raise ValueError("give the words to find")
    return text


Phrase = Annotated[str, Query(min_length=1, max_length=500), AfterValidator(_not_blank)]


@router.get("/pages")
async def list_pages(app: TheApp, owner: Owner, document_id: str) -> Listing[PageSize]:
    """The size of every page, in order."""
    return Listing(await slowly(app.pages.sizes, owner, document_id))


@router.get("/pages/{page}/words")
async def list_words(
    app: TheApp, owner: Owner, document_id: str, page: int
) -> Listing[PrintedWord]:
    """The words that were read on one page, by OCR too, in reading order."""
    return Listing(await slowly(app.pages.words, owner, document_id, page))


@router.get("/find")
async def find_phrase(app: TheApp, owner: Owner, document_id: str, text: Phrase) -> Occurrences:
    """Every place where the text is printed, whatever its case and line breaks."""
    return await slowly(app.pages.find, owner, document_id, text)
