"""Small PDFs for tests."""

import html

import pymupdf


def pdf(*pages):
    """A PDF with one page for each piece of HTML."""
    document = pymupdf.open()
    for content in pages:
        page = document.new_page()
        page.insert_htmlbox(page.rect + (56, 56, -56, -56), content)  # noqa: RUF005
    return document.tobytes(garbage=4, deflate=True)


def table(*rows):
    """HTML for a table without rules, its figures set flush right."""
    lines = []
    for label, *figures in rows:
        cells = "".join(
            f"<td style='text-align:right;padding-left:30px'>{html.escape(figure)}</td>"
            for figure in figures
        )
        lines.append(f"<tr><td>{html.escape(label)}</td>{cells}</tr>")
    return f"<table>{''.join(lines)}</table>"


def ruled(*rows):
    """HTML for a table with a border round each cell. The cells are HTML too."""
    cell = "<td style='border:0.5px solid black;padding:4px;vertical-align:top'>{}</td>"
    lines = "".join(f"<tr>{''.join(map(cell.format, row))}</tr>" for row in rows)
    return f"<table style='border-collapse:collapse'>{lines}</table>"


def words_under(citation_boxes, content, page_number):
    """The words of a page whose middles lie in the boxes."""
    page = pymupdf.open(stream=content)[page_number - 1]
    found = []
    for *corners, word, _, _, _ in page.get_text("words"):
        box = pymupdf.Rect(corners) * page.rotation_matrix
        x, y = (box.x0 + box.x1) / 2 / page.rect.width, (box.y0 + box.y1) / 2 / page.rect.height
        if any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in citation_boxes):
            found.append(word)
    return " ".join(found)
