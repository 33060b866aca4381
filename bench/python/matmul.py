"""Prints the cores' float32 matrix-product rates in operations a second: sustained, and at best."""

import json
import statistics
import timeit

import torch

SIZE = 2048
left, right, out = (torch.randn(SIZE, SIZE) for _ in range(3))
_warm_up, *times = timeit.repeat(lambda: torch.mm(left, right, out=out), number=3, repeat=11)
operations = 3 * 2 * SIZE**3
print(json.dumps({"sustained": operations / statistics.mean(times), "best": operations / min(times)}))
