import io
import struct
from email.message import EmailMessage

import compressed_rtf
import pytest
from extract_msg import OleWriter

from abreast.documents.formats.mail import MOST_ATTACHMENTS, read_attachments
from abreast.errors import UnreadableError
from tests.documents.reading import entries, text_of

OFFER = (
    "Following our meeting we can confirm today that the monthly rent is now $12,500 for the "
    "whole floor, and the deposit is €9,000."
)
HTML = (
    "<p>The rent is <s>$3,100</s> $3,450 in zł.</p><img src='cid:logo'>"
    "<table><tr><th>Item<th>2025<th>2024<tr><td>Water<td>95<td>90</table>"
)
PNG = b"\x89PNG\r\n\x1a\n"


def mail(text="See the files.", subject="Offer", **options):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "Zoë <zoe@example.com>"
    message["Date"] = "Tue, 04 Feb 2025 23:00:00 -0500"
    message.set_content(text, **options)
    return message


def attach(message, name, content, type="application/octet-stream", **options):
    message.add_attachment(content, *type.split("/"), filename=name, **options)


def outlook(streams, *attachments, kind="IPM.Note"):
    """An MSG file. Streams are named by their properties, and a dict is an e-mail inside it."""
    writer, content = OleWriter(), io.BytesIO()

    def store(folder, own, header):
        writer.addEntry(f"{folder}__properties_version1.0", header)
        for tag, value in own.items():
            name = f"{folder}__substg1.0_{tag}"
            if isinstance(value, dict):
                store(f"{name}000D/", {"001A": "IPM.Note", **value}, bytes(24))
            elif isinstance(value, str):
                writer.addEntry(f"{name}001F", value.encode("utf-16-le"))
            else:
                writer.addEntry(f"{name}0102", value)

    is_unicode = struct.pack("<IIQ", 0x340D0003, 2, 0x40000)
    store("", {"001A": kind, "0037": "Offer", "0C1A": "Zoë", **streams}, bytes(32) + is_unicode)
    for tag in ("0002", "0003", "0004"):
        writer.addEntry(f"__nameid_version1.0/__substg1.0_{tag}0102", b"")
    for number, own in enumerate(attachments):
        method = 7 if "3701" not in own else 5 if isinstance(own["3701"], dict) else 1
        header = bytes(8) + struct.pack("<IIQ", 0x37050003, 2, method)
        store(f"__attach_version1.0_#{number:08X}/", own, header)
    writer.write(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "cte", "charset"),
    [
        ("a.eml", "quoted-printable", "utf-8"),
        ("a.txt", "base64", "gb18030"),
        ("a", "8bit", "cp1252"),
    ],
)
def test_an_email_is_read_as_a_mail_program_shows_it(read, name, cte, charset):
    contents = read(mail(OFFER, "Oferta za 2 400 zł", cte=cte, charset=charset).as_bytes(), name)
    assert text_of(contents).splitlines() == [
        "Oferta za 2 400 zł",
        "From: Zoë <zoe@example.com>",
        "Sent: February 4, 2025",
        OFFER,
    ]
    assert (contents.title, contents.warnings) == ("Oferta za 2 400 zł", ())


@pytest.mark.parametrize("charset", [b"iso-8859-1", b"us-ascii", b"unknown-8bit"])
def test_a_body_that_misnames_its_encoding_keeps_its_currency(read, charset):
    content = mail(OFFER, cte="8bit", charset="cp1252").as_bytes().replace(b"cp1252", charset)
    assert OFFER in text_of(read(content, "a.eml"))


def test_a_memo_with_headers_is_text(read):
    memo = "From: Ann\nTo: Bob\nReceived: by hand\nRent: $900"
    assert text_of(read(memo, "memo.txt")) == memo


def test_quoted_and_flowed_lines_are_joined(read):
    message = mail(
        "It is $12,5 \n00.\n\n"
        "> The term is agreed by the landlord and by the tenant to be\n> 5 years."
    )
    message.set_param("delsp", "yes")
    lines = text_of(read(message.as_bytes(), "a.eml")).splitlines()
    assert lines[3:] == [
        "It is $12,500.",
        "The term is agreed by the landlord and by the tenant to be 5 years.",
    ]


def in_both_forms():
    message = mail("The rent is $3,100 $3,450.")
    message.add_alternative(HTML, subtype="html")
    message.get_body().add_related(PNG, "image", "png", cid="<logo>")
    return message.as_bytes()


def wrapped_in_rtf():
    tags = HTML.replace("ł", "&#322;").replace("<", r"{\*\htmltag0 <").replace(">", ">}")
    head = r"{\rtf1\ansi\ansicpg1252\fromhtml1\deff0{\fonttbl{\f0\fswiss\fcharset0 Arial;}}"
    return compressed_rtf.compress(f"{head}{tags}}}".encode())


