"""Folders, and uploading a ZIP."""

from typing import Annotated

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel, Field, StringConstraints

from abreast.documents.library.folders import Refusal
from abreast.interfaces.api.dependencies import (
    NO_NUL,
    NOT_TOO_MANY,
    AppDep,
    Id,
    Ids,
    Owner,
    queue_limit,
)
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.routes.documents import DocumentResponse, FolderField, Name, upload_name
from abreast.platform.storage.folders import FolderFile, StoredFolder
from abreast.platform.storage.listing import Listing

router = APIRouter(prefix="/v1", tags=["folders"])


class NewFolder(BaseModel):
    name: Name
    document_ids: Ids = []


class WatchedFile(BaseModel):
    document_id: Id
    path: Annotated[str, StringConstraints(min_length=1, max_length=32_767), NO_NUL]


class FolderChange(BaseModel):
    name: Name | None = None
    add_documents: Ids = []
    remove_documents: Ids = []
    add_files: Annotated[list[WatchedFile], NOT_TOO_MANY] = Field(
        [], description="For `abreast watch`: documents to add, each with its place on disk."
    )


class ArchiveFile(BaseModel):
    name: str
    is_new: bool = Field(description="False if the library had these bytes, under any name.")
    document: DocumentResponse


class ArchiveResponse(BaseModel):
    folder: StoredFolder | None
    files: list[ArchiveFile]
    refused: tuple[Refusal, ...]


@router.post("/folders", status_code=201)
def create_folder(app: AppDep, owner: Owner, body: NewFolder) -> StoredFolder:
    """No two folders have the same name. A document may be in any number of them."""
    return app.folders.create(owner, body.name, body.document_ids)


@router.get("/folders")
def list_folders(app: AppDep, owner: Owner) -> Listing[StoredFolder]:
    """All of them, by name."""
    return Listing(tuple(app.folders.list(owner)))


@router.get("/folders/{folder_id}")
def get_folder(app: AppDep, owner: Owner, folder_id: str) -> StoredFolder:
    """The folder, with the ids of its documents."""
    return app.folders.get(owner, folder_id)


@router.get("/folders/{folder_id}/files")
def list_folder_files(app: AppDep, owner: Owner, folder_id: str) -> Listing[FolderFile]:
    """Each document's digest and place on disk, by which a watch tells what has changed."""
    return Listing(tuple(app.folders.files(owner, folder_id)))


@router.patch("/folders/{folder_id}")
def change_folder(app: AppDep, owner: Owner, folder_id: str, body: FolderChange) -> StoredFolder:
    """Renames it, or puts documents in or takes them out. Its grids follow. Nothing is deleted."""
    add = dict.fromkeys(body.add_documents) | {f.document_id: f.path for f in body.add_files}
    folder = app.folders.change(owner, folder_id, body.name, add, body.remove_documents)
    app.folder_grids.catch_up(folder.id)
    return folder


@router.delete("/folders/{folder_id}", status_code=204)
def delete_folder(app: AppDep, owner: Owner, folder_id: str) -> None:
    """Its documents stay in the library, and its grids stay as they are."""
    app.folders.delete(owner, folder_id)


@router.post("/archives", status_code=202, dependencies=queue_limit("documents"))
async def add_archive(
    app: AppDep, owner: Owner, file: UploadFile, folder_id: FolderField = None
) -> ArchiveResponse:
    """Adds the documents of a ZIP to a folder, by default one that is named after the ZIP."""
    result = await in_thread(app.folders.unpack, owner, folder_id, upload_name(file), file.file)
    files = [
        ArchiveFile(
            name=name, is_new=own.is_new, document=DocumentResponse.model_validate(own.document)
        )
        for name, own in result.uploads
    ]
    return ArchiveResponse(folder=result.folder, files=files, refused=result.refused)
