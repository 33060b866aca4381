"""Log-probabilities of chosen tokens, in float32 whatever the model's dtype."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch

from .products import linear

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
        logits = linear(states, weights)
        maxima.append(logits.amax(dim=1))
        sums.append(logits.sub_(maxima[-1][:, None]).exp2_().sum(dim=1))
    largest = torch.stack(maxima).amax(dim=0)
    totals = (torch.stack(sums) * (torch.stack(maxima) - largest).exp2()).sum(dim=0)
    chosen = torch.linalg.vecdot(states[rows], head.weight[tokens])
    return (chosen - largest[rows] - totals.log2()[rows]) * math.log(2)


def from_output(head: Any, output: torch.Tensor, rows: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    """`output` is what the model gives under `states_for_logits(head)`."""
    return from_states(head, output, rows, tokens) if head else from_logits(output, rows, tokens)


@contextmanager
def states_for_logits(head: Any, scale: float = 1) -> Iterator[None]:
    """Given a head, makes the model give its last hidden states where it would give logits."""
    if not head:
        yield
        return
    forward, head.forward = head.forward, lambda states: states * scale
    try:
        yield
    finally:
        head.forward = forward


def separable_head(model: Any) -> Any:
    """The output layer, where `from_states` is faster and gives the model's own logits; else None.

    A model may scale its logits after that layer, which then scales the states. It may not cap them.
    """
    head = model.get_output_embeddings()
    plain = type(head) is torch.nn.Linear and head.bias is None
    if not (plain and head.weight.is_cpu and head.weight.dtype == torch.float32):
        return None

    def output(layer: Any, scale: float = 1) -> torch.Tensor:
        with torch.inference_mode(), states_for_logits(layer, scale):
            return model(input_ids=torch.arange(5, 9)[None], use_cache=False).logits / scale

    logits = output(None)
    # States have another shape than logits, on which a model's last steps may fail.
    with suppress(RuntimeError, IndexError):
        states = output(head)
        uncapped = torch.equal(output(head, 1024), states)
        if uncapped and torch.allclose(head(states), logits, rtol=0, atol=1e-6 * float(logits.abs().max())):
            return head
    return None
