import io

import docx
import pytest

from abreast.export.redline_docx import redline_docx
from abreast.redline.tracked import tracked_text
from tests.answering import document, sample
from tests.redline.drafts import accepted, rejected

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
