"""Pictures, each as a page of a PDF that OCR then reads."""

import io
from pathlib import Path

import pymupdf

from abreast.documents.formats.package import damaged
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

_PHOTO_QUALITY = 92


def read_image(path: Path, limits: FileLimits) -> bytes:
    return _as_pdf(path.read_bytes(), limits)


def read_heic(path: Path, limits: FileLimits) -> bytes:
    return _as_pdf(_as_jpeg(path.read_bytes(), limits), limits)


def _as_pdf(content: bytes, limits: FileLimits) -> bytes:
    mupdf = pymupdf.mupdf
    header = mupdf.fz_new_image_from_buffer(mupdf.fz_new_buffer_from_copied_data(content))
    _check_picture(header.w(), header.h(), limits)
    with pymupdf.open(stream=content, filetype="png") as image:
        limits.check_pages(len(image))
        return bytes(image.convert_to_pdf())


def _as_jpeg(heic: bytes, limits: FileLimits) -> bytes:
    """The main picture, upright as a phone shows it."""
    from pillow_heif import open_heif

    try:
        photo = open_heif(heic)
        _check_picture(photo.size[0], photo.size[1], limits)
        pixels = photo.to_pillow().convert("RGB")
    except (ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise damaged() from error
    jpeg = io.BytesIO()
    pixels.save(jpeg, "JPEG", quality=_PHOTO_QUALITY)
    return jpeg.getvalue()


def _check_picture(width: int, height: int, limits: FileLimits) -> None:
    if not limits.allows_picture(width, height):
        raise UnreadableError(limits.picture_refusal("in the file"), "too_large")
