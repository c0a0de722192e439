"""Open WebUI also asks its model for each chat's title, tags and follow-up questions.

Those prompts are not questions about documents, and want JSON with one key.
"""

import json
import re
import textwrap

from pydantic import JsonValue

_TITLE_LENGTH = 50
_KEY = re.compile(r'"(title|tags|follow_ups|queries)"\s*:')
_FIRST_QUESTION = re.compile(r"^USER: *(.+)", re.M)


def chore_reply(prompt: str) -> str | None:
    """None if the prompt is no such chore."""
    instructions, opening, history = prompt.partition("<chat_history>")
    if "</context>" in prompt and "<context>" in instructions:
        return None  # A question, after an attached file that may say anything.
    if prompt.startswith("### Task:") and "</text>" in prompt and "<type>" in prompt:
        return json.dumps({"text": ""})  # Completing what the user is typing.
    if not (opening and "</chat_history>" in history):
        return None
    question = _FIRST_QUESTION.search(history)
    title = textwrap.shorten(question[1], _TITLE_LENGTH, placeholder="…") if question else "Abreast"
    replies: dict[str, JsonValue] = {"title": title, "tags": [], "follow_ups": [], "queries": []}
    keys = _KEY.findall(instructions) or replies
    return json.dumps({key: replies[key] for key in keys}, ensure_ascii=False)
