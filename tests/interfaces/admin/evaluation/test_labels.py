import pytest

from abreast.errors import InvalidError
from abreast.interfaces.admin.evaluation.labels import CellLabel, SearchLabel, read_labels


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "bail.pdf").touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_text(text, encoding)
        return read_labels(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_export_is_read(labels, tmp_path, encoding):
    text = (
        "Document;Aspect;Expected;Question;Pages\r\nbail.pdf;rent;1.200,50 € | €1,200;;\r\n;;;;\r\n"
        "bail.pdf;deposit;Not stated;;\r\nbail.pdf;;;Who repairs?;3, 4\r\n"
    )
    document = tmp_path / "bail.pdf"
    assert labels(text, encoding) == [
        CellLabel(document, "rent", ("1.200,50 €", "€1,200")),
        CellLabel(document, "deposit", ()),
        SearchLabel(document, "Who repairs?", frozenset({3, 4})),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("document,aspect,expected\n", "no rows"),
        ("document,aspect,expected\ngone.pdf,rent,$5", "line 2.*gone.pdf is not a file"),
        ("document,aspect,expected\nbail.pdf,rent,$1,200", "put quotes"),
        ("document,aspect\nbail.pdf,rent", "fill in"),
    ],
)
def test_a_bad_file_names_its_fault(labels, text, cause):
    with pytest.raises(InvalidError, match=cause):
        labels(text)
