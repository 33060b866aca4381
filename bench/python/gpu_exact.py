"""Checks every path in every dtype against plain transformers in float32."""

import gc
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch
from gpu_models import (
    SMALL_PASS,
    Texts,
    build_model,
    plain_logprobs,
    plain_scores,
    random_texts,
    recorded_texts,
    scorer_in,
)
from spellsweep_engine.probe import probe
from spellsweep_engine.rounding import FLOOR, ROUNDINGS
from spellsweep_engine.scorer import PATHS, Scorer
from spellsweep_engine.tree import Tree

DTYPES = (torch.float32, torch.float16, torch.bfloat16)
# The slower paths get the first so many texts of a tree.
MOST_TEXTS = {"tree": None, "states": 200, "batches": 50, "alone": 8}
CHECKED_TEXTS, ANSWER_TOKENS = 8, 3


def mean_error(found: torch.Tensor, plain: torch.Tensor) -> float:
    # JSON has no NaN.
    return float((found - plain).abs().nan_to_num(1e9, 1e9).mean())


def tree_error(model: Any, scorer: Scorer, path: str, size: int, texts: Texts) -> float:
    step = -(-len(texts) // CHECKED_TEXTS)
    tree, edges = Tree.of(texts)
    found = scorer.score(tree, path, size, lambda: None)[0][
        [edge for own in edges[::step] for edge in own], 0
    ]
    return mean_error(found, torch.cat([plain_scores(model, text) for text in texts[::step]]))


def forest_errors(model: Any, scorer: Scorer, path: str, size: int, texts: Texts) -> tuple[float, float]:
    """Only the texts' ends have edges. Gives the mean error, and by how much a top flag is wrong."""
    tree, edges = Tree.of(texts)
    tree, places = tree.asking([edge for own in edges for edge in own[-ANSWER_TOKENS:]])
    tree = replace(tree, wants_top=True)
    found, top = scorer.score(tree, path, size, lambda: None)[0][places].T
    logprobs = torch.cat([plain_logprobs(model, text)[-ANSWER_TOKENS:] for text in texts]).cpu()
    plain = logprobs[range(len(found)), [token for text in texts for token in text[-ANSWER_TOKENS:]]]
    best, second = logprobs.topk(2).values.T
    margins = torch.where(plain == best, best - second, best - plain)
    return mean_error(found, plain), float((margins * (top.bool() != (plain == best))).max())


def exact(name: str, small: bool) -> Iterator[dict[str, Any]]:
    model = build_model(name, small)
    vocabulary = model.config.vocab_size
    texts = recorded_texts("ag_news", vocabulary, small)
    forest = [
        text for length in (9, 70, 90 if small else 2048) for text in random_texts(2, length, vocabulary)
    ]
    # Each ends with the model's top token. The longest then have a token more than OPT has positions.
    forest = [[*text, int(plain_logprobs(model, [*text, 4])[-1].argmax())] for text in forest]
    for dtype in DTYPES:
        scorer = scorer_in(model, dtype)
        size = SMALL_PASS if small else scorer.pass_tokens()
        verdict = probe(scorer, texts[0], 2048, 0, "tree", size, lambda: None)
        limit = ROUNDINGS * (verdict["rounding"] or 0) + FLOOR
        paths = {
            path: (
                tree_error(model, scorer, path, size, texts[: MOST_TEXTS[path]]),
                *forest_errors(model, scorer, path, min(size, 1500), forest),
            )
            for path in PATHS
        }
        fastest = verdict["path"] == "tree" and "tree" in scorer.trimming
        yield {
            "dtype": str(dtype).removeprefix("torch."),
            "right": fastest and all(max(errors) <= limit for errors in paths.values()),
            "probe": verdict,
            "errors": {
                path: dict(zip(("tree", "forest", "top"), own, strict=True)) for path, own in paths.items()
            },
        }
        del scorer
        gc.collect()
