from abreast.interfaces.client.library import files_in


def test_a_folder_stands_for_its_documents_and_not_its_clutter(tmp_path):
    documents = ["2024/Lease.PDF", "a.docx", "old.doc"]
    clutter = [".DS_Store", "~$a.docx", "Thumbs.db", ".git/notes.txt", "__MACOSX/b.pdf"]
    for name in documents + clutter:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert files_in([tmp_path]) == [tmp_path / name for name in documents]
    assert files_in([tmp_path / "Thumbs.db"]) == [tmp_path / "Thumbs.db"]
