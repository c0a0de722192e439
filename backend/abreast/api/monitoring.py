"""For those who watch a server or a worker."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from abreast.api.parameters import TheApp
from abreast.api.reference import binary_responses

router = APIRouter(tags=["server"])


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the server is ready."""
    return {"status": "ok"}


@router.get(
    "/metrics", response_class=Response, responses=binary_responses("The metrics.", "text/plain")
)
def metrics(app: TheApp) -> Response:
    """This process's figures, for Prometheus."""
    app.measure_queues()
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
