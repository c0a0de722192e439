from tests.features.redline.drafts import accepted, rejected


def test_a_redline_cites_both_versions(server, leases):
    (change,) = server.post("/v1/redline", before_id=leases[0], after_id=leases[1])["changes"]
    assert (change["kind"], change["material"]) == ("changed", True)
    assert change["summary"] == "monthly rent: $2,400 → $1,900"
    assert [change[side]["document_id"] for side in ("before", "after")] == leases
    assert change["after"]["quote"] == "The tenant shall pay a monthly rent of $1,900."


def test_a_document_has_no_changes_from_itself(server, leases):
    assert server.post("/v1/redline", before_id=leases[0], after_id=leases[0])["changes"] == []


def test_an_unknown_version_is_not_found(server, leases):
    response = server.http.post("/v1/redline", json={"before_id": leases[0], "after_id": "gone"})
    assert response.status_code == 404


def test_a_redline_is_saved_with_tracked_changes_or_as_markdown(server, leases):
    body = {"before_id": leases[0], "after_id": leases[1]}
    content = server.http.post("/v1/redline/export", json=body).content
    assert rejected(content) == ["The tenant shall pay a monthly rent of $2,400."]
    assert accepted(content) == ["The tenant shall pay a monthly rent of $1,900."]
    markdown = server.http.post("/v1/redline/export?format=md", json=body).text
    assert "~~$2,400~~ **$1,900**" in markdown


def test_a_document_lists_its_other_versions(server, versions):
    earlier, later = versions
    listing = server.get(f"/v1/documents/{later}/versions")
    found = listing["items"][0]
    assert (found["document_id"], found["is_earlier"], listing["next"]) == (earlier, True, None)
    assert found["shared"] > 0.95
    assert server.http.get("/v1/documents/gone/versions").status_code == 404


def test_a_comparison_has_json_numbers(server, leases):
    row = server.post("/v1/compare", document_ids=leases, aspects=["rent"])["rows"][0]
    assert [cell["value"] for cell in row["cells"]] == [2400, 1900]
    assert row["difference"]["value"] == 2400 - 1900
