"""Scores a tree's branches as rows of a batch, for models that can't take the tree whole."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from .branches import Branch, Stem
from .logprobs import from_output, states_for_logits
from .placement import send
from .states import cache_name, continuation, copies, state_bytes
from .tree import Tree

# The copied states of a batch may take this much memory for each token of a pass.
STATE_BYTES_PER_TOKEN = 1 << 19
# A pass of one token reads every weight, which takes as long as about this many tokens of a full pass.
STEP_TOKENS = 16


@contextmanager
def logits_at(model: Any, columns: slice) -> Iterator[None]:
    """Gives the output layer only these places. `logits_to_keep` would need an index on the last GPU."""
    layer = model.get_output_embeddings()
    hook = layer and layer.register_forward_pre_hook(lambda _, args: (args[0][..., columns, :], *args[1:]))
    try:
        yield
    finally:
        if hook:
            hook.remove()


@dataclass
class BranchScoring:
    model: Any
    # From `separable_head`.
    head: Any
    tree: Tree
    pass_tokens: int
    most_rows: int
    # Go on from a state one token at a time.
    in_steps: bool
    report_progress: Callable[[], None]

    def score(self, root: Stem) -> tuple[torch.Tensor, int]:
        """The log-probabilities of the tree's edges, and the tokens that went through the model."""
        self.parts: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.tokens = 0
        with states_for_logits(self.head):
            self._score_below(root, None)
        edges, values = map(torch.cat, zip(*self.parts, strict=True))
        # Only this waits for the device.
        logprobs = torch.full((len(self.tree.edge_nodes),), torch.nan).index_copy_(0, edges, values.cpu())
        return logprobs, self.tokens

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
        name, width, span = cache_name(self.model), nodes.shape[1], max(1, self.pass_tokens // len(batch))
        if cache is not None or (keep and not self.in_steps):
            cache = cache if cache is None else copies(cache, len(batch), ids.device)
            span = 1 if self.in_steps else span
            for first in range(0, width, span):
                part = ids[:, first : first + span]
                output = self._forward(part, **continuation(self.model, cache, batch[0].start + first, part))
                self._record(nodes[:, first : first + span], output.logits)
                cache = output[name]
            return cache
        # A text with more logits than a pass may hold is run again for each part of them.
        wanted, span = torch.nonzero((nodes >= 0).any(dim=0)).flatten(), width if self.head else span
        for first in range(int(wanted[0]), width, span):
            columns = slice(first, first + span)
            with logits_at(self.model, columns):
                output = self._forward(ids, use_cache=keep)
            # Some architectures make their logits without that layer.
            whole = output.logits.shape[1] == width
            self._record(nodes[:, columns], output.logits[:, columns] if whole else output.logits)
        return output[name] if keep else None

    def _forward(self, ids: torch.Tensor, **options: Any) -> Any:
        self.tokens += ids.numel()
        output = self.model(input_ids=ids, **options)
        self.report_progress()
        return output

    def _record(self, nodes: torch.Tensor, output: torch.Tensor) -> None:
        """Stores the log-probabilities of the edges that leave `nodes`, in which -1 is no node."""
        wanted = nodes >= 0
        if not wanted.any():
            return
        nodes, order = nodes[wanted].sort()
        edges = torch.nonzero(torch.isin(self.tree.edge_nodes, nodes)).flatten()
        rows = order[torch.searchsorted(nodes, self.tree.edge_nodes[edges])]
        output = output[send(torch.nonzero(wanted).T, output.device).unbind()]
        self.parts.append((edges, from_output(self.head, output, rows, self.tree.edge_tokens[edges])))
