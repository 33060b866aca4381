"""Scores a tree with each node computed once.

The nodes go through the model in depth-first order, a pass at a time. A pass is handed only the keys and
values of its first node's ancestors, which is all that it can see of earlier nodes.
"""

from collections.abc import Iterator
from typing import Any

import torch

from .logprobs import from_output, states_for_logits
from .passes import Pass, run_passes
from .placement import send
from .states import cache_name
from .tree import Tree
from .tree_masks import VIEW, View
from .wanted import forward_at


def score_tree(
    model: Any, tree: Tree, pass_tokens: int, head: Any, trims: bool
) -> Iterator[torch.Tensor | None]:
    """Yields the `columns` of each pass's edges, if it has any. `head` is from `separable_head`."""
    device = model.device
    tokens, depths, ends = (send(column, device) for column in (tree.tokens, tree.depths, tree.ends))
    cache = cache_name(model)

    def score(step: Pass) -> torch.Tensor | None:
        size, last_blocks = step.nodes.stop - step.nodes.start, step.last_blocks if trims else []
        view = View(step.keys, ends[step.keys], depths[step.keys], size, step.blocks, last_blocks)
        options = {"position_ids": depths[None, step.nodes], "use_cache": True, cache: step.cache}
        before = VIEW.set(view)
        try:
            output = forward_at(model, tokens[None, step.nodes], step.wanted, trims, **options).logits
        finally:
            VIEW.reset(before)
        if not view.masks_made:
            raise ValueError("it makes its own attention mask")
        return from_output(head, output, step.edges) if len(output) else None

    with states_for_logits(head):
        yield from run_passes(tree, pass_tokens, device, score)
