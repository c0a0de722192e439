"""From a question to the events of its answer: open, route, gather, write."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from abreast.chat.answers import Answerer
from abreast.chat.events import Event, event, saved_markdown
from abreast.chat.history import History
from abreast.chat.redlining import redline_asked, redline_events, redline_route
from abreast.chat.remembering import Recalled, Remembering, question_in
from abreast.compare.columns import columns_of
from abreast.errors import ConflictError, InvalidError, NotFoundError, Notice, TooLargeError
from abreast.library.library import Library
from abreast.models.fallbacks import collect_fallbacks
from abreast.retrieval.index import DocumentIndex
from abreast.storage.chats import Chat
from abreast.storage.memories import Profile
from abreast.writing.table import markdown_table

_DELETED = Notice("document_deleted", "A document of this chat was deleted, and is left out.")


class Responder:
    def __init__(
        self, library: Library, answerer: Answerer, memory: Remembering | None = None
    ) -> None:
        self._library = library
        self._answerer = answerer
        self._memory = memory

    def check_message(self, text: str) -> None:
        longest = self._answerer.settings.max_message_length
        if not text.strip():
            raise InvalidError("The message is empty. Type a question.", "empty_message")
        if len(text) > longest:
            raise TooLargeError(
                f"The message is longer than {longest:,} characters. Shorten it, or raise "
                "ABREAST_MAX_MESSAGE_LENGTH.",
                "too_long",
            )

    def answer(
        self, owner: str, chat: Chat, text: str, history: History, parts: list[str]
    ) -> Generator[Event, None, None]:
        """Adds the answer's Markdown to `parts` as it goes. Saves no message."""
        memory, profile = self._memory, Profile(owner, chat.user_id)
        if memory and (acknowledgement := memory.acknowledge(profile, text)):
            yield from _collected(acknowledgement, parts)
            return
        with collect_fallbacks() as fallbacks:
            attached, notices = self._open(owner, chat.document_ids)
        analyze, previous = self._answerer.analyzer.analyze, history.previous(chat)
        question = question_in(text, lambda asked: analyze(asked, attached, previous))
        by_id = {document.id: document for document in attached}
        documents = [by_id[document_id] for document_id in question.route.document_ids]
        columns = columns_of(documents)
        may_compare = self._answerer.settings.comparison_enabled
        with self._library.priority():
            redline = redline_asked(question, documents, attached) if may_compare else None
        if redline:
            yield redline_route(redline, chat.document_ids)
        else:
            yield event("route", question.route, columns=columns, attached=chat.document_ids)
        yield from _warnings([*notices, *fallbacks, *question.notices])
        yield from memory.listen(profile, text) if memory else ()
        if redline:
            yield from _collected(redline_events(redline), parts)
            return
        with self._library.priority():
            material = self._answerer.gather(question, documents)
            recalled = memory.recall(profile, text, material.comparison) if memory else Recalled()
        material = replace(material, memories=recalled.texts)
        if material.comparison:
            parts += filter(None, [markdown_table(material.comparison)])
            yield event("comparison", material.comparison)
        yield from _warnings(material.notices)
        with closing(self._answerer.write(question, columns, material, history)) as written:
            yield from _collected(written, parts)
        yield from _collected(recalled.events, parts)

    def _open(self, owner: str, ids: Sequence[str]) -> tuple[list[DocumentIndex], list[Notice]]:
        documents, notices = [], []
        for document_id in ids:
            try:
                documents.append(self._library.open(owner, document_id))
            except NotFoundError:
                notices.append(_DELETED)
            except ConflictError as error:
                notices.append(Notice(error.code, error.message))
        if not documents:
            causes = " ".join(dict.fromkeys(notice.text for notice in notices))
            raise ConflictError(f"{causes} Attach another document.", "no_documents")
        return documents, notices


def _collected(events: Iterable[Event], parts: list[str]) -> Iterator[Event]:
    for happened in events:
        if happened.name == "paragraph" and isinstance(happened.data, dict):
            parts.append(saved_markdown(happened.data))
        yield happened


def _warnings(notices: Sequence[Notice]) -> Iterator[Event]:
    return (event("warning", notice) for notice in dict.fromkeys(notices))
