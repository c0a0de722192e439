"""E-mail, as EML or as Outlook's MSG: its headers and body, and the files attached to it."""

import email
import email.policy
import email.utils
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path
from typing import TYPE_CHECKING

import webencodings

from abreast.documents.formats.blocks import Block, BlockText, ParsedFile
from abreast.documents.formats.decoding import decode, tidied
from abreast.documents.formats.package import damaged, streams_of
from abreast.documents.formats.plain import read_plain
from abreast.documents.formats.registry import (
    BY_SUFFIX,
    HEAD_BYTES,
    MSG_PROPERTIES,
    kind_by,
    suffix_of,
)
from abreast.documents.formats.web import read_html
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

if TYPE_CHECKING:
    from extract_msg import Message

MOST_ATTACHMENTS = 100
"""Documents that one upload may add, counting those in the e-mails attached to it."""

_BODY_TYPES = ("text/plain", "text/html", "text/rtf")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_QUOTE_MARKS = re.compile(r"^(?:>(?![\d$€£=])[ \t]?)+", re.M)
"""Right before a figure, the sign means "more than"."""
_MSG_HTML, _MSG_CODE_PAGE = "__substg1.0_10130102", "3FDE0003"
_CONTENT_ID = re.compile(rb"""cid:([^\s"'<>)]+)""", re.I)


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes
    """Empty if the e-mail holds only a link to it."""


@dataclass(frozen=True)
class _Body:
    content: bytes
    type: str
    charset: str | None = None
    breaks_words: bool = False
    """A line that ends in a space goes on in the next one without it."""


@dataclass
class _Mail:
    subject: str
    headers: dict[str, str]
    bodies: list[_Body] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)


def read_mail(path: Path, limits: FileLimits) -> ParsedFile:
    content = path.read_bytes()
    mail = _open(content) or _from_eml(content)
    blocks: list[Block] = [BlockText(mail.subject, level=1)] if mail.subject else []
    blocks += [BlockText(f"{name}: {value}") for name, value in mail.headers.items() if value]
    warnings: list[str] = []
    is_markup = any(body.type != "text/plain" for body in mail.bodies)
    limits.check_text(sum(len(body.content) for body in mail.bodies), is_markup)
    for body in mail.bodies:
        parsed = _read_body(body, limits)
        blocks += parsed.blocks
        warnings += parsed.warnings
    if taken := _taken(mail):
        warnings.append(f"Attachments became documents of their own: {_names(taken)}.")
    if unread := [file for file in mail.attachments if not _is_document(file)]:
        warnings.append(f"Attachments that cannot be read were left out: {_names(unread)}.")
    if excess := len(mail.attachments) - len(taken) - len(unread):
        warnings.append(
            f"An e-mail may add {MOST_ATTACHMENTS} documents, so {excess} of its attachments "
            "were left out. Save and upload them."
        )
    return ParsedFile(blocks, tuple(dict.fromkeys(warnings)))


def read_attachments(path: Path, name: str) -> list[tuple[str, bytes]]:
    """Those that become documents, as plain values so that the server need not import this.

    A file that is no e-mail has none.
    """
    mail = _open(path.read_bytes(), name)
    return [(file.name, file.content) for file in _taken(mail)] if mail else []


def _open(content: bytes, name: str = "") -> _Mail | None:
    kind = kind_by(content[:HEAD_BYTES], name)
    if kind == "compound" and MSG_PROPERTIES in streams_of(io.BytesIO(content)):
        return _from_msg(content)
    return _from_eml(content) if kind == "email" else None


def _taken(mail: _Mail) -> list[Attachment]:
    taken, room = [], MOST_ATTACHMENTS
    for file in filter(_is_document, mail.attachments):
        if (room := room - _documents_in(file, room)) < 0:
            break
        taken.append(file)
    return taken


def _documents_in(file: Attachment, most: int) -> int:
    """Itself and all that it would add. The count stops once it is past `most`."""
    count, pending = 0, [file]
    while pending and count <= most:
        count, inner = count + 1, pending.pop()
        try:
            mail = _open(inner.content, inner.name)
        except UnreadableError:
            continue  # It adds nothing, and names its own fault when it is read.
        pending += filter(_is_document, mail.attachments if mail else ())
    return count


