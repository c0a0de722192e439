"""What users have said about themselves."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel

from abreast.features.memory.memories import Compacted, Remembered
from abreast.interfaces.api.dependencies import AppDep, Id, Owner, Text
from abreast.interfaces.api.limits import in_thread
from abreast.platform.storage.listing import Listing
from abreast.platform.storage.memories import Memory, Profile

router = APIRouter(prefix="/v1", tags=["memory"])


async def _profile(
    owner: Owner,
    user_id: Annotated[Id | None, Query(description="Leave out for the default profile.")] = None,
) -> Profile:
    return Profile(owner, user_id)


ProfileDep = Annotated[Profile, Depends(_profile)]


class NewMemory(BaseModel):
    text: Text
    user_id: Id | None = None
    verbatim: bool = False


class MemoryChange(BaseModel):
    text: Text


class MemorySwitch(BaseModel):
    enabled: bool


@router.post("/memories")
async def remember(app: AppDep, owner: Owner, body: NewMemory) -> Remembered:
    """Stores the facts in a text that are new. `verbatim` stores it whole and unchecked."""
    profile = Profile(owner, body.user_id)
    return await in_thread(app.memories.remember, profile, body.text, verbatim=body.verbatim)


@router.get("/memories")
def list_memories(app: AppDep, profile: ProfileDep) -> Listing[Memory]:
    """The profile's current memories."""
    return Listing(tuple(app.memories.store.current(profile)))


@router.delete("/memories", status_code=204)
def delete_memories(app: AppDep, profile: ProfileDep) -> None:
    """Forgets everything in the profile."""
    app.memories.store.clear(profile)


@router.get("/memories/settings")
def get_memory_settings(app: AppDep, profile: ProfileDep) -> MemorySwitch:
    """Whether memory is on for the profile."""
    return MemorySwitch(enabled=app.memories.store.is_enabled(profile))


@router.put("/memories/settings")
def set_memory_settings(app: AppDep, profile: ProfileDep, body: MemorySwitch) -> MemorySwitch:
    """Switches memory on or off for the profile."""
    app.memories.store.switch(profile, body.enabled)
    return body


@router.patch("/memories/{memory_id}")
def edit_memory(app: AppDep, owner: Owner, memory_id: str, body: MemoryChange) -> Memory:
    """Replaces the text of one memory."""
    return app.memories.edit(owner, memory_id, body.text)


@router.delete("/memories/{memory_id}", status_code=204)
def delete_memory(app: AppDep, owner: Owner, memory_id: str) -> None:
    """Forgets one memory."""
    app.memories.store.delete(owner, memory_id)


@router.post("/maintenance/compact")
async def compact_memories(app: AppDep, profile: ProfileDep) -> Compacted:
    """Removes memories that say nothing beyond another one."""
    return await in_thread(app.memories.compact, profile)
