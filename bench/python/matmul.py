"""Prints the cores' best float32 matrix-product rate, in operations a second."""

import timeit

import torch

SIZE = 2048
left, right, out = (torch.randn(SIZE, SIZE) for _ in range(3))
print(2 * SIZE**3 / min(timeit.repeat(lambda: torch.mm(left, right, out=out), number=3, repeat=6)) * 3)
