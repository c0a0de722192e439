"""Documents of the project's own: model-written ones in documents/, and short generated ones."""

import html
import random
import re
import shutil
import tomllib
from functools import cache, partial
from pathlib import Path

import pymupdf
from faker import Faker
from playwright.sync_api import sync_playwright

from abreast.glossary.glossary import load_glossary
from abreast.values.value import Kind
from training.labels import Label, Labelled

FOLDER = Path(__file__).parent / "documents"
KINDS = ("text", "number", "date", "days", "clause", "absent", "many")
SENTENCES = (
    "The {label} is {value}.",
    "The {label} shall be {value}.",
    "{Label} was {value}.",
    "{Label}: {value}",
    "It has a {label} of {value}.",
    "{Label} stands at {value}, as agreed last spring.",
    "We expect no change to the {label}, which is {value}.",
)
LOOK_ALIKES = ("pro forma", "projected", "budgeted", "adjusted", "target")
FILLERS = (
    "Please read these pages with care, and keep them for your records.",
    "Questions about the {label} go to the front office.",
    "The parties met twice before the terms were settled.",
    "Demand in the area has grown steadily, led by health care and logistics.",
)


def written():
    for path in sorted(FOLDER.glob("*/*.toml")):
        people = Faker()
        people.seed_instance(path.stem)
        names = cache(lambda _, people=people: f"{people.first_name()} {people.last_name()}")
        text = re.sub(r"\{person\d\}", lambda m, names=names: names(m[0]), path.read_text("utf-8"))
        own = tomllib.loads(text)
        labels = [
            Label(aspect, kind, () if cell[kind] is True else tuple(cell[kind]))
            for cell in own["cells"]
            for kind in KINDS
            if kind in cell
            for aspect in cell["ask"]
        ]
        suffix = own["format"].replace("scan", "pdf")
        content = partial(_saved, own["content"], own["format"])
        yield Labelled(path.parent.name, path.stem, f"{path.stem}.{suffix}", content, labels)


def generated(count=260):
    """The glossary's aspects in a few lines or rows, among one another and their look-alikes."""
    glossary, fake = load_glossary(), Faker()
    fields = [[glossary.aspect(name) for name in names] for names in glossary.key_points.values()]
    everything = glossary.aspects()
    for number in range(count):
        draw = random.Random(number)
        fake.seed_instance(number)
        values = [
            a
            for a in draw.choice([*fields, everything])
            if a.kinds and a.kinds[0] in _MAKERS and not a.several
        ]
        aspects = draw.sample(values, min(len(values), draw.choice([3, 4, 6, 9])))
        stated, lacking = aspects[:-2], aspects[-2:]
        pairs, labels = [], []
        for aspect in stated:
            printed, kind, accept = _MAKERS[aspect.kinds[0]](draw, fake)
            pairs.append((draw.choice(aspect.labels), printed))
            labels.append(Label(draw.choice([aspect.title, aspect.question]), kind, (accept,)))
            if draw.random() < 0.2 and aspect.kinds[0] in (Kind.AMOUNT, Kind.PERCENT):
                other = f"{draw.choice(LOOK_ALIKES)} {draw.choice(aspect.labels)}"
                printed, kind, accept = _MAKERS[aspect.kinds[0]](draw, fake)
                pairs.append((other, printed))
                labels.append(Label(other, kind, (accept,)))
        used = {label.casefold() for label, _ in pairs}
        labels += [
            Label(a.title, "absent")
            for a in lacking
            if used.isdisjoint(map(str.casefold, a.labels))
        ]
        draw.shuffle(pairs)
        page = _table(pairs) if draw.random() < 0.35 else _prose(pairs, draw, lacking[0].title)
        yield Labelled(
            "generated", f"generated {number}", f"{number}.pdf", partial(_typeset, page), labels
        )


def _prose(pairs, draw, mentioned):
    lines = [
        draw.choice(SENTENCES).format(label=label, Label=label[0].upper() + label[1:], value=value)
        for label, value in pairs
    ]
    for filler in draw.sample(FILLERS, draw.randrange(3)):
        lines.insert(draw.randrange(len(lines) + 1), filler.format(label=mentioned.lower()))
    joints = (draw.choice([" ", "</p><p>"]) if line.endswith(".") else "</p><p>" for line in lines)
    return "<p>" + "".join(html.escape(a) + b for a, b in zip(lines, joints, strict=True)) + "</p>"


def _table(pairs):
    cell = "<td style='padding:3px 28px 3px 0'>{}</td>"
    rows = ((label[0].upper() + label[1:], value) for label, value in pairs)
    body = "".join(f"<tr>{''.join(cell.format(html.escape(t)) for t in row)}</tr>" for row in rows)
    return f"<table>{body}</table>"


def _amount(draw, _):
    figure = draw.randrange(11, 990) * 10 ** draw.randrange(6)
    return (
        draw.choice([f"${figure:,}", f"${figure / 1e6:g} million"][: 1 + (figure > 1e6)]),
        "number",
        figure,
    )


def _percent(draw, _):
    figure = draw.randrange(10, 990) / draw.choice([10, 100])
    return f"{figure:g}%", "number", figure


def _count(draw, _):
    figure = draw.randrange(12, 1800) * draw.choice([1, 37])
    return f"{figure:,}", "number", figure


def _date(_, fake):
    day = fake.date_object(end_datetime=1_800_000_000)
    return f"{day:%B} {day.day}, {day.year}", "date", day.isoformat()


def _duration(draw, _):
    figure, (unit, days) = draw.randrange(2, 61), draw.choice([("days", 1), ("months", 365 / 12)])
    return f"{figure} {unit}", "days", figure * days


def _named(make):
    return lambda _, fake: (name := make(fake), "text", name)


_MAKERS = {
    Kind.AMOUNT: _amount,
    Kind.PERCENT: _percent,
    Kind.COUNT: _count,
    Kind.DATE: _date,
    Kind.DURATION: _duration,
    Kind.PLACE: _named(lambda fake: fake.state()),
    Kind.ORGANISATION: _named(lambda fake: f"{fake.last_name()} {fake.word().title()} LLP"),
}


def _typeset(page):
    document = pymupdf.open()
    document.new_page().insert_htmlbox(pymupdf.Rect(56, 56, 540, 780), page)
    return document.tobytes()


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
