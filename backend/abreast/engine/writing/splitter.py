"""Cutting a stream of text into whole paragraphs."""

import re

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_FENCE = re.compile(r"^[ \t]*(?:```|\$\$[ \t\r]*$)", re.M)
_HEADING = re.compile(r"#{1,6} [^\n]*|\*\*[^\n*]+\*\*:?|[^\n]{1,200}:")


class ParagraphSplitter:
    """A fenced block stays whole, and a heading or a line that ends in a colon stays with what
    follows, so that neither is judged or shown alone."""

    def __init__(self) -> None:
        self._buffer = ""
        self._passed = 0
        """The blank lines before this place in the buffer end no paragraph."""

    def feed(self, piece: str) -> list[str]:
        self._buffer += piece
        paragraphs, start = [], 0
        for blank in _BLANK_LINE.finditer(self._buffer, self._passed):
            text = self._buffer[start : blank.start()].strip()
            if text and len(_FENCE.findall(text)) % 2 == 0 and not _HEADING.fullmatch(text):
                paragraphs.append(text)
                start = blank.end()
            self._passed = blank.end()
        self._buffer, self._passed = self._buffer[start:], self._passed - start
        return paragraphs

    def flush(self) -> list[str]:
        text, self._buffer, self._passed = self._buffer.strip(), "", 0
        return [text] if text else []
