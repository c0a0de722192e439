from functools import partial

from abreast.engine.answers.writer import RepetitionGate
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.writing.markup import Paragraph
from tests.engine.overlap.spies import Broken


def test_a_filter_without_its_model_lets_all_through_and_warns_once(settings):
    broken = Broken()
    new_filter = partial(RepetitionFilter, Judge(broken, broken), broken, settings)
    gate = RepetitionGate(new_filter, ["The roof was replaced in 2019 by the seller."])
    texts = ("The boiler dates from 2004 and is serviced yearly.", "The lift is new this year.")
    events = list(gate.feed(Paragraph(text, ()) for text in texts))
    assert [event.name for event in events] == ["warning", "paragraph", "paragraph"]
    assert events[0].data["code"] == "model_failed"
