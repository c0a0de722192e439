import pytest

from tests.compatibility.promises import FILE, broken, parse
from tests.compatibility.surface import current

PROMISED = """\
POST /notes
  query tags: []string
  application/json!: @NewNote
  -> 200: @Saved | @Failed
@NewNote
  text!: string maxLength=200
  colour: "red" | "blue"
@Saved
  event: "saved"
  id: string
@Failed
  event: "failed"
"""


def test_nothing_that_was_promised_is_gone_or_narrower():
    assert broken(parse(FILE.read_text("utf-8")), current()) == []


@pytest.mark.parametrize(
    ("was", "now", "fault"),
    [
        ("POST /notes", "PUT /notes", "POST /notes: gone"),
        ("  id: string\n", "", "id is gone"),
        ("id: string", "id: string | null", "may now be null"),
        ("=200", "=100", "is no longer string maxLength=200"),
        ("[]string", "array maxItems=3 | []string", "is now limited"),
        (' | "blue"', "", 'is no longer "blue"'),
        ("colour:", "colour!:", "colour is now required"),
        ("  colour", "  size!: integer\n  colour", "size is now required"),
        (" | @Failed", "", 'is no longer "failed"'),
    ],
)
def test_a_break_is_named(was, now, fault):
    (found,) = broken(parse(PROMISED), parse(PROMISED.replace(was, now)))
    assert fault in found


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("NewNote", "Draft"),
        ("text!", "text"),
        ("=200", "=300"),
        ('"blue"', '"blue" | "green"'),
        ("  colour", "  size: integer\n  colour"),
        ("  id: string", "  id: string\n  size: integer"),
    ],
)
def test_additions_and_internal_names_are_free(was, now):
    assert broken(parse(PROMISED), parse(PROMISED.replace(was, now))) == []
