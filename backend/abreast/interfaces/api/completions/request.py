"""What a chat completion request asks."""

import re
from html import unescape
from typing import Annotated

from pydantic import BaseModel, Field

from abreast.errors import InvalidError, Notice
from abreast.interfaces.api.parameters import NOT_TOO_MANY, Label

_DOCUMENTS_LINE = re.compile(r"^[ \t]*documents:[ \t]*(\S.*)$", re.I | re.M)
_FILES = re.compile(r"<attached_files>(.*?)</attached_files>", re.S)
_FILE_NAME = re.compile(r'\bname="([^"]*)"')
_NOT_READ = Notice(
    "attachment_ignored",
    "What was attached to the message was not read. The answer is from Abreast's library: add the "
    "file there.",
)


class ContentPart(BaseModel):
    type: str
    text: str = ""


class CompletionMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def question(self) -> str:
        """Open WebUI puts instructions and extracts of attached files before the user's words."""
        if not self._is_wrapped:
            return _FILES.sub("", self.text).strip()
        rest = _FILES.sub("", self.text.rpartition("</context>")[2])
        if "<user_query>" in rest:
            return rest.partition("<user_query>")[2].partition("</user_query>")[0].strip()
        return rest.strip()

    @property
    def file_names(self) -> list[str]:
        return [
            unescape(name) for own in _FILES.findall(self.text) for name in _FILE_NAME.findall(own)
        ]

    @property
    def has_attachment(self) -> bool:
        parts = self.content if isinstance(self.content, list) else []
        return (
            self._is_wrapped or bool(self.file_names) or any(part.type != "text" for part in parts)
        )

    @property
    def _is_wrapped(self) -> bool:
        return "<context>" in self.text and "</context>" in self.text


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class CompletionRequest(BaseModel):
    """Other fields of OpenAI's request, such as `temperature` and `tools`, are ignored."""

    model: Label
    messages: Annotated[list[CompletionMessage], Field(min_length=1)]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    documents: Annotated[list[Label] | None, NOT_TOO_MANY] = Field(
        None,
        min_length=1,
        description="Ids or file names. Without them, the question is about the whole library.",
    )
    grid: Label | None = Field(None, description="The id or title of a grid to answer from.")

    def questions(self) -> list[str]:
        """The last is the one to answer."""
        if self.messages[-1].role != "user":
            raise InvalidError(
                "The last message must be the user's. Ask a question.", "no_question"
            )
        return [message.question for message in self.messages if message.role == "user"]

    def references(self) -> list[str]:
        """A chat program cannot send `documents`, but has a system prompt to list them in."""
        lines = _DOCUMENTS_LINE.findall("\n".join(m.question for m in self._instructions()))
        names = (name for line in lines for name in line.split(";" if ";" in line else ","))
        return self.documents or [name.strip() for name in names if name.strip()]

    def attached(self) -> list[str]:
        """The files that Open WebUI lists before the user's words, on any turn."""
        return list(dict.fromkeys(name for own in self.messages for name in own.file_names))

    def notices(self) -> list[Notice]:
        is_attached = any(m.has_attachment for m in (*self._instructions(), self.messages[-1]))
        return [_NOT_READ] if is_attached else []

    def _instructions(self) -> list[CompletionMessage]:
        return [message for message in self.messages if message.role in ("system", "developer")]
