import pymupdf
import pytest

from abreast.documents.pdf.rendering import render_page


@pytest.mark.parametrize(
    ("size", "rotation", "pixels"),
    [
        ((700, 1000), 0, (1400, 2000)),
        ((500, 1000), 90, (1400, 700)),
        ((100, 14000), 0, (30, 4200)),
    ],
)
def test_a_page_is_drawn_as_displayed_within_bounds(tmp_path, size, rotation, pixels):
    document = pymupdf.open()
    document.new_page()
    document.new_page(width=size[0], height=size[1]).set_rotation(rotation)
    document.save(tmp_path / "original")
    image = pymupdf.Pixmap(render_page(tmp_path / "original", 2))
    assert (image.width, image.height) == pixels
