"""A scripted model's answers to the prompts of a report. Its prose is the passages it is given."""

import json
import threading

from abreast.text import sentences
from abreast.writing.markup import escape


def task_of(request):
    return json.loads(request["messages"][-1]["content"])


class ScriptedAuthor:
    """For `ScriptedModel(respond=...)`. It uses no sentence in two sections."""

    def __init__(self, outline=None, gaps=()):
        self.outline = outline
        self.gaps = list(gaps)
        self.sections = []
        """The task of each call for a section."""
        self.instead = lambda task: None
        """May give another answer for a section."""
        self._said, self._summed_up = set(), set()
        self._lock = threading.Lock()

    def __call__(self, request):
        task = task_of(request)
        if "searched" in task:
            return json.dumps({"queries": self.gaps})
        if "limits" in task:
            return self.outline if isinstance(self.outline, str) else json.dumps(self._plan(task))
        if "section" not in task:
            return prose(task, self._summed_up if "words" in task else set())
        self.sections.append(task)
        if (other := self.instead(task)) is not None:
            return other
        with self._lock:
            return prose(task, self._said)

    def _plan(self, task):
        chapters = [
            {"title": name.title(), "perspective": name, "sections": titles}
            for name, titles in task["topics"].items()
        ]
        return self.outline or {"title": "A scripted report", "chapters": chapters}


def prose(task, said):
    paragraphs, words = [], 0
    for passage in task["passages"]:
        text = passage["text"].partition(" (read as")[0]
        fresh = [s for s in sentences(text) if s not in said and s.endswith(".")]
        if fresh and words < task.get("words", 250):
            said.update(fresh)
            paragraphs.append(" ".join(f"{escape(s[:-1])} {passage['mark']}." for s in fresh))
            words += len(paragraphs[-1].split())
    return "\n\n".join(paragraphs) or "There is no more to say."
