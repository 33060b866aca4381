"""BLOOM's attention on a tree. Its own takes all pairs at once, and biases them by place in the row."""

from functools import partial
from typing import Any

import torch

from .placement import Forward, send, wrap_forward
from .tree_attention import over_blocks
from .tree_masks import VIEW


def has_alibi(model: Any) -> bool:
    return hasattr(model.base_model, "build_alibi_tensor")


def attend(layer: Any, slopes: torch.Tensor, usual: Forward, *args: Any, **options: Any) -> Any:
    """A block at a time, with each pair biased by how far apart its two nodes are in their text."""
    if not (view := VIEW.get()):
        return usual(*args, **options)
    states, residual = args
    query, key, value = layer._reshape(layer.query_key_value(states))
    key, value = options["layer_past"].update(key, value, layer.layer_idx)
    slopes, depths = send(slopes, query.device), send(view.depths, query.device)

    def of_block(rows: Any, seen: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        distances = depths[seen] - depths[-view.size :][rows, None]
        bias = torch.addcmul(mask, slopes, distances.to(query.dtype)).to(query.dtype)
        keys, values = key.index_select(2, seen), value.index_select(2, seen)
        output = torch.nn.functional.scaled_dot_product_attention(query[:, :, rows], keys, values, bias)
        return output.transpose(1, 2)

    return residual + layer.dense(over_blocks(layer, options["attention_mask"], of_block).flatten(2)), None


def block_alibi_attention(model: Any) -> None:
    if not has_alibi(model):
        return
    for layer in model.modules():
        if hasattr(layer, "query_key_value"):
            # The bias of the second place in a row is each head's slope.
            slopes = model.base_model.build_alibi_tensor(torch.ones(1, 2), layer.num_heads, model.dtype)[
                ..., 1:
            ]
            wrap_forward(layer, partial(partial, attend, layer, slopes))