def _is_document(file: Attachment) -> bool:
    """By its name, or by a signature that no archive has. Any other text may be a program."""
    is_signed = kind_by(file.content[:HEAD_BYTES], "") in ("pdf", "rtf", "image")
    return bool(file.content) and (suffix_of(file.name) in BY_SUFFIX or is_signed)


def _names(files: list[Attachment]) -> str:
    names = [file.name[:100] for file in files[:MOST_ATTACHMENTS]]
    return ", ".join(names + ["and more"] * (len(files) > MOST_ATTACHMENTS))


def _read_body(body: _Body, limits: FileLimits) -> ParsedFile:
    if body.type == "text/rtf":
        from abreast.documents.formats.rtf import read_rtf

        return read_rtf(body.content, limits)
    warnings: tuple[str, ...] = ()
    # Mail programs name encodings as browsers do, so Latin-1 means Windows-1252.
    named = webencodings.lookup(body.charset or "") if body.charset != "us-ascii" else None
    text = tidied(webencodings.decode(body.content, named)[0]) if named else ""
    if not named or (body.charset == "utf-8" and "\ufffd" in text):
        text, warnings = decode(body.content)
    if body.type == "text/html":
        parsed = read_html(text)
    else:
        text = _QUOTE_MARKS.sub("", text)
        parsed = read_plain(text.replace(" \n", "") if body.breaks_words else text)
    return ParsedFile(parsed.blocks, warnings + parsed.warnings)


def _from_eml(content: bytes) -> _Mail:
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = email.message_from_bytes(content, policy=email.policy.default)
    headers = {name: _people(message, name) for name in ("From", "To", "Cc")}
    sent = _date(getattr(message["Date"], "datetime", None)) or _line(message["Date"])
    mail = _Mail(_line(message["Subject"]), {**headers, "Sent": sent})
    _add_parts(mail, message)
    return mail


def _people(message: EmailMessage, name: str) -> str:
    """Read as plain text: the parser of addresses fails on a malformed one, or rewrites it."""
    raw = next((own for key, own in message.raw_items() if key.lower() == name.lower()), "")
    return _line(email.policy.default.header_fetch_parse("Comments", raw))


def _add_parts(mail: _Mail, message: EmailMessage) -> None:
    if _SEALED.fullmatch(message.get_content_type()):
        raise _sealed()
    files = []
    for part, is_shown in _parts(message):
        if not _is_body(part):
            files.append(part)
        elif is_shown:
            breaks_words = str(part.get_param("delsp")).lower() == "yes"
            charset = part.get_content_charset()
            mail.bodies.append(
                _Body(_content(part), part.get_content_type(), charset, breaks_words)
            )
    in_body = _pictures_in(mail)
    for part in files:
        type = part.get_content_type()
        is_picture = type.startswith("image/") and _line(part["Content-ID"]).strip("<>") in in_body
        if not (is_picture or _SIGNATURE.fullmatch(type)):
            mail.attachments.append(Attachment(_file_name(part), _content(part)))


def _parts(part: EmailMessage, is_shown: bool = True) -> Iterator[tuple[EmailMessage, bool]]:
    """Of a body in several forms, HTML is shown: only it can say that something is struck out."""
    if part.get_content_maintype() != "multipart":
        yield part, is_shown
        return
    if not part.is_multipart():
        raise damaged()
    inner = [one for one in part.get_payload() if isinstance(one, EmailMessage)]
    is_choice = part.get_content_subtype() == "alternative"
    best = max(reversed(inner), key=_richness, default=None) if is_choice else None
    for one in inner:
        yield from _parts(one, is_shown and (not is_choice or one is best))


def _richness(part: EmailMessage) -> int:
    types = {one.get_content_type() for one in part.walk() if one.get_payload()}
    return 2 if "text/html" in types else int("text/plain" in types)


def _is_body(part: EmailMessage) -> bool:
    is_file = part.is_attachment() or part.get_filename()
    return part.get_content_type() in _BODY_TYPES and not is_file


def _content(part: EmailMessage) -> bytes:
    if not part.is_multipart():
        content = part.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""
    inner = part.get_payload(0)
    if not isinstance(inner, EmailMessage):
        return b""
    return inner.as_bytes(policy=email.policy.default.clone(refold_source="none"))


