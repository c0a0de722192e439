import pytest

from abreast.engine.glossary.cue import parse_cue
from abreast.engine.glossary.glossary import load_glossary
from abreast.errors import InvalidError
from abreast.text.values.value import Kind
from abreast.text.words import stem


@pytest.mark.parametrize(
    ("asked", "title"),
    [
        ("cap rates", "Cap rate"),
        ("Net Operating Income", "NOI"),
        ("the law governing the contract", "Governing law"),
        ("net sales in FY2023", "Revenue (2023)"),
        ("monthly rent", "Monthly rent"),
        ("deferred revenue", "Deferred revenue"),
    ],
)
def test_an_aspect_is_known_by_any_of_its_names(glossary, asked, title):
    assert glossary.aspect(asked).title == title


def test_an_unlisted_aspect_gets_its_type_from_its_head_noun(glossary):
    assert glossary.aspect("grace period for late payment").kinds == (Kind.DURATION,)
    assert "pro forma net operating income" in glossary.aspect("pro forma NOI").labels


def test_every_name_that_an_entry_points_at_exists(glossary):
    for aspect in glossary.aspects():
        assert all(map(glossary.knows, aspect.related)), aspect.title
    topics = glossary.topics_in("operating margin, EBITDA, quick ratio, ROE and DSO")
    assert len(topics) == 5
    assert all(glossary.knows(name) for topic in topics for name in topic.aspects)


def test_a_users_file_adds_entries_and_extends_existing_ones(tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[aspects.Revenue]\nnames = ["takings"]\n[aspects.Draught]\nkinds = ["count"]\n'
    )
    glossary = load_glossary(tmp_path / "mine.toml")
    assert {"takings", "net sales"} <= set(glossary.aspect("takings").labels)
    assert glossary.aspect("draught").kinds == (Kind.COUNT,)


@pytest.mark.parametrize("pair", ["BW = Baden", "BW=Baden", " BW= Baden "])
def test_a_pair_in_a_users_list_is_read_however_it_is_spaced(tmp_path, pair):
    (tmp_path / "mine.toml").write_text(f'[lists]\nplace_codes = ["{pair}"]')
    assert load_glossary(tmp_path / "mine.toml").places["BW"] == "Baden"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[aspects.X]\nkind = 1", "aspects.X.kind"),
        ("[aspects", "mine.toml"),
        ('[lists]\nplace_codes = ["Baden"]', "“Baden” in place_codes"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InvalidError, match=cause):
        load_glossary(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("cue", "text", "matches"),
    [
        ("renew|extend for _", "it renews for _", True),
        ("renew for _", "it renews for about _", False),
        ("renew for * _", "it renews for about _", True),
        ("renew * _", "it renews once more each and every _", False),
        ("renew ... _", "it renews once more each and every _", True),
        ("renew ... notice", "it renews for _ on notice", False),
        ("^ _ $", "_", True),
        ("^ _ $", "dated _", False),
        ("(.*) [", "anything", False),
    ],
)
def test_a_cue_matches_stems_in_order(cue, text, matches):
    assert (parse_cue(cue).find([stem(word) for word in text.split()]) is not None) == matches


def test_the_term_is_one_aspect_and_the_terms_are_many(glossary):
    assert not glossary.members("term")
    assert "Term" in glossary.members("terms")
