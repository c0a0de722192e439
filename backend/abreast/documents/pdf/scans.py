"""Which pages need OCR, and how what it reads is put together with a page's own text."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pymupdf
from numpy.typing import NDArray

from abreast.documents.pdf.canvas import Canvas, meeting, middles
from abreast.documents.pdf.page import Page, Word

STAMP_MARGIN = 0.1
"""The share of a scan's height, at the top and the bottom, where a program may stamp a line."""
LEAST_PICTURE = 0.5
"""The share of a stamped page that pictures must cover for it to be a scan."""
LEAST_PIXELS = 10_000
"""A smaller picture is an icon or a rule."""
LEAST_OUTLINE_BYTES = 20_000
"""Some printer drivers draw letters as curves, which makes far more drawing than a border does."""

SHORT_DOCUMENT = 20
"""In pages. A longer one would wait minutes for its figures, so only its scanned pages are read."""
LEAST_PART = 0.01
"""The share of a page that a pasted line of text takes."""
LETTERHEAD = 0.15
"""The share of a page's height, at the top and the bottom, where logos stand."""
MOST_TYPED_WORDS = 100
"""A picture with more words on it is their background, or has been through OCR."""
LARGEST_LOGO = 0.05
"""The share of a page. A smaller picture in colour is taken for one."""
MOST_INK = 0.25
SMALLEST_LETTER, LARGEST_LETTER = 6, 60
"""In pixels."""
LEAST_LETTERS, MOST_MARKS = 15, 10_000
LETTER_INK = 0.3
"""The share of a picture's ink that is letters, in a ruled table. A graph has less."""
LEAST_PRINT = 0.6
"""The share of a picture's marks that stand in rows like letters, if it is of print."""

LEAST_SAMPLE = 40
"""Characters. Fewer in a font say little about it."""
LEAST_GARBLED = 0.2
"""The share of a page's text that must be gibberish for the page to be read by OCR."""
COMMON_LETTERS = "aeinorstl" + "aeiouy"
"""The most common ones, and the vowels."""
LEAST_COMMON = 0.77
"""The two shares add up to about 1.1 in English and 0.9 in Polish, but to 0.6 if shuffled."""

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_RARE_SIGN = re.compile(r'[!"#&*+;<=>?@\[\\\]^`{|}~¡-ÿ]')
_LATIN_WORD = re.compile("[a-z]{3,}")
_LEADER = re.compile(r"(.)\1{3,}")


def is_scan(canvas: Canvas, parts: list[Page]) -> bool:
    """It shows something, and has no text but a stamp such as an envelope id or a page number."""
    for page in parts:
        top, bottom = STAMP_MARGIN * page.height, (1 - STAMP_MARGIN) * page.height
        if any(top < word.y1 and word.y0 < bottom for word in page.words):
            return False
    source = canvas.page
    images = source.get_image_info()
    pixels = sum(image["width"] * image["height"] for image in images)
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in images)
    if any(page.words for page in parts):
        return bool(covered > LEAST_PICTURE * abs(source.rect))
    return pixels >= LEAST_PIXELS or len(source.read_contents()) > LEAST_OUTLINE_BYTES


def has_scanned_part(canvas: Canvas) -> bool:
    """A picture on it shows print that is not among the page's text."""
    least = LEAST_PART if len(canvas.page.parent) <= SHORT_DOCUMENT else LEAST_PICTURE
    if canvas.pictured < least:
        return False
    frame = canvas.frame
    top, bottom = LETTERHEAD * frame.height, (1 - LETTERHEAD) * frame.height
    area = pymupdf.Rect()
    for picture in canvas.pictures:
        if picture.y1 > top and picture.y0 < bottom:
            area |= picture
    typed = [span for span in canvas.spans if area.intersects(span["bbox"])]
    if abs(area) < least * abs(frame):
        return False
    if sum(len(span["text"].split()) for span in typed) > MOST_TYPED_WORDS:
        return False
    if not (view := canvas.look(area)):
        return False
    paper = np.median(view[area][::8, ::8], axis=(0, 1))
    for span in typed:
        view[span["bbox"]][:] = paper
    pixels = view[area]
    ink = pixels[:, :, 1] < 0.7 * paper[1]
    if not 0 < ink.mean() < MOST_INK:
        return False
    is_coloured = np.mean(np.ptp(pixels[ink], axis=1) > 60) > 0.3
    if is_coloured and abs(area) < LARGEST_LOGO * abs(frame):
        return False
    return _shows_print(ink, is_sheet=canvas.pictured >= LEAST_PICTURE)


