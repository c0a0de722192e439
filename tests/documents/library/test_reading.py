from email.message import EmailMessage
from io import BytesIO
from types import SimpleNamespace

import pytest

from abreast.documents.formats.blocks import BlockText, ParsedFile
from abreast.documents.formats.typeset_pdf import write_typeset
from abreast.documents.formats.typesetting import typeset
from abreast.documents.library.reading import FileReader
from abreast.documents.limits import UNLIMITED
from abreast.documents.passage import READER_VERSION
from abreast.platform.storage.files import FileStore
from tests.documents.reading import cite, text_of
from tests.pdfs import pdf, table, words_under


class Stored:
    """One file of Ann's, read in this process."""

    def __init__(self, folder, name, content, read_before_as=None):
        self._name, self._files, self.added = name, FileStore(folder), []
        self._files.save_original("ann", "1", BytesIO(content))
        if read_before_as:
            with self._files.new_working_copy("ann", "1") as target:
                target.write_bytes(
                    write_typeset(typeset(ParsedFile([BlockText(read_before_as)]), 9))
                )

    def read(self, version, part_readers=0):
        def run(function, *args):
            self.tasks += 1
            return function(*args)

        here, self.tasks = SimpleNamespace(run=run, size=part_readers), 0
        reader = FileReader(
            self._files, here, here, UNLIMITED, lambda *file: self.added.append(file[:2])
        )
        return reader.read(
            SimpleNamespace(owner="ann", id="1", name=self._name, reader_version=version)
        )

    def words_under(self, citation):
        working = self._files.readable("ann", "1").read_bytes()
        return words_under(citation.boxes, working, citation.page)


def test_a_file_is_read_anew_after_an_upgrade_and_old_citations_keep_their_words(tmp_path):
    page = b"<p>The rent is <s>$3,100</s> $3,450."
    stored = Stored(tmp_path, "a.html", page, "The rent is $3,100 $3,450.")
    before = cite(stored.read(READER_VERSION), "$3,450.")
    for _ in range(2):
        contents = stored.read(READER_VERSION - 1)
        assert (text_of(contents), contents.pages) == ("The rent is $3,450.", 2)
        assert "starts on page 2" in contents.warnings[0]
        assert (
            stored.words_under(before) == stored.words_under(cite(contents, "$3,450.")) == "$3,450."
        )


def test_a_file_that_reads_the_same_keeps_its_pages(tmp_path):
    contents = Stored(tmp_path, "a.txt", b"It is let.", "It is let.").read(READER_VERSION - 1)
    assert (text_of(contents), contents.pages, contents.warnings) == ("It is let.", 1, ())


def test_a_file_that_is_now_refused_keeps_its_reading_and_says_so(tmp_path):
    contents = Stored(tmp_path, "a.html", b"<p hidden>Old", "Old").read(READER_VERSION - 1)
    assert text_of(contents) == "Old" and "has no text" in contents.warnings[0]


@pytest.mark.parametrize("before", [None, "MIME-Version: 1.0"], ids=["new", "stored as text"])
def test_attachments_are_added_once_so_that_a_deleted_one_stays_away(tmp_path, before):
    message = EmailMessage()
    message.set_content("See the file.")
    message.add_attachment("It is let.", filename="lease.txt")
    stored = Stored(tmp_path, "a.eml", message.as_bytes(), before)
    for version in (READER_VERSION - 1 if before else None, READER_VERSION - 1):
        assert text_of(stored.read(version)) == "See the file."
    assert stored.added == [("ann", "lease.txt")]


def test_a_long_file_reads_the_same_in_parts(tmp_path):
    pages = [
        f"<p>Plot {n * 7} was <s>let</s> sold.</p>{table(('Rent', f'${n}00'))}" for n in range(61)
    ]
    stored = Stored(tmp_path, "plots.pdf", pdf(*pages))
    whole, tasks = stored.read(None), stored.tasks
    assert stored.read(None, part_readers=3) == whole
    assert stored.tasks == tasks + 3 and "Plot 420" in text_of(whole)
