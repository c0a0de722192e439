"""How much one file may ask of a reader. A child is sent these, and never loads the settings."""

import re
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from abreast.errors import UnreadableError

if TYPE_CHECKING:
    from abreast.platform.settings import Settings

MARKUP_FACTOR = 10
"""HTML and RTF are mostly markup, so they may be this many times as large as other text."""

# As MuPDF, libxml2, ONNX Runtime and OpenCV word it.
_NO_MEMORY = re.compile(
    r"(?:m|c|re)alloc .*failed|out of memory|memory allocation failed|bad_alloc|failed to allocate",
    re.I,
)


@dataclass(frozen=True)
class FileLimits:
    pages: int = sys.maxsize
    typeset_pages: int = sys.maxsize
    megapixels: int = sys.maxsize
    unpacked_mb: int = sys.maxsize
    text_mb: int = sys.maxsize
    seconds: float = 3600

    @classmethod
    def of(cls, settings: "Settings") -> Self:
        return cls(
            pages=settings.max_pages,
            typeset_pages=settings.max_typeset_pages,
            megapixels=settings.max_megapixels,
            unpacked_mb=settings.max_unpacked_mb,
            text_mb=settings.max_text_mb,
            seconds=settings.parse_timeout,
        )

    def check_pages(self, pages: int) -> None:
        if pages > self.pages:
            raise UnreadableError(
                f"The file has {pages:,} pages, and the most is {self.pages:,}. "
                "Split it, or raise ABREAST_MAX_PAGES.",
                "too_large",
            )

    def check_text(self, size: int, is_markup: bool) -> None:
        limit = self.text_mb * (MARKUP_FACTOR if is_markup else 1)
        if size > limit * 2**20:
            raise UnreadableError(
                f"The file has more than {limit} MB of text. "
                "Split it, or raise ABREAST_MAX_TEXT_MB.",
                "too_large",
            )

    def allows_picture(self, width: int, height: int) -> bool:
        return width * height <= self.megapixels * 10**6

    def picture_refusal(self, where: str) -> str:
        return (
            f"There is a picture of more than {self.megapixels:,} megapixels {where}. "
            "Save it at a lower resolution, or raise ABREAST_MAX_MEGAPIXELS."
        )


UNLIMITED = FileLimits()


def is_out_of_memory(error: BaseException | None) -> bool:
    """Libraries in C report it as an error of their own, which a reader may take for damage."""
    if error is None:
        return False
    is_named = isinstance(error, MemoryError) or bool(_NO_MEMORY.search(str(error)))
    return is_named or is_out_of_memory(error.__cause__)