def _file_name(part: EmailMessage) -> str:
    name, type = _line(part.get_filename()), part.get_content_type()
    if part.is_multipart() and isinstance(inner := part.get_payload(0), EmailMessage):
        name = name or _line(inner["Subject"])
    name = name or "Attachment"
    is_named = suffix_of(name) in BY_SUFFIX or (suffix_of(name) and type != "message/rfc822")
    return name if is_named else name + (mimetypes.guess_extension(type) or "")


def _from_msg(content: bytes) -> _Mail:
    from extract_msg import Message
    from extract_msg.enums import ErrorBehavior
    from extract_msg.exceptions import ExMsgBaseException

    try:
        with closing(Message(content, errorBehavior=ErrorBehavior.SUPPRESS_ALL)) as message:
            people = {"From": message.sender, "To": message.to, "Cc": message.cc}
            headers = {name: _line(value) for name, value in people.items()}
            mail = _Mail(_line(message.subject), {**headers, "Sent": _sent(message)})
            if "smime" in (message.classType or "").lower():
                _add_signed(mail, message)
            else:
                mail.bodies.append(_msg_body(message))
                mail.attachments += _msg_attachments(message, _pictures_in(mail))
            return mail
    except (ExMsgBaseException, OSError, ValueError, LookupError) as error:
        raise damaged() from error


def _sent(message: "Message") -> str:
    """The day where it was sent, if the headers were kept. Outlook's own time is in UTC."""
    header = email.utils.parsedate(message.header["Date"]) if message.headerText else None
    return _date(datetime(*header[:3]) if header else message.date)


def _add_signed(mail: _Mail, message: "Message") -> None:
    """Outlook keeps a signed e-mail whole, as its only attachment."""
    content = message.attachments[0].data
    if not (isinstance(content, bytes) and b"multipart/signed" in content[:HEAD_BYTES].lower()):
        raise _sealed()
    _add_parts(mail, email.message_from_bytes(content, policy=email.policy.default))


def _msg_body(message: "Message") -> _Body:
    from extract_msg.encoding import lookupCodePage
    from extract_msg.enums import DeencapType

    if html := message.getStream(_MSG_HTML):
        code_page = message.getPropertyVal(_MSG_CODE_PAGE)
        return _Body(html, "text/html", lookupCodePage(code_page) if code_page else None)
    if (rtf := message.rtfBody) and b"\\fromtext" not in rtf[:HEAD_BYTES]:
        wrapped = message.deencapsulateBody(rtf, DeencapType.HTML)
        if isinstance(wrapped, bytes):
            return _Body(wrapped, "text/html", "utf-8")
        return _Body(rtf, "text/rtf")
    return _Body((message.body or "").encode(errors="replace"), "text/plain", "utf-8")


def _msg_attachments(message: "Message", in_body: set[str]) -> Iterator[Attachment]:
    from extract_msg import MSGFile

    for file in message.attachments:
        name = _line(file.name or getattr(file, "displayName", "")) or "Attachment"
        try:
            content = file.data
        except NotImplementedError:  # A link to a file in the cloud.
            content = b""
        if isinstance(content, MSGFile):
            yield Attachment(name.removesuffix(".msg") + ".msg", content.exportBytes())
        elif not isinstance(content, bytes):
            yield Attachment(name, b"")
        elif getattr(file, "cid", None) not in in_body:
            yield Attachment(name, content)


def _sealed() -> UnreadableError:
    return UnreadableError(
        "The e-mail is encrypted, or sealed with its signature. "
        "Open it in a mail program, save it as a PDF and upload that.",
        "unsupported",
    )


def _pictures_in(mail: _Mail) -> set[str]:
    """Logos and the like, which are part of the body and no attachments."""
    found = (id for body in mail.bodies for id in _CONTENT_ID.findall(body.content))
    return {id.decode("latin-1") for id in found}


def _line(value: object) -> str:
    return " ".join(str(value or "").encode(errors="replace").decode().split()).strip("\x00")


def _date(sent: datetime | None) -> str:
    return f"{sent:%B} {sent.day}, {sent.year}" if sent else ""
