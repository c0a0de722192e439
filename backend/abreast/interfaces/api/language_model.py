"""Setting the server's language model up."""

from fastapi import APIRouter, Depends, Request

from abreast.errors import ForbiddenError
from abreast.features.model_setup import CheckResult, ModelInUse
from abreast.interfaces.api.parameters import TheApp
from abreast.interfaces.api.sse import waiting
from abreast.platform.llm.configuration import ModelServer, ServedModel
from abreast.platform.storage.listing import Listing


async def _require_admin(request: Request) -> None:
    if not request.state.is_admin:
        raise ForbiddenError(
            "Only an administrator may set the language model up. Whoever runs this server makes "
            "an account one with `abreast accounts admin NAME`.",
            "admin_required",
        )


router = APIRouter(
    prefix="/v1/language-model", tags=["language model"], dependencies=[Depends(_require_admin)]
)


@router.get("")
def get_language_model(app: TheApp) -> ModelInUse:
    """The model that all accounts use, and where it was set. Never its key."""
    return app.model_setup.in_use()


@router.put("")
def save_language_model(app: TheApp, body: ServedModel) -> ModelInUse:
    """Uses this model from now on, in every server and worker. It is not tried first."""
    return app.model_setup.save(body)


@router.delete("", status_code=204)
def remove_language_model(app: TheApp) -> None:
    """Stops using the saved model, and deletes its key."""
    app.model_setup.remove()


@router.post("/models")
async def list_language_models(app: TheApp, body: ModelServer) -> Listing[str]:
    """Asks a server for the names of its models. Nothing is saved."""
    return Listing(tuple(await waiting(app.model_setup.list_models, body)))


@router.post("/test")
async def try_language_model(app: TheApp, body: ServedModel | None = None) -> Listing[CheckResult]:
    """Puts two fixed questions to a model, or with no body to the one in use. Nothing is saved."""
    return Listing(tuple(await waiting(app.model_setup.test, body)))
