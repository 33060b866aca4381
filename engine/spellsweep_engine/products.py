"""Float32 matrix products on x86. PyTorch gives them to MKL, which on AMD is a quarter slower than oneDNN."""

from functools import partial
from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

HAS_ONEDNN = (
    torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    and hasattr(torch.ops.mkldnn, "_linear_pointwise")
)
# Below this many multiplications, setting oneDNN up costs more than it saves.
SMALLEST_PRODUCT = 1 << 23


def suits_onednn(weight: torch.Tensor) -> bool:
    return bool(HAS_ONEDNN and weight.is_cpu and weight.dtype == torch.float32)


def linear(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if suits_onednn(weight) and states.numel() * len(weight) >= SMALLEST_PRODUCT:
        return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")
    return torch.nn.functional.linear(states, weight, bias)


def use_onednn(model: Any) -> None:
    for module in model.modules():
        # Subclasses, such as quantised layers, have products of their own.
        if type(module) in (torch.nn.Linear, Conv1D) and suits_onednn(module.weight):
            weight = module.weight.T if type(module) is Conv1D else module.weight
            module.forward = partial(linear, weight=weight, bias=module.bias)
