"""Whatever is done to a draft, in whatever layout, the redline says that and no more."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.features.export.redline import redline_docx
from abreast.features.redline.redlines import find_changes
from abreast.features.redline.tracked import tracked_text
from tests.features.redline.drafts import accepted, draft, rejected, word_file

SYLLABLES = ["ka", "lor", "mi", "ten", "su", "bra", "vol", "ne", "dis", "pu"]
SEEDED = settings(max_examples=15, derandomize=True, deadline=None, database=None)
LAYOUTS = st.fixed_dictionaries({"width": st.integers(45, 90), "lines_a_page": st.integers(12, 45)})
SEEDS = st.integers(0, 10**6)


def sentence(rng):
    words = ["".join(rng.choices(SYLLABLES, k=4)) for _ in range(rng.randint(6, 24))]
    words.insert(rng.randrange(len(words)), f"within {rng.randint(2, 90)} days")
    return f"Tenant shall {' '.join(words)}."


def in_paragraphs(sentences, rng):
    return "".join(rng.choice(" \n") + text for text in sentences).strip().splitlines()


@SEEDED
@given(SEEDS, LAYOUTS, LAYOUTS)
def test_a_text_does_not_differ_from_itself_or_its_reflow(seed, first, second):
    rng = Random(seed)
    stock = [sentence(rng) for _ in range(10)]
    sentences = rng.choices(stock, k=14)  # Clauses that repeat are the hard ones to pair.
    before = draft("a", in_paragraphs(sentences, rng), **first)
    for after in (before, draft("b", in_paragraphs(sentences, rng), **second)):
        assert not find_changes(before, after).changes


@SEEDED
@given(SEEDS, LAYOUTS, LAYOUTS, st.sets(st.sampled_from(["changed", "added", "removed", "moved"])))
def test_exactly_the_planted_edits_are_found(seed, first, second, kinds):
    rng = Random(seed)
    old = [sentence(rng) for _ in range(16)]
    new, expected = list(old), {}
    changed, removed, moved = rng.sample(old[:9], 3)
    if "changed" in kinds:
        new[new.index(changed)] = expected["changed"] = changed.replace("shall", "shall not")
    if "removed" in kinds:
        expected["removed"] = new.pop(new.index(removed))
    if "moved" in kinds:
        new.append(new.pop(new.index(moved)))
        expected["moved"] = moved
    if "added" in kinds:
        expected["added"] = sentence(rng)
        new.insert(rng.randrange(len(new)), expected["added"])

    before = draft("a", in_paragraphs(old, rng), **first)
    changes = find_changes(before, draft("b", in_paragraphs(new, rng), **second)).changes
    assert sorted(change.kind for change in changes) == sorted(kinds)
    for change in changes:
        assert "".join(run.text for run in change.words) == expected[change.kind]
        assert change.material == (change.kind != "moved")


@SEEDED
@given(SEEDS, LAYOUTS, LAYOUTS)
def test_accepting_all_gives_the_later_text_and_rejecting_all_the_earlier(seed, first, second):
    rng = Random(seed)
    stock = [sentence(rng) for _ in range(10)]

    def version():
        texts = [text.split() for text in rng.choices(stock, k=rng.randint(1, 12))]
        kept = (" ".join(word for word in text if rng.random() > 0.08) for text in texts)
        return in_paragraphs(kept, rng)

    old, new = version(), version()
    content = redline_docx(
        tracked_text(draft("a", old, **first), draft("b", new, **second))
    ).content
    assert " ".join(accepted(content)).split() == " ".join(new).split()
    assert " ".join(rejected(content)).split() == " ".join(old).split()


def name(rng):
    return "".join(rng.choices(SYLLABLES, k=3)).title()


def entry(rng):
    return rng.choice(["", "X", f"${rng.randint(10, 900)}", name(rng)])


def schedule(rng):
    """Each row ends in an amount, so that reading takes none of them for a header."""
    width = rng.randint(1, 3)
    header = [name(rng) for _ in range(width + 2)]
    return [header, *(row_of(rng, width) for _ in range(rng.randint(2, 4)))]


def row_of(rng, width):
    return [name(rng), *(entry(rng) for _ in range(width)), f"${rng.randint(10, 900)}"]


def revised_schedule(rows, rng):
    header, *body = ([*row] for row in rows)
    for row in body:
        if rng.random() < 0.4:
            row[1:-1] = rng.sample(row[1:-1], len(row) - 2)
        if rng.random() < 0.2:
            row[1] = entry(rng)
    body = revised(body, rng, lambda: row_of(rng, len(header) - 2))
    if rng.random() < 0.3:
        return [[header[0], name(rng), *header[1:]], *([r[0], entry(rng), *r[1:]] for r in body)]
    return [header, *body]


def revised(items, rng, make):
    """One may have been added, one moved, and one removed."""
    items = list(items)
    for kind in rng.sample(["added", "moved", "removed"], rng.randint(0, 3)):
        if kind == "added" or len(items) > 2:
            item = make() if kind == "added" else items.pop(rng.randrange(len(items)))
            if kind != "removed":
                items.insert(rng.randint(0, len(items)), item)
    return items


def contract(clauses):
    """Numbered from one, each with its table if it has one."""
    blocks = []
    for number, (sentences, rows) in enumerate(clauses, 1):
        blocks += [f"{number}. {' '.join(sentences)}", *[rows] * bool(rows)]
    return blocks


def two_contracts(seed):
    rng = Random(seed)

    def clause():
        sentences = [sentence(rng) for _ in range(rng.randint(1, 3))]
        return sentences, schedule(rng) if rng.random() < 0.4 else None

    def edited(sentences, rows):
        texts = revised(sentences, rng, lambda: sentence(rng)) if rng.random() < 0.4 else sentences
        texts = [text.replace("shall", "may") if rng.random() < 0.2 else text for text in texts]
        return texts, revised_schedule(rows, rng) if rows and rng.random() < 0.9 else None

    old = [clause() for _ in range(rng.randint(2, 6))]
    pair = contract(old), contract(revised([edited(*own) for own in old], rng, clause))
    return pair if rng.random() < 0.5 else pair[::-1]


@SEEDED
@given(SEEDS)
def test_accepting_and_rejecting_give_back_clause_numbers_paragraphs_and_cells(seed):
    old, new = two_contracts(seed)
    content = redline_docx(tracked_text(word_file("a", *old), word_file("b", *new))).content
    assert rejected(content) == old
    assert accepted(content) == new


@SEEDED
@given(SEEDS)
def test_the_rows_that_change_are_those_with_a_cell_that_differs(seed):
    rng = Random(seed)
    old = schedule(rng)
    new = [old[0], *([r[0], *rng.sample(r[1:-1], len(r) - 2), r[-1]] for r in old[1:])]
    changes = find_changes(word_file("a", old), word_file("b", new)).changes
    labels = [was[0] for was, now in zip(old, new, strict=True) if was != now]
    assert [change.after.quote.split()[0] for change in changes] == labels
    assert all(change.material for change in changes)
