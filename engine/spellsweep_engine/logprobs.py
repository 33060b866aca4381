"""Log-probabilities of chosen tokens, in float32 whatever the model's dtype."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

# Logits normalised at a time: what stays in a CPU's cache, and what keeps a GPU busy.
CPU_SLICE = 1 << 19
GPU_SLICE = 1 << 26
# Vocabulary entries in one product of `from_states`.
HEAD_SLICE = 512


def from_logits(logits: torch.Tensor, rows: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    at_once = max(1, (CPU_SLICE if logits.is_cpu else GPU_SLICE) // logits.shape[1])
    totals = torch.cat([part.float().logsumexp(dim=1) for part in logits.split(at_once)])
    rows, tokens = rows.to(logits.device), tokens.to(logits.device)
    return logits[rows, tokens].float() - totals[rows]


def from_states(head: Any, states: torch.Tensor, rows: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    """Applies the output layer to a slice of the vocabulary at a time, so that logits stay in the cache."""
    # In base 2, since exp2 takes half as long as exp.
    states = states / math.log(2)
    maxima, sums = [], []
    for weights in head.weight.split(HEAD_SLICE):
        logits = states @ weights.T
        maxima.append(logits.amax(dim=1))
        sums.append(logits.sub_(maxima[-1][:, None]).exp2_().sum(dim=1))
    largest = torch.stack(maxima).amax(dim=0)
    totals = (torch.stack(sums) * (torch.stack(maxima) - largest).exp2()).sum(dim=0)
    chosen = torch.linalg.vecdot(states[rows], head.weight[tokens])
    return (chosen - largest[rows] - totals.log2()[rows]) * math.log(2)


@contextmanager
def states_for_logits(head: Any) -> Iterator[None]:
    """Makes the model give its last hidden states where it would give logits."""
    head.forward = lambda states: states
    try:
        yield
    finally:
        del head.forward


def separable_head(model: Any) -> Any:
    """The output layer, where `from_states` is faster and gives the model's own logits; else None.

    Some models scale or cap their logits after that layer, so the two are compared.
    """
    head = model.get_output_embeddings()
    plain = type(head) is torch.nn.Linear and head.bias is None
    if not (plain and head.weight.is_cpu and head.weight.dtype == torch.float32):
        return None
    tokens = torch.arange(5, 9)[None]
    with torch.inference_mode():
        expected = model(input_ids=tokens).logits
        with states_for_logits(head):
            states = model(input_ids=tokens).logits
        same = states.shape[-1] == head.in_features and torch.equal(head(states), expected)
    return head if same else None
