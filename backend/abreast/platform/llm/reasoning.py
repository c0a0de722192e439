"""Takes `<think>` and `<thinking>` blocks out of a stream of text."""

import re

OPEN, CLOSE = ("<think>", "<thinking>"), ("</think>", "</thinking>")
_TAG = re.compile(f"({'|'.join(OPEN + CLOSE)})")


class LateReasoningError(Exception):
    """A closing tag came with no opening one, after text had already been passed on."""


class ReasoningFilter:
    """Some chat templates put the opening tag in the prompt, so that only the closing one arrives.

    The first paragraph is therefore held until it ends. With `expected`, for a model that is known
    to do this, all is held until the closing tag or the end of the stream.
    """

    def __init__(self, *, expected: bool = False) -> None:
        self._expected = expected
        self._undecided = True
        self._inside = False
        self._spoken = False
        self._held = ""
        self._partial_tag = ""
        self.dropped = 0
        """How many characters were reasoning."""

    @property
    def is_inside(self) -> bool:
        return self._inside

    def feed(self, piece: str) -> str:
        text = self._partial_tag + piece
        _, bracket, tail = text.rpartition("<")
        tail = bracket + tail
        partial = any(tag.startswith(tail) and tag != tail for tag in OPEN + CLOSE)
        self._partial_tag = tail if partial else ""
        for part in _TAG.split(text.removesuffix(self._partial_tag)):
            self._take(part)
        if self._undecided and (self._expected or "\n\n" not in self._held.lstrip()):
            return ""
        self._undecided = False
        return self._release()

    def flush(self) -> str:
        self._take(self._partial_tag)
        self._partial_tag = ""
        return self._release()

    def _take(self, part: str) -> None:
        if part in OPEN:
            self._inside, self._undecided = True, False
        elif part in CLOSE:
            if not self._inside:
                if self._spoken:
                    raise LateReasoningError
                self.dropped += len(self._held)
                self._held = ""
            self._inside = self._undecided = False
        elif self._inside:
            self.dropped += len(part)
        else:
            self._held += part

    def _release(self) -> str:
        text, self._held = self._held if self._spoken else self._held.lstrip(), ""
        self._spoken = self._spoken or bool(text)
        return text
