"""For those who watch a server or a worker."""

import anyio
from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from abreast.interfaces.api.parameters import TheApp
from abreast.interfaces.api.reference import binary_responses

router = APIRouter(tags=["server"])

_QUEUES_SECONDS = 3
"""Then the queues keep their last figures. Prometheus waits ten seconds by default."""


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the server is ready."""
    return {"status": "ok"}


@router.get(
    "/metrics", response_class=Response, responses=binary_responses("The metrics.", "text/plain")
)
async def metrics(app: TheApp) -> Response:
    """This process's figures, for Prometheus."""
    with anyio.move_on_after(_QUEUES_SECONDS):
        # A thread of its own, for all the others may be waiting for the database.
        own = CapacityLimiter(1)
        await to_thread.run_sync(app.jobs.measure, abandon_on_cancel=True, limiter=own)
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
