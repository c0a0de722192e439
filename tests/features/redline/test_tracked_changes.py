import io

import docx
import pytest
from docx.oxml.ns import qn

from abreast.features.export.redline import redline_docx
from abreast.features.redline.tracked import tracked_text
from tests.answering import document, sample
from tests.features.redline.drafts import accepted, rejected, word_file

A, B, C, D = "Rent is due monthly.", "Pets are banned.", "Keys stay ours.", "Noise ends at ten."


def test_the_sample_leases_give_insertions_deletions_and_a_linked_move():
    exported = redline_docx(tracked_text(sample("Lease_v1"), sample("Lease_v2")))
    assert exported.filename == "Redline of Lease v1 to Lease v2.docx"
    opened = docx.Document(io.BytesIO(exported.content))
    find = opened.element.xpath
    assert {"$12,500", "ninety (90)", "8. Parking"} <= set(find("//w:del//w:delText/text()"))
    assert {"$13,250", " not", "17. Relocation"} <= set(find("//w:ins//w:t/text()"))
    assert "12. Insurance" in find("//w:moveFrom//w:t/text()")
    names = find("//w:moveFromRangeStart/@w:name")
    assert names == find("//w:moveToRangeStart/@w:name")
    assert len(set(names)) == len(names)
    ids = find("//*[@w:author]/@w:id")
    assert len(set(ids)) == len(ids)
    assert "3. Base Rent" in [p.text for p in opened.paragraphs if p.style.name == "Heading 2"]


@pytest.mark.parametrize(
    "edited",
    [
        [f"{A} {B}"],
        [f"{C} {D}"],
        [A, f"{C} {D}"],
        [f"{A} {B}", D],
        [f"{A} {B}", "All else is void.", f"{C} {D}"],
        [f"{C} {D}", f"{A} {B}"],
    ],
)
def test_paragraphs_come_and_go_with_their_words(edited):
    original = [f"{A} {B}", f"{C} {D}"]
    versions = (document("a", "".join(f"<p>{p}</p>" for p in text)) for text in (original, edited))
    content = redline_docx(tracked_text(*versions)).content
    assert (rejected(content), accepted(content)) == (original, edited)


def opened(before, after):
    exported = redline_docx(tracked_text(word_file("a", *before), word_file("b", *after)))
    return docx.Document(io.BytesIO(exported.content)).element


@pytest.mark.parametrize("tag", ["moveFrom", "moveTo"])
def test_the_mark_of_a_moved_paragraph_lies_inside_the_range_of_its_move(tag):
    moved, others = f"{A} {B}", [C, D, "All else is void."]
    root = opened([moved, *others], [*others, moved])
    (paragraph,) = root.xpath(f"//w:p[w:pPr/w:rPr/w:{tag}]")
    (start,) = paragraph.xpath(f"w:{tag}RangeStart")
    end = paragraph.getnext()
    assert (end.tag, end.get(qn("w:id"))) == (qn(f"w:{tag}RangeEnd"), start.get(qn("w:id")))
    assert paragraph.xpath(f"w:{tag}//w:t/text()") == [moved]


def test_a_sentence_that_moves_into_a_paragraph_takes_no_mark_along():
    root = opened([A, B, C, D], [B, C, f"{D} {A}"])
    assert root.xpath("//w:moveTo//w:t/text()") == [A]
    assert not root.xpath("//w:rPr/w:moveFrom | //w:rPr/w:moveTo")


def test_only_the_cells_and_numbers_that_differ_are_tracked():
    head, kept = ["Task", "Owner", "Tenant"], ["Roof", "$90", ""]
    before = [f"1. {A}", f"2. {B}", [head, kept, ["Drains", "$40", ""]]]
    root = opened(before, [f"1. {B}", [head, kept, ["Drains", "", "$40"]]])
    assert root.xpath("//w:delText/text()") == [f"1. {A}", "2", "$40"]
    assert root.xpath("//w:ins//w:t/text()") == ["1", "$40"]
    assert root.xpath("//w:tr[3]/w:tc[3]//w:ins") and not root.xpath("//w:trPr/w:ins")
