"""Each model on ONNX Runtime against the original on PyTorch: speed, and how far results move.

    python -m benchmarks.models

The two take turns in one process, and the best round of each counts.
"""

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from abreast.platform.models.loading import load_models
from abreast.platform.settings import load_settings
from benchmarks.samples import sample_words
from benchmarks.timing import timed

QUESTIONS = ["What is the cap rate?", "What is the rent?", "How long is the term?", "Who pays?"]
INPUTS = 40
PASSAGE_WORDS = 90
ROUNDS = 3
# PyTorch gets whichever of these batch sizes suits it best.
BATCH_SIZES = (8, 32)


def sample_passages():
    words = sample_words()
    starts = np.linspace(0, len(words) - PASSAGE_WORDS, INPUTS, dtype=int)
    return [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts]


def report(role, ours, theirs, measure, gaps):
    gap = np.abs(gaps(ours(), theirs(BATCH_SIZES[0])))
    rounds = [
        (timed(ours)[0], min(timed(theirs, size)[0] for size in BATCH_SIZES)) for _ in range(ROUNDS)
    ]
    onnx_rate, torch_rate = INPUTS / np.min(rounds, axis=0)
    print(
        f"| {role} | {onnx_rate:.0f} | {torch_rate:.0f} | {onnx_rate / torch_rate:.1f}× "
        f"| {measure} | {gap.mean():.3f} | {gap.max():.3f} |",
        flush=True,
    )


def embedder(model, name, passages):
    reference = SentenceTransformer(name, device="cpu")
    report(
        "embedder",
        lambda: model.embed(passages),
        lambda size: reference.encode_document(
            passages, batch_size=size, normalize_embeddings=True
        ),
        "1 − cosine",
        lambda ours, theirs: 1 - (ours * theirs).sum(axis=1),
    )


def reranker(model, name, passages):
    reference = CrossEncoder(name, device="cpu", activation_fn=torch.nn.Identity())
    pairs = [(QUESTIONS[at % len(QUESTIONS)], text) for at, text in enumerate(passages)]
    report(
        "reranker",
        lambda: model.score(pairs),
        lambda size: reference.predict(pairs, batch_size=size),
        "logit",
        np.subtract,
    )


def reader(model, name, passages):
    tokenizer = AutoTokenizer.from_pretrained(name)
    reference = AutoModelForQuestionAnswering.from_pretrained(name)
    question, contexts = (
        QUESTIONS[1],
        sorted(passages, key=lambda text: len(tokenizer.encode(text))),
    )

    @torch.inference_mode()
    def read(size):
        rows = []
        for at in range(0, len(contexts), size):
            part = contexts[at : at + size]
            tokens = tokenizer([question] * len(part), part, padding=True, return_tensors="pt")
            output = reference(**tokens)
            rows += zip(tokens.encodings, output.start_logits, output.end_logits, strict=True)
        return rows

    def gap(reading, row):
        (start, end), (tokens, starts, ends) = reading.best, row
        first, last = tokens.char_to_token(start, 1), tokens.char_to_token(end - 1, 1)
        return reading.score(start, end) - float(starts[first] + ends[last] - starts[0] - ends[0])

    report(
        "reader",
        lambda: model.read(question, contexts),
        read,
        "best answer's score",
        lambda ours, theirs: list(map(gap, ours, theirs)),
    )


def entailment(model, name, passages):
    reference = CrossEncoder(name, device="cpu")
    pairs = [(" ".join(text.split()[:25]), " ".join(text.split()[5:20])) for text in passages]
    labels = [label.lower() for _, label in sorted(reference.config.id2label.items())]
    report(
        "entailment",
        lambda: [[getattr(one, label) for label in labels] for one in model.infer(pairs)],
        lambda size: reference.predict(pairs, batch_size=size, apply_softmax=True),
        "probability",
        np.subtract,
    )


def main():
    settings, passages = load_settings(), sample_passages()
    models = load_models(settings)
    print(f"Loading all four takes {timed(load_models, settings)[0]:.1f} s.\n")
    print("| Role | ONNX, inputs/s | PyTorch, inputs/s | Ratio | Difference in | Mean | Largest |")
    print("|---|--:|--:|--:|---|--:|--:|")
    embedder(models.embedder, settings.embedder_model, passages)
    reranker(models.reranker, settings.reranker_model, passages)
    reader(models.reader, settings.reader_model, passages)
    entailment(models.entailment, settings.entailment_model, passages)


if __name__ == "__main__":
    main()
