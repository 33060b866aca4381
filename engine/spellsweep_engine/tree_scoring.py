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


def score_tree(model: Any, tree: Tree, pass_tokens: int, head: Any = None) -> Iterator[torch.Tensor]:
    """Yields the log-probabilities of the tree's edges, a pass at a time. `head` is from `separable_head`."""
    device = model.device
    tokens, depths, ends, edge_nodes, edge_tokens = (send(column, device) for column in vars(tree).values())
    cache = cache_name(model)

    def score(step: Pass) -> torch.Tensor:
        size = step.nodes.stop - step.nodes.start
        view = View(step.keys, ends[step.keys], depths[step.keys], size, step.blocks)
        before = VIEW.set(view)
        try:
            output = model(
                input_ids=tokens[None, step.nodes],
                position_ids=depths[None, step.nodes],
                use_cache=True,
                **{cache: step.cache},
            ).logits[0]
        finally:
            VIEW.reset(before)
        if not view.masks_made:
            raise ValueError("it makes its own attention mask")
        return from_output(head, output, edge_nodes[step.edges] - step.nodes.start, edge_tokens[step.edges])

    with states_for_logits(head):
        yield from run_passes(tree, pass_tokens, device, score)
