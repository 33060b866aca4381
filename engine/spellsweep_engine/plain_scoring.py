"""Scores a tree one whole text at a time, with the model's own mask: slow, and exact for any architecture."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import torch

from .logprobs import from_logits
from .tree import Tree


def score_plainly(model: Any, tree: Tree, pass_tokens: int) -> Iterator[torch.Tensor]:
    """Yields the log-probabilities of the tree's edges. No pass makes logits for more than `pass_tokens`."""
    branch_starts = torch.nonzero(tree.depths.diff() != 1).flatten() + 1
    for start, stop in pairwise([0, *branch_starts.tolist(), len(tree)]):
        text = tree.tokens[torch.cat([tree.ancestors(start), torch.arange(start, stop)])].to(model.device)
        for first in range(start, stop, pass_tokens):
            last = min(first + pass_tokens, stop)
            positions = tree.depths[first:last].to(model.device)
            logits = model(input_ids=text[None], logits_to_keep=positions, use_cache=False).logits[0]
            if len(logits) > len(positions):
                # Some architectures ignore logits_to_keep.
                logits = logits[positions.to(logits.device)]
            edges = tree.edges(first, last)
            yield from_logits(logits, tree.edge_nodes[edges] - first, tree.edge_tokens[edges])
