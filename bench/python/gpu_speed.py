"""Times the engine in float16."""

import random
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import torch
from gpu_models import (
    DEVICE,
    OPT,
    PYTHIA,
    SMALL_PASS,
    Texts,
    build_model,
    copy_in,
    random_texts,
    recorded_texts,
    scorer_in,
)
from spellsweep_engine.placement import wrap_forward
from spellsweep_engine.precision import in_mixed_precision
from spellsweep_engine.scorer import Scorer
from spellsweep_engine.tree import Tree

TIMINGS = 7
# The slower paths get the first so many texts of a tree.
MOST_TEXTS = {"states": 200, "batches": 100, "alone": 10}


def rate_of(runs: list[tuple[int, Callable[[], object]]]) -> int:
    """The median of the runs' tokens a second. The first warms up."""
    rates = []
    for tokens, run in runs:
        began = time.perf_counter()
        run()
        rates.append(tokens / (time.perf_counter() - began))
    return round(median(rates[1:]))


def tree_rate(scorer: Scorer, texts: Texts, size: int, path: str = "tree", last: int = 0) -> int:
    """A run never meets a shape twice, so each tree lacks a tenth of the texts. `last` tokens have edges."""

    def run() -> tuple[int, Callable[[], object]]:
        tree, edges = Tree.of([texts[0], *(text for text in texts[1:] if random.random() < 0.9)])
        tree = tree.asking([edge for own in edges for edge in own[-last:]])[0] if last else tree
        return len(tree), lambda: scorer.score(tree, path, size, lambda: None)

    return rate_of([run() for _ in range(1 + (TIMINGS if DEVICE == "cuda" else 1))])


def plain_rate(model: Any, texts: Texts) -> int:
    """As the harness scores whole blocks, at its best batch size. cuDNN is on, as PyTorch has it."""

    def score(batch: Texts) -> torch.Tensor:
        ids = torch.tensor(batch, device=DEVICE)
        logprobs = model(ids[:, :-1], use_cache=False).logits.log_softmax(dim=-1)
        return logprobs.gather(2, ids[:, 1:, None]).cpu()

    torch.backends.cuda.enable_cudnn_sdp(True)
    tokens = len(texts[0]) - 1
    rates = [rate_of([(size * tokens, lambda size=size: score(texts[:size]))] * 4) for size in (4, 16)]  # type: ignore[misc]
    torch.backends.cuda.enable_cudnn_sdp(False)
    return max(rates)


def speed(name: str, small: bool) -> Iterator[dict[str, Any]]:
    """Tree tokens a second. OPT's shape gets every kind of tree."""
    model = copy_in(build_model(name, small), torch.float16)
    vocabulary = model.config.vocab_size
    texts, blocks = (
        recorded_texts("ag_news", vocabulary, small),
        random_texts(16, 9 if small else 2049, vocabulary),
    )
    rates = {"blocks, by plain transformers": plain_rate(model, blocks)}
    scorer = Scorer(model)
    size = SMALL_PASS if small else scorer.pass_tokens()
    rates |= {"blocks": tree_rate(scorer, blocks, size), "ag_news": tree_rate(scorer, texts, size)}
    if name == OPT:
        for task in ("imdb", "antonyms"):
            rates[task] = tree_rate(scorer, recorded_texts(task, vocabulary, small), size)
        rates["last words"] = tree_rate(
            scorer, random_texts(4 if small else 400, 80, vocabulary), size, last=2
        )
        for path, most in MOST_TEXTS.items():
            rates[f"ag_news, by {path}"] = tree_rate(scorer, texts[:most], size, path)
    if name == PYTHIA:
        wrap_forward(model, in_mixed_precision)
        rates["ag_news, in mixed precision"] = tree_rate(scorer, texts, size)
        wide = scorer_in(build_model(name, small), torch.float32)
        rates["ag_news, in float32"] = tree_rate(wide, texts, size)
    yield {"passTokens": size, "tokensPerSecond": rates}


def tune(name: str, small: bool) -> Iterator[dict[str, Any]]:
    """Other sizes of a pass, and the kernels that take the most time."""
    scorer = scorer_in(build_model(name, small), torch.float16)
    texts = recorded_texts("ag_news", scorer.model.config.vocab_size, small)
    for size in (SMALL_PASS,) if small else (2048, 4096, 8192, 16384):
        yield {"passTokens": size, "tokensPerSecond": tree_rate(scorer, texts, size)}
    tree = Tree.of(texts)[0]
    with torch.profiler.profile() as profile:
        scorer.score(tree, "tree", scorer.pass_tokens(), lambda: None)
    times = {
        event.key[:100]: round(event.self_device_time_total / 1000, 2)
        for event in profile.key_averages()
        if event.device_type != torch.autograd.DeviceType.CPU
    }
    yield {"tokens": len(tree), "milliseconds": dict(sorted(times.items(), key=lambda item: -item[1])[:12])}
