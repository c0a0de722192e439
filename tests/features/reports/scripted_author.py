"""A scripted model's answers to the prompts of a report. Its prose is the passages it is given."""

import json
import threading

from abreast.engine.writing.markup import escape
from abreast.text.sentences import sentences


def task_of(request):
    """Empty for a prompt that is not JSON, such as the one for reading cells."""
    content = request["messages"][-1]["content"]
    return json.loads(content) if content.startswith("{") else {}


class ScriptedAuthor:
    """For `ScriptedModel(respond=...)`. It uses no sentence in two sections."""

    def __init__(self, questions=()):
        self.questions = list(questions)
        """Those that it proposes."""
        self.sections = []
        """The task of each call for a section."""
        self.instead = lambda task: None
        """May give another answer for a section."""
        self._said, self._summed_up = set(), set()
        self._lock = threading.Lock()

    def __call__(self, request):
        task = task_of(request)
        if "words" not in task:
            return json.dumps({"questions": self.questions} if "asked" in task else {})
        if "section" not in task:
            return prose(task, self._summed_up)
        self.sections.append(task)
        if (other := self.instead(task)) is not None:
            return other
        with self._lock:
            return prose(task, self._said)


def prose(task, said):
    paragraphs, words = [], 0
    for passage in task["passages"]:
        text = passage["text"].partition(" (read as")[0]
        fresh = [s for s in sentences(text) if s not in said and s.endswith(".")]
        if fresh and words < task["words"]:
            said.update(fresh)
            paragraphs.append(" ".join(f"{escape(s[:-1])} {passage['mark']}." for s in fresh))
            words += len(paragraphs[-1].split())
    return "\n\n".join(paragraphs) or "There is no more to say."
