"""The child process of the local provider: requests and replies are lines of JSON.

Any new line ends the answer that is being written, and the end of the input ends the process.
"""

import json
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

ERROR_CHARACTERS = 200


class _TextGenerator:
    def __init__(self, replies: TextIO, requests: SimpleQueue[dict[str, Any]]) -> None:
        self._replies = replies
        self._requests = requests

    def load(self, name: str) -> None:
        """A model that was downloaded before is loaded without a word to the hub."""
        try:
            self._load(name, offline=True)
        except (OSError, ValueError):
            self._load(name, offline=False)

    def _load(self, name: str, offline: bool) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        name = str(folder) if (folder := Path(name).expanduser()).is_dir() else name
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokenizer: Any = AutoTokenizer.from_pretrained(name, local_files_only=offline)
        # Half precision is several times slower on most CPUs.
        precision = "auto" if device == "cuda" else torch.float32
        self._model: Any = AutoModelForCausalLM.from_pretrained(
            name, dtype=precision, local_files_only=offline
        )
        self._model.to(device)

    def write(self, request: int, messages: list[dict[str, str]], max_tokens: int) -> None:
        prompt = self._tokenizer.apply_chat_template(
            messages,
            add_generation_prompt=True,
            enable_thinking=False,
            return_tensors="pt",
            return_dict=True,
        ).to(self._model.device)
        start, sent = prompt["input_ids"].shape[1], ""

        def pass_on(tokens: Any, *_: object, **__: object) -> Any:
            nonlocal sent
            text = self._tokenizer.decode(
                tokens[0, start:], skip_special_tokens=True, clean_up_tokenization_spaces=False
            ).rstrip("\ufffd")  # A character may span several tokens.
            self.reply(request, delta={"text": text[len(sent) :]})
            sent = text
            return tokens.new_full((1,), not self._requests.empty()).bool()

        tokens = self._model.generate(
            **prompt, max_new_tokens=max_tokens, do_sample=False, stopping_criteria=[pass_on]
        )[0, start:]
        is_cut = len(tokens) >= max_tokens and tokens[-1] != self._tokenizer.eos_token_id
        counts = {"input_tokens": start, "output_tokens": len(tokens)}
        self.reply(request, delta={"finish": "length" if is_cut else "stop", **counts})

    def reply(self, request: int, **fields: object) -> None:
        print(json.dumps({"request": request, **fields}), file=self._replies, flush=True)


def main(name: str) -> None:
    # Libraries print, and nothing but replies may reach the parent.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    requests: SimpleQueue[dict[str, Any]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    writer = _TextGenerator(replies, requests)
    try:
        writer.load(name)
    except Exception as error:  # The libraries share no base class.
        writer.reply(0, error=f"could not be loaded: {_brief(error)}. Check ABREAST_LLM_MODEL")
        return
    writer.reply(0)
    while True:
        request = requests.get()
        try:
            if request["request"]:
                writer.write(**request)
        except Exception as error:
            writer.reply(request["request"], error=f"failed: {_brief(error)}")


def _listen(requests: SimpleQueue[dict[str, Any]]) -> None:
    # Its own file object: a thread that waits on sys.stdin aborts the interpreter's exit.
    for line in os.fdopen(os.dup(0), "rb"):
        requests.put(json.loads(line))
    os._exit(0)


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:ERROR_CHARACTERS].rstrip(".")


if __name__ == "__main__":
    main(sys.argv[1])
