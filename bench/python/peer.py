"""Scores cells with lm-evaluation-harness at its best batch size, with its logits cache on.

Usage: peer.py MODEL FILE. The file holds, by name, lists of {context, labels}.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

BATCH_SIZES = (1, 4, 16)

model = HFLM(pretrained=sys.argv[1], dtype="float32", device="cpu", logits_cache=True)
start = model.tokenizer.bos_token


def score(cells: list[dict[str, Any]], batch_size: int) -> dict[str, Any]:
    """One request with an empty context for a perplexity, and one for each label."""
    pairs = []
    for cell in cells:
        pairs += [("", cell["context"]), *((start + cell["context"], label) for label in cell["labels"])]
    model.batch_size_per_gpu = batch_size
    began = time.perf_counter()
    answers = model.loglikelihood(
        [Instance("loglikelihood", {}, pair, 0) for pair in pairs], disable_tqdm=True
    )
    seconds = time.perf_counter() - began
    return {"seconds": seconds, "batchSize": batch_size, "values": [value for value, _ in answers]}


score([{"context": "Warm up the kernels first", "labels": [" yes"]}], 1)
work = json.loads(Path(sys.argv[2]).read_text())
best = {
    name: min((score(cells, size) for size in BATCH_SIZES), key=lambda run: run["seconds"])
    for name, cells in work.items()
}
print(json.dumps(best))
