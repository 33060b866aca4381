"""BLOOM biases attention by each key's place in the row. In a tree that must be the key's depth."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from .tree_masks import VIEW


def has_alibi(model: Any) -> bool:
    return hasattr(model.base_model, "build_alibi_tensor")


@contextmanager
def alibi_by_depth(model: Any) -> Iterator[None]:
    """The model asks for the bias only when it is given a padding mask."""
    body = model.base_model
    if not has_alibi(model):
        yield
        return

    def build(mask: torch.Tensor, heads: int, dtype: torch.dtype) -> torch.Tensor:
        view = VIEW.get()
        assert view
        depths = view.depths.to(mask.device)
        row = torch.ones((1, len(depths)), device=mask.device)
        return type(body).build_alibi_tensor(body, row, heads, dtype)[..., depths]

    body.build_alibi_tensor = build
    try:
        yield
    finally:
        del body.build_alibi_tensor
