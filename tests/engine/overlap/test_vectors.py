from abreast.engine.overlap.judge import Judge
from abreast.platform.work import working
from tests.engine.overlap.spies import Watched


def test_the_judge_embeds_a_text_once_for_each_owner(models):
    embedder, counts = Watched(models.embedder), []
    judge = Judge(embedder, models.entailment)
    for owner in ("ann", "ann", "bob"):
        with working(owner=owner):
            judge.vectors.similarities("The rent is due.", ["The roof leaks."])
        counts.append(len(embedder.inputs))
    assert counts == [2, 2, 4]
