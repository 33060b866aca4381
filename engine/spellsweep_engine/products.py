"""Float32 matrix products on x86. PyTorch gives them to MKL, which on AMD is far slower than oneDNN."""

from functools import partial
from typing import Any

import torch
from transformers.integrations import moe
from transformers.pytorch_utils import Conv1D

HAS_ONEDNN = (
    torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    and hasattr(torch.ops.mkldnn, "_linear_pointwise")
)
# For fewer weights, setting oneDNN up costs more than it saves. The number of rows plays no part, since the
# two libraries round differently, and a text would then score differently alone than in a batch.
FEWEST_WEIGHTS = 1 << 16
USUAL_GROUPED = moe._grouped_mm


def suits_onednn(weight: torch.Tensor) -> bool:
    large = weight.shape[-2:].numel() >= FEWEST_WEIGHTS
    return bool(HAS_ONEDNN and weight.is_cpu and weight.dtype == torch.float32 and large)


def linear(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if suits_onednn(weight) and states.numel():
        return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")
    return torch.nn.functional.linear(states, weight, bias)


def grouped(states: torch.Tensor, weight: torch.Tensor, offs: torch.Tensor) -> torch.Tensor:
    """The products of a mixture of experts. `offs` says where each expert's rows end."""
    if not suits_onednn(weight):
        return USUAL_GROUPED(states, weight, offs)
    parts = states.to(weight.dtype).tensor_split(offs[:-1].tolist())
    return torch.cat([linear(part, own.T) for part, own in zip(parts, weight, strict=True)])


def use_onednn(model: Any) -> None:
    moe._grouped_mm = grouped
    for module in model.modules():
        # Subclasses, such as quantised layers, have products of their own.
        if type(module) in (torch.nn.Linear, Conv1D) and suits_onednn(module.weight):
            weight = module.weight.T if type(module) is Conv1D else module.weight
            module.forward = partial(linear, weight=weight, bias=module.bias)
