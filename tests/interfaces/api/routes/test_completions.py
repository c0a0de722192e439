import json

import openai
import pytest
from markdown_it import MarkdownIt

from abreast.engine.answers.events import Event
from abreast.errors import UnavailableError
from abreast.features.chat.unsaved import TEXT, _with_text
from abreast.interfaces.api.routes.completions import chunks


@pytest.fixture(scope="module")
def client(server):
    http = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="any", http_client=http) as client:
        yield client


@pytest.fixture
def complete(client, leases):
    def create(*contents, documents=leases, **options):
        """The contents are the user's and the assistant's in turn."""
        system = f"Be brief.\nDocuments: {', '.join(documents)}" if documents else "Be brief."
        turns = [
            {"role": ("user", "assistant")[n % 2], "content": c} for n, c in enumerate(contents)
        ]
        messages = [{"role": "system", "content": system}, *turns]
        return client.chat.completions.create(model="abreast", messages=messages, **options)

    return create


def said(completion):
    return completion.choices[0].message.content


def test_the_model_is_listed(client):
    assert [model.id for model in client.models.list()] == ["abreast"]
    assert client.models.retrieve("abreast").object == "model"


def test_an_answer_is_cited_and_nothing_is_kept(server, complete):
    def kept():
        return server.get("/v1/chats"), server.get("/v1/memories"), server.get("/v1/reviews")

    before = kept()
    completion = complete("My budget is $2,000 a month. Compare the rent.", temperature=0.7)
    assert all(text in said(completion) for text in ("$2,400", "+$500", "[DocB:p1]"))
    assert "DocB is Oak Avenue" in said(completion)
    openai.types.chat.ChatCompletion.model_validate(completion.to_dict())
    assert kept() == before


def test_a_stream_adds_up_to_the_same_answer(complete):
    stream = complete("Compare the rent", stream=True, stream_options={"include_usage": True})
    *pieces, last = stream
    text = "".join(piece.choices[0].delta.content or "" for piece in pieces)
    assert text == said(complete("Compare the rent"))
    assert (pieces[0].choices[0].delta.role, pieces[-1].choices[0].finish_reason) == (
        "assistant",
        "stop",
    )
    assert (last.choices, last.usage.total_tokens) == ([], 0)
    assert len({piece.id for piece in pieces}) == 1


def test_markup_that_a_language_model_repeats_stays_text():
    def answer():
        markdown = "**Rent** ![a](pixel.png) <img src=pixel.png> [pay](here)"
        yield Event("paragraph", {"markdown": markdown})

    text = "".join(event.data for event in _with_text(answer(), ()) if event.name == TEXT)
    page = MarkdownIt().render(text)
    assert "<strong>Rent</strong>" in page and "<img" not in page and "<a" not in page


def test_a_stream_that_fails_ends_with_an_error_and_no_finish():
    def failing():
        yield Event(TEXT, "The rent")
        raise UnavailableError("The store is down.", "database_unavailable")

    *pieces, error, end = (chunk.data for chunk in chunks(failing(), with_usage=False))
    assert all(json.loads(piece)["choices"][0]["finish_reason"] is None for piece in pieces)
    assert (json.loads(error)["error"]["message"], end) == ("The store is down.", "[DONE]")


def test_a_question_names_documents_of_the_whole_library_and_a_follow_up_keeps_them(
    complete, leases, versions
):
    first = "Compare the rent of Birch v1 and Oak Avenue"
    completion = complete(first, "A table.", "And the deposit?", documents=())
    assert completion.events[0]["data"]["document_ids"] == [versions[0], leases[1]]
    assert "$6,200" in said(completion)


def test_versions_are_redlined(complete, versions):
    assert "30 → 45 days" in said(complete("What changed?", documents=["Birch_v1", "birch v2"]))


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "text", "text": "Compare the rent"}, {"type": "image_url", "image_url": {}}],
        "### Task:\nUse this.\n<context>\nThe pool is 25 m.\n</context>\n\nCompare the rent",
        "### Task:\n<context>\nA pool.\n</context>\n<user_query>\nCompare the rent\n</user_query>",
    ],
)
def test_an_attachment_is_not_read_and_the_answer_says_so(complete, content):
    text = said(complete(content))
    assert "was not read" in text and "+$500" in text and "pool" not in text


@pytest.mark.parametrize(
    "reply", [{"title": "Compare the rent"}, {"tags": []}, {"follow_ups": []}, {"queries": []}]
)
def test_a_chat_programs_side_requests_get_the_json_that_they_ask_for(complete, reply):
    prompt = (
        f'### Task:\nSum up the chat.\n### Output:\nJSON format: {{ "{next(iter(reply))}": ... }}\n'
        "<chat_history>\nUSER: Compare the rent\nASSISTANT: A table.\n</chat_history>"
    )
    assert json.loads(said(complete(prompt))) == reply


@pytest.mark.parametrize(
    ("contents", "options", "kind", "code"),
    [
        ([" "], {}, openai.BadRequestError, "empty_message"),
        (["Rent?", "It is"], {}, openai.BadRequestError, "no_question"),
        ([7], {}, openai.BadRequestError, "invalid_request"),
        (["Rent?"], {"extra_body": {"model": "gpt"}}, openai.NotFoundError, "model_not_found"),
        (
            ["Rent?"],
            {"documents": ["Yew"], "stream": True},
            openai.NotFoundError,
            "document_not_found",
        ),
    ],
)
def test_errors_have_the_shape_that_the_client_knows(complete, contents, options, kind, code):
    with pytest.raises(kind) as refusal:
        complete(*contents, **options)
    assert (refusal.value.code, refusal.value.type) == (code, "invalid_request_error")
    assert refusal.value.body["message"]


def test_files_that_open_webui_lists_choose_the_documents(server, complete, leases):
    names = [server.get(f"/v1/documents/{id}")["name"] for id in reversed(leases)]
    files = "".join(f'<file type="file" url="x" name="{name}"/>\n' for name in names)
    text = f"<attached_files>\n{files}</attached_files>\n\nCompare the rent"
    completion = complete(text, documents=())
    route = completion.events[0]["data"]
    assert (route["document_ids"], route["aspects"]) == (list(reversed(leases)), ["rent"])
    assert "was not read" not in said(completion)
