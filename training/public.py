"""Public labels, read from a folder outside the project. docs/accuracy.md credits them."""

import gzip
import html
import json
import random
import re
from collections import Counter, defaultdict
from datetime import date, datetime

from abreast.documents.pdf.reader import read_pdf
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.search.query import phrases
from abreast.text.numbers import years_in
from abreast.text.values.figures import find_scale, read_figure
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind
from abreast.text.words import terms
from training.labels import DAYS, Label, Labelled

LONGEST_CONTRACT = 45_000
CONTRACT_VALUES = {
    "Document Name": ["title of the document", "contract name", "What is this agreement called?"],
    "Parties": ["parties"],
    "Agreement Date": ["agreement date"],
    "Effective Date": ["effective date"],
    "Governing Law": ["governing law"],
    "Renewal Term": ["renewal term"],
    "Notice Period To Terminate Renewal": ["non-renewal notice"],
}
CONTRACT_CLAUSES = {
    "Anti-Assignment": ["assignment", "assignment", "restrictions on transferring the contract"],
    "Cap On Liability": ["limitation of liability"],
    "License Grant": ["license grant", "licence granted"],
    "Audit Rights": ["audit rights", "right to inspect books and records"],
    "Insurance": ["insurance", "insurance requirements"],
    "Change Of Control": ["change of control"],
    "Non-Compete": ["non-compete"],
    "Ip Ownership Assignment": ["IP ownership"],
    "Liquidated Damages": ["liquidated damages"],
    "Non-Disparagement": ["non-disparagement"],
    "Source Code Escrow": ["source code escrow"],
}
NDA_CLAUSES = {
    "destroy or return": "return of information",
    "notify Disclosing Party": "compelled disclosure",
    "reverse engineer": "reverse engineering",
    "may survive": "survival of obligations",
}
SCALES = {"": 1, "percent": 1, "thousand": 1e3, "million": 1e6, "billion": 1e9}


def checked(data, name):
    """`fields` or `cells`: values in real PDFs."""
    by_document = defaultdict(list)
    for row in _rows(data / f"{name}.jsonl"):
        label = Label(row["aspect"], row["kind"].replace("duration", "days"), tuple(row["accept"]))
        by_document[row["set"], row["doc"]].append(label)
    for (kind, document), labels in by_document.items():
        path = data / "documents" / document
        labels += _statement_lines(path) if kind == "filings" else []
        yield Labelled(kind, kind, document, path.read_bytes, labels)


def contracts(data, count=110):
    rows = [r for r in _rows(data / "train/cuad.jsonl.gz") if len(r["text"]) < LONGEST_CONTRACT]
    for number, row in enumerate(rows[:count]):
        draw, marked = random.Random(number), row["labels"]
        labels = [
            _contract_value(draw.choice(asks), marked[name])
            for name, asks in CONTRACT_VALUES.items()
        ]
        present = [name for name in CONTRACT_CLAUSES if marked[name]["spans"]]
        lacking = [name for name in CONTRACT_CLAUSES if name not in present]
        for name in [*draw.sample(present, min(len(present), 3)), *draw.sample(lacking, 1)]:
            labels.append(_clause(draw.choice(CONTRACT_CLAUSES[name]), marked[name]["spans"]))
        text = re.sub(r"(?<=\S) {2,}(?=\S)", " ", row["text"])
        yield Labelled(
            "cuad", f"cuad {number}", f"cuad-{number}.txt", text.encode, [*filter(None, labels)]
        )


def contract_excerpts(data, count=150):
    """Only the paragraphs that hold a contract's values, since a short letter has no more."""
    for number, row in enumerate(_rows(data / "train/cuad.jsonl.gz")[-count:]):
        draw, paragraphs = random.Random(number), row["text"].splitlines()
        kept, labels = set(), []
        for name in draw.sample([*CONTRACT_VALUES][1:], 3):
            marked = row["labels"][name]
            holding = [
                n for n, p in enumerate(paragraphs) if any(s in p for s in marked["spans"][:1])
            ]
            if holding and len(paragraphs[holding[0]]) < 900:
                kept.add(holding[0])
                labels.append(_contract_value(CONTRACT_VALUES[name][0], marked))
        text = "\n\n".join(" ".join(paragraphs[n].split()) for n in sorted(kept))
        if labels := [*filter(None, labels)]:
            yield Labelled(
                "cuad", f"cuad part {number}", f"cuad-part-{number}.txt", text.encode, labels
            )


def agreements(data, count=50):
    for number, row in enumerate(_rows(data / "train/contractnli.jsonl.gz")[:count]):
        labels = [
            _clause(aspect, label["spans"])
            for label in row["labels"]
            for words, aspect in NDA_CLAUSES.items()
            if words in label["hypothesis"]
        ]
        text = row["text"].replace("\n", "\n\n")
        yield Labelled("contractnli", f"nda {number}", f"nda-{number}.txt", text.encode, labels)


def tables(data):
    """TAT-QA's questions that one printed span answers, and one from another table."""
    rows = _rows(data / "train/tatqa.jsonl.gz")
    for number, row in enumerate(rows):
        labels = [
            _span(q["question"], q["answer"][0], SCALES[q["scale"]])
            for q in row["questions"]
            if q["answer_type"] == "span" and not q["req_comparison"]
        ]
        cells = "".join(
            f"<tr>{''.join(f'<td>{html.escape(cell)}</td>' for cell in line)}</tr>"
            for line in row["table"]["table"]
        )
        first, *others = (f"<p>{html.escape(p['text'])}</p>" for p in row["paragraphs"])
        page = f"{first}<table>{cells}</table>{''.join(others)}"
        strangers = (
            q["question"] for q in rows[number - 100]["questions"] if q["answer_type"] == "span"
        )
        own = set(terms(page))
        labels += [Label(q, "absent") for q in strangers if len(set(terms(q)) - own) > 1][
            : number % 2
        ]
        yield Labelled("tatqa", f"tatqa {number}", f"tatqa-{number}.html", page.encode, labels)


