"""The model-written and model-labelled documents in documents/."""

import random
import re
import shutil
import tomllib
from functools import cache, partial
from pathlib import Path

import pymupdf
from faker import Faker
from playwright.sync_api import sync_playwright

from abreast.text.words import terms
from training.labels import Label, Labelled

FOLDER = Path(__file__).parent / "documents"
KINDS = ("text", "number", "date", "days", "clause", "absent", "many")


def cells_by_document():
    return [(path.stem, own["cells"]) for path, own in _loaded()]


def written():
    documents = list(_loaded())
    questions = [a for _, own in documents for c in own["cells"] for a in c["ask"] if a[-1] == "?"]
    for path, own in documents:
        labels = [
            Label(aspect, kind, () if cell[kind] is True else tuple(cell[kind]))
            for cell in own["cells"]
            for kind in KINDS
            if kind in cell
            for aspect in cell["ask"]
        ]
        labels += _strangers(questions, own, random.Random(path.stem))
        suffix = own["format"].replace("scan", "pdf")
        content = partial(_saved, own["content"], own["format"])
        yield Labelled(path.parent.name, path.stem, f"{path.stem}.{suffix}", content, labels)


def _strangers(questions, own, draw, count=3):
    """Other documents' questions, with a word that this one prints and two that it does not."""
    printed = set(terms(own["content"]))
    asked = {term for cell in own["cells"] for ask in cell["ask"] for term in terms(ask)}
    strange = [
        q for q in questions if len(set(terms(q)) - printed - asked) > 1 and printed & set(terms(q))
    ]
    return [
        Label(question, "absent") for question in draw.sample(strange, min(count, len(strange)))
    ]


def _loaded():
    """A file holds no person's name, only a mark where a generated one goes."""
    for path in sorted(FOLDER.glob("*/*.toml")):
        people = Faker()
        people.seed_instance(path.stem)
        names = cache(lambda _, people=people: f"{people.first_name()} {people.last_name()}")
        text = re.sub(r"\{person\d\}", lambda m, names=names: names(m[0]), path.read_text("utf-8"))
        yield path, tomllib.loads(text)


def _saved(content, form):
    if form not in ("pdf", "scan"):
        return content.encode()
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_content(content)
        printed = page.pdf(margin=dict.fromkeys(("top", "right", "bottom", "left"), "1.2cm"))
    if form == "pdf":
        return printed
    scan = pymupdf.open()
    for own in pymupdf.open(stream=printed):
        scan.new_page(width=own.rect.width, height=own.rect.height).insert_image(
            own.rect, pixmap=own.get_pixmap(dpi=130)
        )
    return scan.tobytes(deflate=True)
