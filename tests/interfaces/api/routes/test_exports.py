import io

import docx
import openpyxl
import pytest


@pytest.fixture(scope="module")
def answer(server, leases):
    chat = server.chat(*leases)
    message = server.ask(chat, "Compare the rent")["done"][0]["message_id"]
    return f"/v1/chats/{chat}/messages/{message}"


def test_a_comparison_comes_as_a_named_attachment(server, leases):
    response = server.http.post(
        "/v1/compare/export",
        params={"format": "csv", "documents_as_rows": True},
        json={"document_ids": leases, "aspects": ["rent"]},
    )
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert 'filename="Elm Street vs Oak Avenue.csv"' in response.headers["content-disposition"]
    assert 'Elm Street,"$2,400/month",2400,USD/month,1' in response.text


def test_the_table_of_an_answer_is_a_workbook(server, answer):
    content = server.http.get(f"{answer}/comparison/export").content
    _, rent, *_ = openpyxl.load_workbook(io.BytesIO(content))["Comparison"].values
    assert rent[1:4] == (2400, 1900, 500)


def test_an_answer_is_a_memo_in_word_or_markdown(server, answer):
    memo = docx.Document(io.BytesIO(server.http.get(f"{answer}/export").content))
    assert memo.paragraphs[0].text == "Compare the rent"
    assert "monthly rent of $1,900" in memo.paragraphs[-1].text
    assert server.http.get(f"{answer}/export?format=md").text.startswith("# Compare the rent\n")


def test_a_wrong_format_or_message_is_refused_by_name(server, answer):
    refused = server.http.get(f"{answer}/export?format=xlsx")
    assert refused.status_code == 422 and "'docx' or 'md'" in refused.json()["detail"]
    missing = server.http.get(f"{answer}0/export")
    assert (missing.status_code, missing.json()["code"]) == (404, "answer_not_found")


def test_an_answer_without_a_table_says_so(server, leases):
    chat = server.chat(leases[0])
    message = server.ask(chat, "What is the rent?")["done"][0]["message_id"]
    response = server.http.get(f"/v1/chats/{chat}/messages/{message}/comparison/export")
    assert (response.status_code, response.json()["code"]) == (404, "comparison_not_found")
