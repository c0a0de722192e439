import json
from dataclasses import replace

from abreast.documents.library.passages import restored, stored
from abreast.documents.passage import Passage, PassageTable, TableEntry, TableRow


def test_a_passage_survives_storage_whole():
    table = PassageTable(
        (TableRow(0, 9, "Rent", (TableEntry(5, 9, "2025"),), "Costs"),), "In dollars"
    )
    passage = Passage(3, "Terms", "Rent $900", bytes(range(256)), table, lead_in="The")
    row = stored(passage)
    assert restored(replace(row, details=json.loads(json.dumps(row.details)))) == passage


def test_a_field_that_was_not_stored_gets_its_default():
    passage = Passage(1, "", "Rent", b"")
    assert restored(replace(stored(passage), details={})) == passage