def _shows_print(ink: NDArray[np.bool_], is_sheet: bool) -> bool:
    """Most of its marks stand in rows like letters. A whole sheet may be a form, full of rules."""
    from scipy import ndimage  # Few documents come this far, and it is slow to import.

    labels, _ = ndimage.label(ink, np.ones((3, 3)))
    marks = np.array([(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)])
    is_mark = (marks[:, 2:] - marks[:, :2]).max(axis=1) >= SMALLEST_LETTER
    marks, weights = marks[is_mark].astype(float), np.bincount(labels[ink])[1:][is_mark]
    if not LEAST_LETTERS <= len(marks) <= MOST_MARKS:
        return False
    for boxes in (marks, marks[:, [1, 0, 3, 2]]):
        heights = boxes[:, 3] - boxes[:, 1]
        beside = boxes + np.outer(heights, [-0.6, 0.4, 0.6, -0.4])
        letters = {
            n
            for n, other in meeting(beside, boxes)
            if n != other
            and SMALLEST_LETTER <= heights[n] <= min(LARGEST_LETTER, 2 * heights[other])
        }
        is_mostly_letters = is_sheet or weights[list(letters)].sum() > LETTER_INK * weights.sum()
        if is_mostly_letters and len(letters) >= max(LEAST_LETTERS, LEAST_PRINT * len(marks)):
            return True
    return False


def gibberish(canvas: Canvas) -> str:
    """The text of the fonts that map their letters to the wrong characters, if there is much."""
    by_font: defaultdict[str, list[str]] = defaultdict(list)
    for span in canvas.spans:
        by_font[span["font"]].append(span["text"])
    texts = [" ".join(own) for own in by_font.values()]
    least = LEAST_GARBLED * sum(map(len, texts))
    garbled = " ".join(text for text in texts if len(text) > least / 4 and _is_garbled(text))
    return garbled if len(garbled) >= least else ""


def _is_garbled(text: str) -> bool:
    """Judged by its different words, since a table may repeat one code many times."""
    words = set(text[:3000].split())
    sample = "".join(words)
    if len(_UNMAPPED.findall(sample)) > max(8, 0.3 * len(sample)):
        return True
    sample = _LEADER.sub("", sample)
    if len(sample) < LEAST_SAMPLE:
        return False
    if len(_RARE_SIGN.findall(sample)) > 0.35 * len(sample):
        return True
    letters = "".join(set(_LATIN_WORD.findall(" ".join(words).lower())))
    if len(letters) < max(LEAST_SAMPLE, len(sample) / 2):
        return False
    return sum(map(letters.count, COMMON_LETTERS)) < LEAST_COMMON * len(letters)


def confirms(seen: Page, text: str) -> bool:
    """OCR reads much the same, so the text was only unusual: codes, or a formula."""
    own = set(text.split())
    return 3 * len(own & {word.text for word in seen.words}) > len(own)


def with_scanned_part(canvas: Canvas, parts: list[Page], seen: Page) -> list[Page]:
    """The page's own words stay. Those typed among the scanned ones are read with them."""
    placed = [_moved(page, seen) for page in parts]
    known = np.array([word[1:5] for words in placed for word in words]).reshape(-1, 4)
    read = np.array([word[1:5] for word in seen.words]).reshape(-1, 4)
    spines = read.copy()
    spines[:, 1::2] = middles(read)[:, 1::2]
    spines[:, ::2] = (read[:, ::2] + middles(read)[:, ::2]) / 2
    twice = {n for n, _ in meeting(spines, known)}
    scanned = [word for n, word in enumerate(seen.words) if n not in twice]
    if not scanned:
        return parts
    top, bottom = min(word.y0 for word in scanned), max(word.y1 for word in scanned)
    above, below = [], []
    rows = np.array([(-np.inf, word.y0, np.inf, word.y1) for word in scanned])
    shown = canvas.page.rotation_matrix * pymupdf.Matrix(
        1 / canvas.page.rect.width, 1 / canvas.page.rect.height
    )
    to_seen = shown * ~pymupdf.Matrix(seen.to_display)
    pictures = np.array([tuple(picture * to_seen) for picture in canvas.pictures]).reshape(-1, 4)
    for page, words in zip(parts, placed, strict=True):
        boxes = middles(np.array([word[1:5] for word in words]).reshape(-1, 4))
        among = {n for n, _ in meeting(boxes, rows)} & {n for n, _ in meeting(boxes, pictures)}
        scanned += [words[n] for n in sorted(among)]
        rest = [n for n in range(len(words)) if n not in among]
        is_parted = not any(top < boxes[n, 1] < bottom for n in rest)
        later = {n for n in rest if is_parted and boxes[n, 1] >= bottom}
        above.append(replace(page, words=[page.words[n] for n in rest if n not in later]))
        below.append(replace(page, words=[page.words[n] for n in sorted(later)]))
    return [page for page in (*above, replace(seen, words=scanned), *below) if page.words]


def _moved(page: Page, target: Page) -> list[Word]:
    """Its words in the coordinates of another reading of the same page."""
    matrix = pymupdf.Matrix(page.to_display) * ~pymupdf.Matrix(target.to_display)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
    moved = []
    for word in page.words:
        x0, y0, x1, y1 = pymupdf.Rect(word[1:5]) * matrix
        moved.append(word._replace(x0=x0, y0=y0, x1=x1, y1=y1, size=word.size * scale))
    return moved
