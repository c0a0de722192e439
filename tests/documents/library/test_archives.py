from io import BytesIO

import docx
import pytest

from abreast.documents.library.archives import Archive
from abreast.errors import AbreastError
from abreast.platform.settings import Settings
from tests.zips import zipped

SMALL = Settings(max_items=5, max_unpacked_mb=2, max_upload_mb=1)


def opened(content):
    return Archive("deal.zip", BytesIO(content), SMALL)


def names(*paths):
    return [member.name for member in opened(zipped(dict.fromkeys(paths, "text"))).members]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Größe der Büros.pdf", "cp850"),
        ("Договор аренды.pdf", "cp866"),
        ("秘密保持契約書.pdf", "cp932"),
        ("房屋租赁合同.pdf", "gbk"),
        ("Bail résilié.pdf", "utf-8"),
    ],
)
def test_a_name_is_read_in_the_code_page_that_it_was_written_in(name, encoding):
    assert names(name.encode(encoding)) == [name]


def test_clutter_is_skipped_and_namesakes_take_the_names_of_their_subfolders():
    clutter = ["__MACOSX/._a.pdf", "x/.DS_Store", "x/Thumbs.db", "~$b.docx", ".git/a.txt", "x/"]
    files = ["../../up.txt", "Elm/Lease.pdf", "Oak\\Lease.pdf", "Oak/Cafe\u0301.txt".encode()]
    assert names(*clutter, *files) == ["Elm - Lease.pdf", "Café.txt", "Oak - Lease.pdf", "up.txt"]


def test_a_path_of_any_depth_is_named_by_its_last_parts():
    assert names("a/" * 30_000 + "b.txt", "c/b.txt") == ["a - b.txt", "c - b.txt"]


def test_a_word_file_is_a_document_whatever_its_name():
    docx.Document().save(content := BytesIO())
    archive = opened(content.getvalue())
    assert archive.is_document and not archive.members
    assert not opened(zipped({"a.docx": content.getvalue()})).is_document


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (zipped({"a.txt": "a"})[:-30], "damaged", "cut short"),
        (zipped({".DS_Store": "a"}), "empty", "no documents"),
        (zipped({"a.txt": "a"}, locked=["a.txt"]), "locked", "password"),
        (zipped({f"{n}.txt": "a" for n in range(6)}), "too_many_files", "ABREAST_MAX_ITEMS"),
        (zipped({f".{n}" * 15_000: "" for n in range(100, 280)}), "too_many_files", "Split"),
        (zipped({f"{n}.txt": "a" * 2**20 for n in range(3)}), "too_large", "MAX_UNPACKED_MB"),
    ],
    ids=["cut", "empty", "locked", "many", "long list", "large"],
)
def test_a_bad_zip_is_refused_whole(content, code, words):
    with pytest.raises(AbreastError, match=words) as refusal:
        opened(content)
    assert refusal.value.code == code
