"""Loads a model as its makers published it, as a module with one output."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers import (
    AutoModelForQuestionAnswering,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from abreast.errors import UnavailableError
from abreast.platform.models.prepared import ModelManifest, ModelSource, Role

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
LABELS = {"entailment", "neutral", "contradiction"}

# Plain attention in full precision is what the exporter can trace, whatever the checkpoint asks.
TRACEABLE: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32}


class Head(torch.nn.Module):
    """Gives unit vectors, class logits, or each token's start and end logit or log probability."""

    def __init__(self, role: Role, model: torch.nn.Module) -> None:
        super().__init__()
        self.role = role
        self.model = model

    def forward(self, *tensors: torch.Tensor) -> torch.Tensor:
        inputs = dict(zip(INPUTS, tensors, strict=False))
        if self.role is Role.EMBEDDER:
            return torch.nn.functional.normalize(self.model(inputs)["sentence_embedding"], dim=1)
        if self.role is Role.CHOOSER:
            return _rate_answers(self.model, tensors[0][0])[None]
        output = self.model(**inputs)
        if self.role is Role.READER:
            return torch.stack([output.start_logits, output.end_logits], dim=2)
        logits: torch.Tensor = output.logits
        return logits


def _rate_answers(model: Any, ids: torch.Tensor) -> torch.Tensor:
    """`ids` is a prompt and then its answers, each closed by the end token.

    The prompt is encoded once, and the answers are decoded as one sequence in which none sees
    another. That takes a model whose positions are relative, as T5's are.
    """
    ends = (ids == model.config.eos_token_id).long()
    parts = ends.cumsum(0) - ends
    is_answer = parts > 0
    before = torch.where(ends > 0, model.config.decoder_start_token_id, ids)[:-1][is_answer[1:]]
    own, order = parts[is_answer], torch.ones_like(before).cumsum(0)
    is_hidden = (own[:, None] != own[None]) | (order[:, None] < order[None])
    logits = model(
        input_ids=ids[~is_answer][None],
        decoder_input_ids=before[None],
        decoder_attention_mask=is_hidden[None, None] * -1e9,
        use_cache=False,
    ).logits[0]
    rated: torch.Tensor = logits.log_softmax(1).gather(1, ids[is_answer][:, None])[:, 0]
    return rated


@dataclass(frozen=True)
class Original:
    head: Head
    inputs: tuple[str, ...]
    tokenizer: Tokenizer
    manifest: ModelManifest

    def size(self, name: str) -> int:
        """From the configuration, which a sentence-transformers model keeps in an inner part."""
        configs = (getattr(part, "config", None) for part in self.head.modules())
        return max(getattr(config, name, 1) for config in configs)


def fetch(source: ModelSource) -> Original:
    """A model that was downloaded before is loaded without a word to the hub."""
    try:
        with suppress(OSError, ValueError):
            return _load(source, offline=True)
        return _load(source, offline=False)
    except ValueError as error:
        raise unfit(source, first_line(error)) from error
    except Exception as error:  # The hub, its HTTP client and each file format have their own.
        raise UnavailableError(
            f"Cannot get the {source.role} model {source.name}: {first_line(error)}. "
            f"Check the name and the network, or set {source.role.variable} to a folder that "
            "holds the model.",
            "model_unavailable",
        ) from error


def unfit(source: ModelSource, cause: str) -> UnavailableError:
    return UnavailableError(
        f"{source.name} cannot be the {source.role} model: {cause}. "
        f"Set {source.role.variable} to another one.",
        "model_unavailable",
    )


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _load(source: ModelSource, offline: bool) -> Original:
    """Raises ValueError if the model cannot fill the role, and OSError if it cannot be had."""
    load = {Role.EMBEDDER: _embedder, Role.CHOOSER: _chooser}.get(source.role, _classifier)
    model, tokenizer, manifest = load(source, offline)
    inputs = INPUTS if INPUTS[2] in tokenizer.model_input_names else INPUTS[:2]
    return Original(Head(source.role, model).eval(), inputs, tokenizer.backend_tokenizer, manifest)


def _embedder(source: ModelSource, offline: bool) -> tuple[torch.nn.Module, Any, ModelManifest]:
    model = SentenceTransformer(
        source.location, device="cpu", local_files_only=offline, model_kwargs=dict(TRACEABLE)
    )
    default = model.prompts.get(model.default_prompt_name or "") or ""
    query = model.prompts.get("query") or default
    passage = next(filter(None, map(model.prompts.get, ("document", "passage", "corpus"))), default)
    if (query or passage) and not all(getattr(part, "include_prompt", True) for part in model):
        raise ValueError("it leaves its prompt out of the pooling, which is not supported")
    manifest = ModelManifest(
        id=_identify(source, model, query, passage),
        max_tokens=model.max_seq_length,
        pad_id=model.tokenizer.pad_token_id or 0,
        query_prompt=query,
        passage_prompt=passage,
    )
    return model, model.tokenizer, manifest


def _chooser(source: ModelSource, offline: bool) -> tuple[torch.nn.Module, Any, ModelManifest]:
    model = AutoModelForSeq2SeqLM.from_pretrained(
        source.location, local_files_only=offline, **TRACEABLE
    )
    if not hasattr(model.config, "relative_attention_num_buckets"):
        raise ValueError("it is not of the T5 family")
    tokenizer = AutoTokenizer.from_pretrained(source.location, local_files_only=offline)
    return model, tokenizer, ModelManifest(id=_identify(source, model), max_tokens=512, pad_id=0)


def _classifier(source: ModelSource, offline: bool) -> tuple[torch.nn.Module, Any, ModelManifest]:
    reads = source.role is Role.READER
    kind = AutoModelForQuestionAnswering if reads else AutoModelForSequenceClassification
    model, report = kind.from_pretrained(
        source.location, output_loading_info=True, local_files_only=offline, **TRACEABLE
    )
    if report["missing_keys"]:
        # The library fills the gap with random weights, which would answer at random.
        raise ValueError(
            f"it was not trained for this role: it lacks {min(report['missing_keys'])}"
        )
    labels = tuple(label.lower() for _, label in sorted(model.config.id2label.items()))
    if source.role is Role.RERANKER and len(labels) != 1:
        raise ValueError(f"it gives {len(labels)} scores for a pair, not one")
    if source.role is Role.ENTAILMENT and sorted(labels) != sorted(LABELS):
        raise ValueError(f"its labels are {', '.join(labels)}, not {', '.join(sorted(LABELS))}")
    tokenizer = AutoTokenizer.from_pretrained(source.location, local_files_only=offline)
    manifest = ModelManifest(
        id=_identify(source, model),
        max_tokens=min(tokenizer.model_max_length, _positions(model)),
        pad_id=tokenizer.pad_token_id or 0,
        labels=labels if source.role is Role.ENTAILMENT else (),
    )
    return model, tokenizer, manifest


def _positions(model: Any) -> int:
    """RoBERTa and its kin count positions from after their padding index."""
    embeddings = getattr(model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return int(model.config.max_position_embeddings) - (0 if padding is None else padding + 1)


def _identify(source: ModelSource, model: torch.nn.Module, *prompts: str) -> str:
    digest = hashlib.sha256(repr(prompts).encode())
    for weights in model.parameters():
        digest.update(weights.detach().numpy().tobytes())
    return f"{Path(source.location).name}@{digest.hexdigest()[:12]}"
