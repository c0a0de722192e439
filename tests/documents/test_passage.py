from abreast.documents.passage import Passage, PassageTable, TableEntry, TableRow


def test_what_is_embedded_keeps_every_word_but_only_a_rows_first_figure():
    text = "Revenue 1,200 1,100\nAuditor Elm LLP Oak LLP"
    rows = (
        TableRow(0, 19, "Revenue", (TableEntry(8, 13), TableEntry(14, 19))),
        TableRow(20, 43, "Auditor", (TableEntry(28, 35), TableEntry(36, 43))),
    )
    passage = Passage(
        1, "PART II › Item 8. Statements › Results", text, b"", PassageTable(rows, "2024 2023")
    )
    kept = "Results 2024 2023 Revenue 1,200 Auditor Elm LLP Oak LLP"
    assert " ".join(passage.to_embed.split()) == kept
