"""Scores a tree with each node computed once.

The nodes go through the model in depth-first order, a pass at a time. A pass is handed only the keys and
values of its first node's ancestors, which is all that it can see of earlier nodes.
"""

import inspect
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import torch

from .alibi import KEY_DEPTHS, alibi_by_depth
from .logprobs import from_logits, from_states, states_for_logits
from .passes import Pass, run_passes
from .tree import Tree
from .tree_attention import dense_mask, flex_mask


def score_tree(model: Any, tree: Tree, pass_tokens: int, head: Any = None) -> Iterator[torch.Tensor]:
    """Yields the log-probabilities of the tree's edges, a pass at a time. `head` is from `separable_head`."""
    device = model.device
    tokens, depths, ends, edge_nodes, edge_tokens = (column.to(device) for column in vars(tree).values())
    flex = model.config._attn_implementation == "flex_attention"
    # transformers renamed this argument between the versions that are supported.
    cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"

    def score(step: Pass) -> torch.Tensor:
        nodes = step.keys, ends[step.keys], step.nodes.stop - step.nodes.start
        KEY_DEPTHS.set(depths[step.keys])
        output = model(
            input_ids=tokens[None, step.nodes],
            position_ids=depths[None, step.nodes],
            attention_mask=flex_mask(*nodes) if flex else dense_mask(*nodes, step.blocks, model.dtype),
            use_cache=True,
            **{cache_name: step.cache},
        ).logits[0]
        chosen = edge_nodes[step.edges] - step.nodes.start, edge_tokens[step.edges]
        return from_states(head, output, *chosen) if head else from_logits(output, *chosen)

    with alibi_by_depth(model), states_for_logits(head) if head else nullcontext():
        yield from run_passes(tree, pass_tokens, device, score)
