"""Checks and times the engine on a GPU, in about five minutes. It needs only torch and transformers.

    PYTHONPATH=engine python bench/python/gpu.py > gpu.json

Random models of real shapes score recorded shapes of trees, by each path and in each dtype. The scores are
compared with plain transformers in float32. It exits with 1 if any is wrong, or a probe refuses the tree.
"""

import argparse
import gc
import json
import random
import sys
import time
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

import torch
import transformers as hf
from spellsweep_engine import passes
from spellsweep_engine.probe import probe
from spellsweep_engine.rounding import FLOOR, ROUNDINGS
from spellsweep_engine.scorer import PATHS, Scorer
from spellsweep_engine.tree import Tree

Texts = list[list[int]]

WIDTH = {"hidden_size": 2048}
SHAPES: dict[str, dict[str, Any]] = {
    "OPT-1.3B": {"model_type": "opt", "ffn_dim": 8192, "num_hidden_layers": 24, "num_attention_heads": 32},
    "BLOOM-1b7": {
        "model_type": "bloom",
        "vocab_size": 250880,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
    },
    "Llama 3.2 1B": {
        "model_type": "llama",
        "vocab_size": 128256,
        "intermediate_size": 8192,
        "num_hidden_layers": 16,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "tie_word_embeddings": True,
    },
    "OLMoE-1B-7B, 4 layers": {"model_type": "olmoe", "intermediate_size": 1024, "num_hidden_layers": 4},
}
SMALL = {"hidden_size": 64, "ffn_dim": 64, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": 999}
SMALL_NODES, SMALL_PASS = 150, 64
DTYPES = (torch.float32, torch.float16, torch.bfloat16)
# The slower paths get the first so many texts of a tree.
MOST_TEXTS = {"tree": None, "states": 400, "batches": 100, "alone": 20}
CHECKED_TEXTS = 8
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def build_model(shape: dict[str, Any]) -> Any:
    config = hf.AutoConfig.for_model(**shape, pad_token_id=1, bos_token_id=0, eos_token_id=0)
    with torch.device(DEVICE):
        model = hf.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    # Every dtype then holds the same weights, as with a real checkpoint.
    for weight in model.parameters():
        weight.data = weight.data.bfloat16().half().float()
    return model


def scorer_in(model: Any, dtype: torch.dtype) -> Scorer:
    """Buffers, such as rotary frequencies, stay in float32, as they do when transformers loads a model."""
    model = deepcopy(model)
    for weight in model.parameters():
        weight.data = weight.data.to(DEVICE).to(dtype)
    return Scorer(model.to(DEVICE), as_stored=True)


def texts_of(depths: list[int], vocabulary: int) -> Texts:
    """Random texts whose tree has nodes of these depths."""
    texts, path = list[list[int]](), [0]
    for depth in [*depths[1:], 0]:
        if depth < len(path):
            texts.append([*path, random.randrange(4, vocabulary)])
        path = [*path[:depth], random.randrange(4, vocabulary)]
    return texts


def plain_scores(model: Any, texts: Texts) -> torch.Tensor:
    parts = []
    for text in texts:
        ids = torch.tensor(text, device=DEVICE)
        logprobs = model(ids[None, :-1], use_cache=False).logits[0].log_softmax(dim=-1)
        parts.append(logprobs.gather(1, ids[1:, None])[:, 0])
    return torch.cat(parts).cpu()


def checked_of(texts: Texts) -> Texts:
    return texts[:: -(-len(texts) // CHECKED_TEXTS)]


def measure(
    scorer: Scorer, path: str, pass_tokens: int, texts: Texts, plain: torch.Tensor, least_seconds: float
) -> dict[str, Any]:
    """The first tree is checked, and warms up. A run never meets a shape twice, so the timed ones differ."""
    if DEVICE == "cuda":
        torch.cuda.reset_peak_memory_stats()
    tree, edges = Tree.of(texts)
    scores = scorer.score(tree, path, pass_tokens, lambda: None)[0][:, 0]
    # JSON has no NaN.
    errors = (scores[[edge for own in checked_of(edges) for edge in own]] - plain).abs().nan_to_num(1e9, 1e9)
    nodes, seconds = 0, 0.0
    while seconds <= least_seconds:
        tree = Tree.of([texts[0], *(text for text in texts if random.random() < 0.9)])[0]
        began = time.perf_counter()
        scorer.score(tree, path, pass_tokens, lambda: None)
        nodes, seconds = nodes + len(tree), seconds + time.perf_counter() - began
    return {
        "path": path,
        "passTokens": pass_tokens,
        "treeTokensPerSecond": round(nodes / seconds),
        "peakBytes": torch.cuda.max_memory_allocated() if DEVICE == "cuda" else None,
        "meanError": float(errors.mean()),
        "largestError": float(errors.max()),
    }


def check(shape: dict[str, Any], depths: list[int], small: bool) -> Iterator[dict[str, Any]]:
    model = build_model(shape)
    texts = texts_of(depths, model.config.vocab_size)
    plain = {path: plain_scores(model, checked_of(texts[: MOST_TEXTS[path]])) for path in PATHS}
    # So that the peak memory counts only the model that is timed.
    model.cpu()
    for dtype in DTYPES:
        scorer = scorer_in(model, dtype)
        size = SMALL_PASS if small else scorer.pass_tokens()
        verdict = probe(scorer, texts[0], 2048, 0, "tree", size, lambda: None)
        limit = ROUNDINGS * (verdict["rounding"] or 0) + FLOOR
        rows = [
            measure(scorer, path, size, texts[: MOST_TEXTS[path]], plain[path], 0 if small else 0.5)
            for path in PATHS
        ]
        right = verdict["path"] == "tree" and all(row["meanError"] <= limit for row in rows)
        yield {"dtype": str(dtype).removeprefix("torch."), "right": right, "probe": verdict, "paths": rows}
        del scorer
        gc.collect()


def tune(shape: dict[str, Any], trees: dict[str, list[int]], small: bool) -> Iterator[dict[str, Any]]:
    """The tree path in float16 under other settings. A block as large as the pass is plain SDPA."""
    model = build_model(shape)
    scorer = scorer_in(model, torch.float16)
    sizes, blocks = ((SMALL_PASS,), (32,)) if small else ((2048, 4096, 8192, 16384), (256, 512, 1024, 16384))
    settings = [("sdpa", block) for block in blocks] + ([] if small else [("flex_attention", 16384)])
    for name, depths in trees.items():
        texts = texts_of(depths, model.config.vocab_size)
        plain = plain_scores(model, checked_of(texts))
        for (attention, block), size in product(settings, sizes):
            scorer.model.set_attn_implementation(attention)
            passes.GPU_BLOCK_TOKENS = passes.CPU_BLOCK_TOKENS = block
            row = measure(scorer, "tree", size, texts, plain, 0 if small else 0.5)
            yield {"tree": name, "attention": attention, "blockTokens": block, **row}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--small", action="store_true", help="tiny models and trees, to try this on a CPU")
    parser.add_argument("--tune", action="store_true", help="time other passes and blocks on OPT's shape")
    parser.add_argument("--cudnn", action="store_true", help="let SDPA use cuDNN, which the engine doesn't")
    args = parser.parse_args()
    torch.backends.cuda.enable_cudnn_sdp(args.cudnn)
    torch.manual_seed(0)
    random.seed(0)
    recorded = json.loads((Path(__file__).parent / "trees.json").read_text())["depths"]
    trees = {name: depths[:SMALL_NODES] if args.small else depths for name, depths in recorded.items()}
    results, began = [], time.perf_counter()
    for name in list(SHAPES)[: 1 if args.tune else None]:
        shape = {**WIDTH, **SHAPES[name], **(SMALL if args.small else {})}
        for row in (
            tune(shape, trees, args.small) if args.tune else check(shape, trees["ag_news"], args.small)
        ):
            results.append({"shape": name, **row})
            print(json.dumps(results[-1]), file=sys.stderr)
    report = {
        "device": torch.cuda.get_device_name() if DEVICE == "cuda" else "cpu",
        "torch": torch.__version__,
        "transformers": hf.__version__,
        "seconds": round(time.perf_counter() - began),
        "results": results,
    }
    print(json.dumps(report, indent=2))
    return int(not all(row.get("right", True) for row in results))


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
