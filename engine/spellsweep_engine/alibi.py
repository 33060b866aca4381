"""BLOOM biases attention by each key's place in the row. In a tree that must be the key's depth."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch

# Of the pass that this thread is running.
KEY_DEPTHS: ContextVar[torch.Tensor] = ContextVar("key_depths")


@contextmanager
def alibi_by_depth(model: Any) -> Iterator[None]:
    body = model.base_model
    if not hasattr(body, "build_alibi_tensor"):
        yield
        return

    def build(mask: torch.Tensor, heads: int, dtype: torch.dtype) -> torch.Tensor:
        depths = KEY_DEPTHS.get().to(mask.device)
        row = torch.ones((1, len(depths)), device=mask.device)
        return type(body).build_alibi_tensor(body, row, heads, dtype)[..., depths]

    body.build_alibi_tensor = build
    try:
        yield
    finally:
        del body.build_alibi_tensor
