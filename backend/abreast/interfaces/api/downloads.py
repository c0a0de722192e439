"""Sending a file for the browser to save."""

import re
import unicodedata
from typing import Any
from urllib.parse import quote

from fastapi import Response

from abreast.features.export.exported import MEDIA_TYPES, Exported
from abreast.interfaces.api.reference import binary_responses


def download(exported: Exported) -> Response:
    """A name is the user's text: it is percent-encoded, with a plain one for older clients."""
    letters = unicodedata.normalize("NFKD", exported.filename)
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"[^\w .()-]", "_", unaccented, flags=re.ASCII)
    encoded = quote(exported.filename, safe="", errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}",
        "Cache-Control": "no-store",
    }
    return Response(exported.content, media_type=exported.media_type, headers=headers)


def file_responses(*formats: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that gives a `download`, for the OpenAPI page."""
    return binary_responses("The file, as an attachment.", *(MEDIA_TYPES[f] for f in formats))
