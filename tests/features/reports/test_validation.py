from abreast.documents.passage import Citation
from abreast.engine.writing.markup import Paragraph
from abreast.features.reports.report import Draft
from abreast.features.reports.validation import Scores, Validator

SALES = "Net sales rose in every region, as higher prices made up for lower volumes of snacks."
PROFIT = "Operating profit fell, because the cost of ingredients rose faster than sales."
ORBITS = "A compact topological space has a finite subcover for each of its open covers."


def draft(text, verified=True):
    return Draft((Paragraph(text, (Citation("a", 1, "", ()),), verified=verified),))


def test_only_a_section_far_below_the_standard_is_written_again(judge, settings):
    validator = Validator(judge.vectors, settings)
    good, weak = Scores(300, 2, 0.15, 0.7, 0.8), Scores(250, 1, 0.16, 0.7, 0.79)
    assert validator.shortfalls(good) == validator.faults(weak) == []
    assert len(validator.shortfalls(weak)) == 4
    for poor in (Scores(249, 2, 0, 0, 1), Scores(301, 1, 0, 0, 1), Scores(300, 2, 0, 0.71, 1)):
        assert len(validator.faults(poor)) == 1
    assert validator.faults(Scores(90, 1, 0, 0, 1), is_thin=True) == []


def test_scores_tell_a_copy_from_a_related_and_an_unrelated_text(judge, settings):
    def score(text, verified=True):
        own, others = draft(text, verified), [draft(SALES)]
        return Validator(judge.vectors, settings).score(own, own, others, others)

    assert score(SALES).overlap == score(SALES).similarity == 1
    assert score(PROFIT).overlap == 0
    assert score(PROFIT).coherence >= settings.report_min_coherence > score(ORBITS).coherence
    assert (score(PROFIT).citations, score(PROFIT, verified=False).citations) == (1, 0)
