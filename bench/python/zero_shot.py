"""Labels texts with transformers' zero-shot pipeline, and prints a JSON line for each chunk of them.

Usage: zero_shot.py MODEL FILE. The file holds {texts, labels}.
"""

import json
import sys
import time
from pathlib import Path

from transformers import pipeline

CHUNK_ROWS = 20
BATCH_SIZE = 8

classify = pipeline("zero-shot-classification", model=sys.argv[1], device="cpu", dtype="float32")
work = json.loads(Path(sys.argv[2]).read_text())
labels: list[str] = work["labels"]
classify("Warm up the kernels first", candidate_labels=labels[:2])

for start in range(0, len(work["texts"]), CHUNK_ROWS):
    texts: list[str] = work["texts"][start : start + CHUNK_ROWS]
    began = time.perf_counter()
    # Texts of similar length share a batch, so that little of it is padding.
    answers = classify(sorted(texts, key=len), candidate_labels=labels, batch_size=BATCH_SIZE)
    seconds = time.perf_counter() - began
    best = {answer["sequence"]: labels.index(answer["labels"][0]) for answer in answers}
    print(json.dumps({"seconds": seconds, "labels": [best[text] for text in texts]}), flush=True)