def articles(data, size=8):
    """SQuAD 2's paragraphs, several to a document."""
    rows = _rows(data / "train/squad2.jsonl.gz")
    for start in range(0, len(rows) - size, 2 * size):
        own, draw = rows[start : start + size], random.Random(start)
        questions = [q for row in own for q in row["qas"]]
        answered = [q for q in questions if q["answers"]]
        labels = [
            _span(q["question"], *dict.fromkeys(a["text"] for a in q["answers"]))
            for q in draw.sample(answered, 6)
        ]
        strangers = [q for q in rows[start - 200]["qas"] if q["answers"]]
        unanswered = [q for q in questions if not q["answers"]]
        labels += [
            Label(draw.choice(qs)["question"], "absent") for qs in (unanswered, strangers) if qs
        ]
        text = "\n\n".join(row["context"] for row in own)
        yield Labelled("squad", f"squad {start // 80}", f"squad-{start}.txt", text.encode, labels)


def _rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _span(question, answer, *others):
    scale, others = (others[0], ()) if others and not isinstance(others[0], str) else (1, others)
    mentions = find_values(answer)
    value = read_figure(answer) or (mentions[0].value if mentions else None)
    if value and (not mentions or mentions[0].end - mentions[0].start >= 0.7 * len(answer)):
        if isinstance(value.magnitude, date):
            return Label(question, "date", (value.magnitude.isoformat(),))
        figure = float(value.magnitude)
        return Label(question, "number", (figure, figure * scale))
    if len(answer.split()) > 9:
        return _clause(question, [answer])
    return Label(question, "text", (answer, *others))


def _clause(aspect, spans):
    """A clause is right if it shares a run of eight words with a marked span."""
    split = [span.split() for span in spans]
    runs = (
        " ".join(words[at : at + 8])
        for words in split
        for at in range(0, max(len(words) - 7, 1), 4)
    )
    return Label(aspect, "clause", tuple(runs)) if spans else Label(aspect, "absent")


def _contract_value(aspect, marked):
    answer = marked["answer"]
    if not marked["spans"]:
        return None if aspect == "effective date" else Label(aspect, "absent")
    if not answer or "[" in answer or answer == "perpetual":
        return None
    if aspect == "parties":
        return Label(aspect, "names", tuple({s for s in marked["spans"] if " " in s}))
    if aspect.endswith("date"):
        days = re.findall(r"\d+/\d+/\d\d\b", answer)
        accept = tuple(datetime.strptime(day, "%m/%d/%y").date().isoformat() for day in days)
        return Label(aspect, "date", accept) if accept else None
    if "renewal" in aspect:
        values = [m.value for m in find_values(answer) if m.value.unit in DAYS]
        return (
            Label(aspect, "days", tuple(float(v.magnitude) * DAYS[v.unit] for v in values))
            if values
            else None
        )
    return Label(
        aspect,
        "text",
        tuple(re.split("[,;]", answer)[:1]) if aspect == "governing law" else (answer,),
    )


def _statement_lines(path):
    """Rows of a report's primary statements label themselves: by their own words, and by the
    glossary's title for them, in the latest year and the one before."""
    glossary, draw, found = load_glossary(), random.Random(path.name), defaultdict(list)
    aspects = [a for a in glossary.aspects() if a.sections and a.kinds == (Kind.AMOUNT,)]
    titles = {label: a for a in aspects for label in phrases(a.labels)}
    for passage in read_pdf(path).passages:
        heading = passage.heading.rpartition(" › ")[2].lower()
        is_primary = re.match(
            r"consolidated (?:balance sheet|statements? of (?:income|operations|earnings|cash))",
            heading,
        )
        scale = passage.table and is_primary and find_scale(passage.table.scale_note)
        for row in passage.table.rows if scale else ():
            figures = {
                max(years_in(e.header), default=0): read_figure(passage.text[e.start : e.end])
                for e in row.entries
            }
            if (
                len(figures) > 1
                and all(figures)
                and all(figures.values())
                and not re.search("share|dilut|basic", f"{row.label} {row.section}", re.I)
            ):
                found[row.label].append(
                    {y: float(v.magnitude * scale.factor) for y, v in figures.items()}
                )
    lines = {
        label: own[0]
        for label, own in found.items()
        if all(o == own[0] for o in own) and 1 < len(terms(label)) < 7
    }
    known = {label: titles[key] for label in lines if (key := tuple(terms(label))) in titles}
    uses = Counter(aspect.title for aspect in known.values())
    labels = []
    for label in [
        *(own for own in known if uses[known[own].title] == 1),
        *draw.sample([own for own in lines if own not in known], min(6, len(lines) - len(known))),
    ]:
        *_, before, latest = sorted(lines[label])
        year = draw.choice([None, None, None, latest, before])
        figure, aspect = lines[label][year or latest], known.get(label)
        text = (aspect.title if aspect else label.lower()) + (f" in {year}" if year else "")
        labels.append(
            Label(
                text, "number", (figure, abs(figure)) if aspect and aspect.unsigned else (figure,)
            )
        )
    return labels
