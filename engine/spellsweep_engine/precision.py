"""Float32 arithmetic on half-precision weights, which are widened only as they are used."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial, wraps
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode, _get_current_dispatch_mode
from torch.utils._pytree import tree_map
from transformers.pytorch_utils import Conv1D

from .placement import Forward, wrap_forward
from .products import HAS_ONEDNN, multiplier

HALVES = (torch.float16, torch.bfloat16)
# Weights that are widened at a time.
SLICE_WEIGHTS = 1 << 24
# These read a few rows of their weights, so it is their result that is widened.
LOOKUPS = (torch.ops.aten.embedding, torch.ops.aten.index, torch.ops.aten.index_select)


@cache
def multiplies_into_float32(device: torch.device, dtype: torch.dtype) -> bool:
    """Most GPUs sum half-precision products in float32, and can leave them so at no cost."""
    ones = torch.ones(8, 8, device=device, dtype=dtype)
    with suppress(RuntimeError, TypeError):
        return bool(torch.mm(ones, ones, out_dtype=torch.float32).dtype == torch.float32)
    return False


def wide_multiplier(states: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """Multiplies a matrix of states by one slice of a layer's weights after another, into float32."""
    if states.dtype in HALVES and states.is_cuda and multiplies_into_float32(states.device, states.dtype):
        return lambda weights: torch.mm(states, weights.T, out_dtype=torch.float32)
    multiply = multiplier(states.float())
    return lambda weights: multiply(weights.float())


def wide_slices(
    states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, size: int
) -> Iterator[torch.Tensor]:
    """A linear layer's outputs in float32, at most `size` of them at a time."""
    multiply = wide_multiplier(states)
    # A GPU is fastest where a matrix's width is a multiple of 64.
    size = max(1, min(size, SLICE_WEIGHTS // weight.shape[1]) // 64) * 64
    for first in range(0, len(weight), size):
        outputs = multiply(weight[first : first + size])
        yield outputs if bias is None else outputs.add_(bias[first : first + size])


def wide_linear(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    rows = states.reshape(-1, states.shape[-1])
    outputs, first = rows.new_empty(len(rows), len(weight), dtype=torch.float32), 0
    for part in wide_slices(rows, weight, bias, len(weight)):
        outputs[:, first : first + part.shape[1]] = part
        first += part.shape[1]
    return outputs.view(*states.shape[:-1], len(weight))


def is_half(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in HALVES


def widen(value: Any) -> Any:
    if isinstance(value, torch.dtype) and value in HALVES:
        return torch.float32
    return value.float() if is_half(value) else value


class Widened(TorchDispatchMode):  # type: ignore[misc]
    """Within it, every operation of this thread computes in float32.

    If `mixed`, a linear layer's input is rounded to its weights' dtype, and a GPU multiplies at full speed.
    """

    def __init__(self, mixed: bool = False) -> None:
        super().__init__()
        self.mixed = mixed

    def __torch_dispatch__(self, operation: Any, _types: Any, args: Any = (), options: Any = None) -> Any:
        options, first = options or {}, args[0] if args else None
        if is_half(first) and operation.is_view:
            return operation(*args, **options)
        if is_half(first) and operation.overloadpacket in LOOKUPS:
            return operation(*args, **options).float()
        if operation is torch.ops.aten.linear.default and is_half(args[1]):
            return wide_linear(args[0].to(args[1].dtype) if self.mixed else args[0], *args[1:], **options)
        return operation(*tree_map(widen, args), **tree_map(widen, options))


def in_mixed_precision(forward: Forward) -> Forward:
    @wraps(forward)
    def mixed_forward(*args: Any, **options: Any) -> Any:
        with Widened(mixed=True):
            return forward(*args, **options)

    return mixed_forward


def is_float32(model: Any) -> bool:
    return all(parameter.dtype == torch.float32 for parameter in model.parameters())


def widen_slow_products(model: Any) -> None:
    """A CPU without half-precision instructions is 4 to 40 times as fast in float32, rounded afterwards."""
    native = {
        torch.float16: HAS_ONEDNN and torch.ops.mkldnn._is_mkldnn_fp16_supported(),
        torch.bfloat16: HAS_ONEDNN and torch.ops.mkldnn._is_mkldnn_bf16_supported(),
    }

    def forward(layer: Any, states: torch.Tensor) -> torch.Tensor:
        weight = layer.weight.T if type(layer) is Conv1D else layer.weight
        if _get_current_dispatch_mode():
            return torch.nn.functional.linear(states, weight, layer.bias)
        return wide_linear(states, weight, layer.bias).to(states.dtype)

    for layer in model.modules():
        plain = type(layer) in (torch.nn.Linear, Conv1D) and layer is not model.get_output_embeddings()
        if plain and layer.weight.is_cpu and not native.get(layer.weight.dtype, True):
            layer.forward = partial(forward, layer)


def widen_output(model: Any) -> None:
    """Pythia's logits are near 1,000, where float16's numbers are 0.5 apart. So no logit is ever half."""

    head = model.get_output_embeddings()
    if head is not None and not is_float32(head):
        wrap_forward(head, in_mixed_precision)
