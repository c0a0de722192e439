def test_a_repeated_paragraph_is_skipped_and_the_decision_is_logged(server):
    paragraphs = [{"text": "The roof was replaced in 2021 and is under warranty."}] * 2
    first, second = server.post("/v1/repetition/check", paragraphs=paragraphs)["decisions"]
    assert (first["action"], second["action"], second["similar_to"]) == ("ACCEPT", "SKIP", 0)
    assert second["reason"] in server.log
