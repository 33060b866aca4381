"""Scores a tree's branches as rows of a batch, for models that can't take the tree whole."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from .branches import Branch, Stem
from .logprobs import Edges, from_output, states_for_logits
from .placement import send
from .states import cache_name, continuation, copies, state_bytes
from .tree import Tree
from .wanted import forward_at

# The copied states of a batch may take this much memory for each token of a pass.
STATE_BYTES_PER_TOKEN = 1 << 19
# A pass of one token reads every weight, which takes as long as about this many tokens of a full pass.
STEP_TOKENS = 16


@dataclass
class BranchScoring:
    model: Any
    # From `separable_head`.
    head: Any
    # See `Wanted`.
    trims: bool
    tree: Tree
    pass_tokens: int
    most_rows: int
    # Go on from a state one token at a time.
    in_steps: bool
    report_progress: Callable[[], None]

    def score(self, root: Stem) -> tuple[torch.Tensor, int]:
        """The `columns` of the tree's edges, and the tokens that went through the model."""
        self.parts: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.tokens = 0
        self.has_edges = torch.bincount(self.tree.edge_nodes, minlength=len(self.tree)) > 0
        with states_for_logits(self.head):
            self._score_below(root, None)
        edges, values = map(torch.cat, zip(*self.parts, strict=True))
        # Only this waits for the device.
        scores = torch.full((len(self.tree.edge_nodes), values.shape[1]), torch.nan)
        return scores.index_copy_(0, edges, values.cpu()), self.tokens

    def _score_below(self, stem: Stem, cache: Any) -> None:
        fitting = self.pass_tokens * STATE_BYTES_PER_TOKEN // max(1, state_bytes(cache))
        left = sorted(stem.branches, key=lambda branch: -len(branch.path))
        while left:
            width = 1 if self.in_steps and cache is not None else len(left[0].path) - left[0].start
            rows = max(1, min(self.pass_tokens // width, fitting, self.most_rows))
            self._run(left[:rows], cache, keep=False)
            del left[:rows]
        for child in stem.stems:
            branch = child.branch
            if self.in_steps and (len(branch.path) - branch.start) * STEP_TOKENS > len(branch.path):
                self._score_below(child, self._run([replace(branch, start=0)], None, keep=True))
            else:
                self._score_below(child, self._run([branch], cache, keep=True))

    def _run(self, batch: list[Branch], cache: Any, keep: bool) -> Any:
        """Scores branches that go on from `cache`. With `keep`, it gives the state after them."""
        # Padding follows a text, where a causal model needs no mask.
        nodes = pad_sequence([torch.tensor(b.path[b.start :]) for b in batch], True, padding_value=-1)
        ids = send(self.tree.tokens[nodes.clamp(min=0)], self.model.device)
        for row, branch in zip(nodes, batch, strict=True):
            row[: branch.scored - branch.start] = -1
        nodes[~self.has_edges[nodes]] = -1
        name, width, span = cache_name(self.model), nodes.shape[1], max(1, self.pass_tokens // len(batch))
        if cache is not None or (keep and not self.in_steps):
            cache = cache if cache is None else copies(cache, len(batch), ids.device)
            span = 1 if self.in_steps else span
            for first in range(0, width, span):
                part, own = ids[:, first : first + span], nodes[:, first : first + span].flatten()
                options = continuation(self.model, cache, batch[0].start + first, part)
                cache = self._forward(part, own, torch.nonzero(own >= 0).flatten(), **options)[name]
            return cache
        # A text with more logits than a pass may hold is run again for each part of them.
        wanted = torch.nonzero(nodes.flatten() >= 0).flatten()
        for places in wanted.split(nodes.numel() if self.head else self.pass_tokens):
            output = self._forward(ids, nodes.flatten(), places, use_cache=keep)
        return output[name] if keep else None

    def _forward(self, ids: torch.Tensor, nodes: torch.Tensor, places: torch.Tensor, **options: Any) -> Any:
        """Runs a pass, and stores the scores of the edges that leave its `nodes` at `places`."""
        self.tokens += ids.numel()
        output = forward_at(self.model, ids, places, self.trims, **options)
        self.report_progress()
        if len(places):
            tree, (nodes, order) = self.tree, nodes[places].sort()
            own = torch.nonzero(torch.isin(tree.edge_nodes, nodes)).flatten()
            rows = order[torch.searchsorted(nodes, tree.edge_nodes[own])]
            edges = Edges(rows, tree.edge_tokens[own], tree.wants_top)
            self.parts.append((own, from_output(self.head, output.logits, edges)))
        return output
