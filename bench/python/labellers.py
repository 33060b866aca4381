"""Scores labels for texts with an embedder or transformers' zero-shot pipeline, and prints JSON.

Usage: labellers.py embedder|pipeline FILE. The file holds {texts, labels}.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer, pipeline

EMBEDDER = "intfloat/e5-small-v2"
ENTAILMENT = "facebook/bart-large-mnli"
BATCH_SIZE = 8

Scorer = Callable[[list[str]], list[list[float]]]


def embedder(labels: list[str]) -> Scorer:
    """The likeness of a text to "This text is about LABEL.", by mean pooling."""
    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER)

    def embed(texts: list[str]) -> torch.Tensor:
        queries = [f"query: {text}" for text in texts]
        batch = tokenizer(queries, padding=True, truncation=True, return_tensors="pt")
        states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(1), dim=1)

    about = embed([f"This text is about {label}." for label in labels])
    return lambda texts: (embed(texts) @ about.T).tolist()


def zero_shot(labels: list[str]) -> Scorer:
    classify = pipeline("zero-shot-classification", model=ENTAILMENT, device="cpu", dtype="float32")

    def score(texts: list[str]) -> list[list[float]]:
        answers = classify(texts, candidate_labels=labels, batch_size=BATCH_SIZE)
        return [[own["scores"][own["labels"].index(label)] for label in labels] for own in answers]

    return score


torch.set_grad_enabled(False)
work = json.loads(Path(sys.argv[2]).read_text())
scorer = {"embedder": embedder, "pipeline": zero_shot}[sys.argv[1]](work["labels"])
scorer(["Warm up the kernels first"])

# Texts of similar length share a batch, so that little of it is padding.
ordered: list[str] = sorted(work["texts"], key=len)
began = time.perf_counter()
batches = [ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)]
scores = {text: own for batch in batches for text, own in zip(batch, scorer(batch), strict=True)}
seconds = (time.perf_counter() - began) / len(ordered)
print(json.dumps({"scores": [scores[text] for text in work["texts"]], "secondsPerRow": seconds}))
