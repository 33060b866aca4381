"""Scores texts by plain transformers, one forward pass for each, with nothing of the engine's.

Usage: plain.py MODEL FILE DTYPE... The file holds lists of token ids. For each dtype, it prints the
log-probability of every token but the first, with the log-softmax in float64.
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM


@torch.no_grad()  # type: ignore[untyped-decorator]
def score(dtype: str) -> list[list[float]]:
    model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=getattr(torch, dtype))
    scores = []
    for ids in map(torch.tensor, json.loads(Path(sys.argv[2]).read_text())):
        logprobs = model(ids[None, :-1]).logits[0].double().log_softmax(dim=-1)
        scores.append(logprobs.gather(1, ids[1:, None])[:, 0].tolist())
    return scores


print(json.dumps({dtype: score(dtype) for dtype in sys.argv[3:]}))
