import pytest

from abreast.engine.overlap.decision import FilterParagraph
from abreast.engine.overlap.repetition import RepetitionFilter

ROWS = [
    ["Metric", "Property A", "Property B"],
    ["Cap rate", "6.2% [DocA:p5]", "5.8% [DocB:p3]"],
    ["NOI", "$1.2M", "$1.1M"],
    ["Units", "120", "96"],
]


def table(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


@pytest.fixture
def action(judge, models, settings):
    earlier = [FilterParagraph(table(ROWS))]
    return lambda text: (
        RepetitionFilter(judge, models.embedder, settings, earlier)
        .check(FilterParagraph(text))
        .action
    )


@pytest.mark.parametrize(
    "text",
    [
        table([ROWS[0], *reversed(ROWS[1:])]),
        table([[label, b, a] for label, a, b in ROWS]),
        table([[a, b, label] for label, a, b in ROWS]),
        table(list(zip(*ROWS, strict=True))).replace("Metric", "Property"),
        table(ROWS[:2]),
        table(ROWS).replace("$1.2M", "**$1,200,000**"),
    ],
    ids=["rows", "columns", "label column", "transposed", "fewer rows", "respelled"],
)
def test_the_same_cells_in_another_shape_are_skipped(action, text):
    assert action(text) == "SKIP"


@pytest.mark.parametrize(
    "text",
    [
        table(ROWS).replace("96", "97"),
        table(ROWS).replace("$1.1M", "($1.1M)"),
        table(ROWS).replace("Property B", "Property C"),
        table([ROWS[0], *[[label, b, a] for label, a, b in ROWS[1:]]]),
    ],
    ids=["one figure", "a loss", "another document", "figures swapped"],
)
def test_the_same_shape_with_other_content_is_accepted(action, text):
    assert action(text) == "ACCEPT"


def test_an_added_row_or_remark_is_flagged(action):
    assert action(table([*ROWS, ["Built", "1998", "2004"]])) == "FLAG"
    assert action(f"{table(ROWS)}\n\nThe figures are unaudited.") == "FLAG"


def test_a_paragraph_about_a_table_does_not_repeat_it(action):
    assert action("Property A has a cap rate of 6.2% and Property B of 5.8%.") == "ACCEPT"
