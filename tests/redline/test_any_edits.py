"""Whatever is done to a draft, in whatever layout, the redline says that and no more."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.export.redline_docx import redline_docx
from abreast.redline.finder import find_changes
from abreast.redline.tracked import tracked_text
from tests.redline.drafts import accepted, draft, rejected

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