@pytest.mark.parametrize(
    "content",
    [
        in_both_forms(),
        outlook({"1000": "$3,100", "1013": HTML.encode()}, {"3701": PNG, "3712": "logo"}),
        outlook({"1000": "$3,100", "1009": wrapped_in_rtf()}),
    ],
    ids=["EML", "MSG", "MSG with HTML inside RTF"],
)
def test_the_formatted_body_is_read_and_its_logo_is_no_attachment(read, content):
    contents = read(content, "mail")
    assert "The rent is $3,450 in zł." in text_of(contents) and "3,100" not in text_of(contents)
    assert entries(contents)["Water", "2024"] == "90"
    assert "Attachments" not in " ".join(contents.warnings)


@pytest.mark.parametrize(
    "body",
    [
        {"1000": "It is €900.\r\n"},
        {
            "1000": "8 9",
            "1009": compressed_rtf.compress(rb"{\rtf1\ansi It is {\strike 8}\'80900.}"),
        },
    ],
    ids=["text", "RTF"],
)
def test_an_outlook_file_has_its_headers_and_body(read, body):
    headers = {"007D": "Date: Tue, 04 Feb 2025 23:00:00 -0500\r\nTo: bob@example.org\r\n"}
    assert text_of(read(outlook(body | headers), "a.msg")).splitlines() == [
        "Offer",
        "From: Zoë",
        "To: bob@example.org",
        "Sent: February 4, 2025",
        "It is €900.",
    ]


def test_attachments_are_handed_on_or_named(read, tmp_path):
    message = mail()
    attach(message, "Umowa zł.csv", b"Rent,900")
    attach(message, "scan", b"%PDF-1.7", "application/pdf")
    attach(message, "IMG_1.png", PNG, "image/png", disposition="inline", cid="<unused>")
    attach(message, "all.zip", b"PK\x03\x04")
    attach(message, "smime.p7s", b"0", "application/pkcs7-signature")
    message.add_attachment(mail(OFFER, "Re: unit 4.2"))
    taken, unread = read(message.as_bytes(), "a.eml").warnings
    assert taken.endswith(": Umowa zł.csv, scan.pdf, IMG_1.png, Re: unit 4.2.eml.")
    assert unread.endswith("left out: all.zip.")
    files = dict(read_attachments(tmp_path / "a.eml", "a.eml"))
    assert files["Umowa zł.csv"] == b"Rent,900" and len(files) == 4
    assert OFFER in text_of(read(files["Re: unit 4.2.eml"], "b.eml"))


def test_an_outlook_file_hands_on_its_attachments(read, tmp_path):
    content = outlook(
        {"1000": "See the files."},
        {"3707": "rents.csv", "3701": b"Rent,900"},
        {"3001": "Earlier", "3701": {"0037": "Earlier", "1000": OFFER}},
        {"3707": "in the cloud.docx"},
    )
    assert read(content, "a.msg").warnings[1].endswith("left out: in the cloud.docx.")
    files = dict(read_attachments(tmp_path / "a.msg", "a.msg"))
    assert files["rents.csv"] == b"Rent,900"
    assert OFFER in text_of(read(files["Earlier.msg"], "b.msg"))


def test_a_signed_outlook_file_is_read_from_the_email_inside_it(read):
    inner = mail(OFFER)
    attach(inner, "smime.p7s", b"0", "application/pkcs7-signature")
    signed = inner.as_bytes().replace(b"multipart/mixed", b"multipart/signed")
    contents = read(outlook({}, {"3701": signed}, kind="IPM.Note.SMIME.MultipartSigned"), "a.msg")
    assert OFFER in text_of(contents) and not contents.warnings


@pytest.mark.parametrize(
    "content",
    [
        b"MIME-Version: 1.0\nContent-Type: application/pkcs7-mime\n"
        b"Content-Disposition: attachment; filename=smime.p7m\n\nMIAG",
        outlook({}, {"3701": b"0\x80"}, kind="IPM.Note.SMIME"),
    ],
    ids=["EML", "MSG"],
)
def test_an_encrypted_email_says_so(read, content):
    with pytest.raises(UnreadableError, match="encrypted"):
        read(content, "mail")


def test_attachments_of_attached_emails_count_towards_the_limit(read, tmp_path):
    inner, outer = mail(), mail()
    for number in range(MOST_ATTACHMENTS - 2):
        attach(inner, f"{number}.txt", b"text")
    for name, content in {"in.eml": inner.as_bytes(), "a.txt": b"a", "b.txt": b"b"}.items():
        attach(outer, name, content)
    assert "1 of its attachments" in read(outer.as_bytes(), "a.eml").warnings[-1]
    assert [*dict(read_attachments(tmp_path / "a.eml", "a.eml"))] == ["in.eml", "a.txt"]


def test_a_malformed_address_and_a_false_charset_lose_nothing(read):
    content = b'From: "Zoe" <\nContent-Type: text/plain; charset=utf-8\n\nThe fee is \xa3950.'
    assert text_of(read(content, "a.eml")) == 'From: "Zoe" <\nThe fee is £950.'


def test_a_sign_before_a_figure_is_no_quote_mark(read):
    assert ">100 units" in text_of(read(mail("Discounts\n\n>100 units: 5%").as_bytes(), "a.eml"))
