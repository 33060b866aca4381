"""Prints the cores' float32 matrix-product rates in operations a second: sustained, and at best.

`torch.mm` gives the first two. `engine` is the sustained rate of the product that the engine uses.
"""

import json
import statistics
import timeit
from collections.abc import Callable

import torch
from spellsweep_engine.products import choose_products, multiplier, time_products

SIZE = 2048
OPERATIONS = 3 * 2 * SIZE**3
left, right, out = (torch.randn(SIZE, SIZE) for _ in range(3))


def times(product: Callable[[], object]) -> list[float]:
    """Without the first, which warms up."""
    return timeit.repeat(product, number=3, repeat=11)[1:]


choose_products(time_products())
multiply = multiplier(left)
usual, own = times(lambda: torch.mm(left, right, out=out)), times(lambda: multiply(right))
seconds = {"sustained": statistics.mean(usual), "best": min(usual), "engine": statistics.mean(own)}
print(json.dumps({name: OPERATIONS / time for name, time in seconds.items()}))
