"""Log-probabilities of chosen tokens, in float32 whatever the model's dtype."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import torch

from .placement import send, wrap_forward
from .precision import wide_slices

# Logits normalised at a time: what stays in a CPU's cache, and what keeps a GPU busy.
CPU_SLICE = 3 << 17
GPU_SLICE = 1 << 26
# Sums are taken in base 2, since exp2 takes half as long as exp.
LOG2_E = 1 / math.log(2)


class Edges(NamedTuple):
    """Each asks for the log-probability of a token after one row of a model's output."""

    rows: torch.Tensor
    tokens: torch.Tensor
    wants_top: bool

    def on(self, device: torch.device) -> "Edges":
        return Edges(send(self.rows, device), send(self.tokens, device), self.wants_top)


def columns(edges: Edges, logprobs: torch.Tensor, top_tokens: torch.Tensor | None) -> torch.Tensor:
    """A row for each edge: its log-probability and, if asked for, 1 where its token is the top one."""
    if top_tokens is None:
        return logprobs[:, None]
    return torch.stack([logprobs, (top_tokens[edges.rows] == edges.tokens).float()], dim=1)


def from_logits(logits: torch.Tensor, edges: Edges) -> torch.Tensor:
    at_once = max(1, (CPU_SLICE if logits.is_cpu else GPU_SLICE) // logits.shape[1])
    totals = torch.cat([part.float().logsumexp(dim=1) for part in logits.split(at_once)])
    rows, tokens, wants_top = edges = edges.on(logits.device)
    logprobs = logits[rows, tokens].float() - totals[rows]
    return columns(edges, logprobs, logits.argmax(dim=1) if wants_top else None)


def from_states(head: Any, states: torch.Tensor, edges: Edges) -> torch.Tensor:
    """Applies the output layer to a slice of the vocabulary at a time, so no pass holds all its logits."""
    weight, bias = head.weight, head.bias
    states = send(states.to(weight.dtype), weight.device)
    rows, tokens, wants_top = edges = edges.on(weight.device)
    maxima, sums, tops, first = [], [], [], 0
    for logits in wide_slices(
        states, weight, bias, (CPU_SLICE if weight.is_cpu else GPU_SLICE) // len(states)
    ):
        maxima.append(logits.amax(dim=1))
        if wants_top:
            tops.append(logits.argmax(dim=1) + first)
        first += logits.shape[1]
        shifted = torch.add(maxima[-1][:, None] * -LOG2_E, logits, alpha=LOG2_E, out=logits)
        sums.append(shifted.exp2_().sum(dim=1))
    largest = torch.stack(maxima)
    shifts = largest * -LOG2_E
    shift = shifts.amin(dim=0)
    totals = (torch.stack(sums) * (shift - shifts).exp2()).sum(dim=0)
    at_once = max(1, GPU_SLICE // 4 // weight.shape[1])
    pairs = zip(rows.split(at_once), tokens.split(at_once), strict=True)
    chosen = torch.cat(
        [torch.linalg.vecdot(states[row].float(), weight[token].float()) for row, token in pairs]
    )
    chosen = chosen if bias is None else chosen + bias[tokens]
    logprobs = (torch.add(shift[rows], chosen, alpha=LOG2_E) - totals.log2()[rows]) / LOG2_E
    # `chosen` rounds in its own way, so only the slices' logits are compared with each other.
    top_tokens = torch.stack(tops).gather(0, largest.argmax(dim=0)[None])[0] if wants_top else None
    return columns(edges, logprobs, top_tokens)


def from_output(head: Any, output: torch.Tensor, edges: Edges) -> torch.Tensor:
    """`output` is what the model gives under `states_for_logits(head)`."""
    return from_states(head, output, edges) if head else from_logits(output, edges)


@contextmanager
def states_for_logits(head: Any, change: Callable[[Any], Any] = lambda states: states) -> Iterator[None]:
    """Given a head, makes the model give its last hidden states where it would give logits."""
    if not head:
        yield
        return
    forward = wrap_forward(head, lambda _: change)
    try:
        yield
    finally:
        wrap_forward(head, lambda _: forward)


@torch.inference_mode()  # type: ignore[untyped-decorator]
def separable_head(model: Any) -> Any:
    """The output layer, where `from_states` gives the model's own logits; else None.

    A model may scale its logits after that layer, if that loses nothing of the states. It may not cap them.
    """
    head = model.get_output_embeddings()
    if type(head) is not torch.nn.Linear or head.weight.is_meta:
        return None

    def output(layer: Any, scale: float = 1, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        with states_for_logits(layer, lambda states: states.to(dtype) * scale):
            ids = torch.arange(5, 9, device=model.device)[None]
            return model(input_ids=ids, use_cache=False).logits.to(head.weight.device) / scale

    logits, dtype = output(None), head.weight.dtype
    # States have another shape than logits, on which a model's last steps may fail.
    with suppress(RuntimeError, IndexError):
        uncapped = torch.equal(output(head, 1024), output(head))
        separate = head(output(head, 1, dtype).to(dtype))
        if uncapped and torch.allclose(separate, logits, rtol=0, atol=1e-6 * float(logits.abs().max())):
            return head
    return None
