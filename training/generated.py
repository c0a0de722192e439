"""Short generated documents: a few labelled values, among their siblings and look-alikes."""

import html
import random
import re
from functools import partial

import pymupdf
from faker import Faker

from abreast.engine.glossary.glossary import load_glossary
from abreast.text.values.value import Kind
from training.labels import Label, Labelled
from training.written import cells_by_document

SENTENCES = (
    "The {label} is {value}.",
    "The {label} shall be {value}.",
    "{Label} was {value}.",
    "{Label}: {value}",
    "It has a {label} of {value}.",
    "{Label} stands at {value}, as agreed last spring.",
    "We expect no change to the {label}, which is {value}.",
)
HEADINGS = ("Summary", "Key terms", "Results", "The offer", "At a glance")
COLUMNS = (("Members", "Others"), ("Standard", "Out of hours"), ("Domestic", "Abroad"))
"""Where a question names neither, the first is meant."""
LOOK_ALIKES = ("pro forma", "projected", "budgeted", "adjusted", "target")
FILLERS = (
    "Please read these pages with care, and keep them for your records.",
    "Questions about the {label} go to the front office.",
    "The parties met twice before the terms were settled.",
    "Demand in the area has grown steadily, led by health care and logistics.",
)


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
        if draw.random() < 0.35:
            others = [
                (label, _MAKERS[a.kinds[0]](draw, fake)[0])
                for a in stated
                for label in draw.sample(a.labels, 1)
            ]
            aside = _table(others) if draw.random() < 0.35 else _prose(others, draw, "rest")
            parts = [
                f"<h3>{draw.choice(HEADINGS)}</h3>{page}",
                f"<h3>{draw.choice(glossary.listed('side_sections')).title()}</h3>{aside}",
            ]
            page = "".join(draw.sample(parts, 2))
        yield Labelled(
            "generated", f"generated {number}", f"{number}.pdf", partial(_typeset, page), labels
        )


def excerpts(each=3):
    """A few fields of a model-written document, printed in one wording and asked in either."""
    glossary, fake = load_glossary(), Faker()
    for kind, cells in cells_by_document():
        cells = [
            c for c in cells if not c["ask"][0].endswith("?") and not {"clause", "many"} & set(c)
        ]
        for number in range(each):
            draw = random.Random(name := f"{kind}-{number}")
            fake.seed_instance(name)
            stated = [c for c in cells if "absent" not in c]
            stated = draw.sample(stated, min(len(stated), draw.choice([2, 3, 5, 7])))
            pairs, labels = [], []
            for cell in stated:
                label = draw.choice([ask for ask in cell["ask"] if not ask.endswith("?")])
                printed, label_kind, accept = _value_for(cell, glossary.aspect(label), draw, fake)
                pairs.append((label, printed))
                ask = label if draw.random() < 0.4 else draw.choice(cell["ask"])
                labels.append(Label(ask, label_kind, (accept,)))
            heads = {label.split()[-1] for label, _ in pairs}
            others = [cell["ask"][0] for cell in cells if cell not in stated]
            others.sort(key=lambda ask: (ask.split()[-1] not in heads, draw.random()))
            labels = [*labels[:4], *(Label(ask, "absent") for ask in others[:2])]
            if pairs and others:
                lay_out = draw.choice(
                    [_table, _stacked, *[partial(_prose, draw=draw, mentioned="form")] * 2]
                )
                yield Labelled(
                    "excerpts", kind, f"{name}.pdf", partial(_typeset, lay_out(pairs)), labels
                )


def sheets(count=200):
    """Unrelated fields under their exact labels, and others of the same type that are not there."""
    glossary, fake = load_glossary(), Faker()
    asks = {a for _, cells in cells_by_document() for cell in cells for a in cell["ask"]}
    asks = sorted(a for a in asks if re.fullmatch(r"[a-z]+( [a-z]+){0,2}", a))
    aspects = [a for a in map(glossary.aspect, asks) if not a.is_listed]
    priced = [a.text for a in aspects if a.kinds[:1] == (Kind.AMOUNT,) and " " in a.text]
    untyped = [a.text for a in aspects if not a.kinds]
    for number in range(count):
        draw = random.Random(f"sheet {number}")
        fake.seed_instance(number)
        form = number % 5
        names = [*draw.sample(priced, 2), *draw.sample(untyped, 2)]
        others = [_code, _MAKERS[Kind.PLACE]] if form == 1 else [_amount, _percent]
        values = [make(draw, fake) for make in (_amount, _amount, *others)]
        pairs = [(name, printed) for name, (printed, _, _) in zip(names, values, strict=True)]
        labels = [Label(n, kind, (v,)) for n, (_, kind, v) in zip(names, values, strict=True)][1:]
        heads = {name.split()[-1] for name in names}
        strange = [a for a in priced if set(a.split()[:-1]).isdisjoint(" ".join(names).split())]
        siblings = [a for a in strange if a.split()[-1] in heads] or strange
        labels += [Label(draw.choice(own), "absent") for own in (siblings, strange)]
        draw.shuffle(pairs)
        titles, printed = [name.capitalize() for name, _ in pairs], [value for _, value in pairs]
        older = [_amount(draw, fake)[0] for _ in pairs]
        grids = [
            [("", *draw.choice(COLUMNS)), *zip(titles, printed, older, strict=True)],
            [titles, printed],
            [("Year", *titles), ("2022", *older), ("2023", *printed)],
        ]
        page = _grid(grids[form]) if form < 3 else _prose(pairs, draw, "form")
        yield Labelled(
            "generated", f"sheet {number}", f"sheet-{number}.pdf", partial(_typeset, page), labels
        )


def _grid(rows):
    cell = "<td style='padding:3px 28px 3px 0'>{}</td>"
    lines = ("".join(cell.format(html.escape(text)) for text in row) for row in rows)
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _value_for(cell, aspect, draw, fake):
    if "text" in cell:
        return cell["text"][0], "text", cell["text"][0]
    figures = [kind for kind in aspect.kinds if kind in (Kind.AMOUNT, Kind.PERCENT, Kind.COUNT)]
    kind = Kind.DATE if "date" in cell else Kind.DURATION if "days" in cell else None
    return _MAKERS[kind or next(iter(figures), draw.choice([Kind.AMOUNT, Kind.COUNT]))](draw, fake)


def _stacked(pairs):
    """Each label over its value, three to a line."""
    cell = "<td style='padding:0 28px {}px 0;font-size:{}px'>{}</td>"
    rows = (
        "".join(cell.format(*style, html.escape(pair[side])) for pair in pairs[at : at + 3])
        for at in range(0, len(pairs), 3)
        for side, style in enumerate([(1, 9), (14, 12)])
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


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
    return _grid((label[0].upper() + label[1:], value) for label, value in pairs)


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


def _code(draw, fake):
    return (code := fake.bothify(draw.choice(["0####", "??-###"])).upper()), "text", code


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
