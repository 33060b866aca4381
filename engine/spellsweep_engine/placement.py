"""Works with a model whose layers may each be on another device."""

from collections.abc import Callable
from typing import Any

import torch

Forward = Callable[..., Any]


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """A plain copy to a GPU would wait for all its work. On MPS, a copy that doesn't wait is unsafe."""
    return tensor.to(device, non_blocking=device.type == "cuda")


def wrap_forward(module: Any, wrap: Callable[[Forward], Forward]) -> Forward:
    """Gives the `forward` that it replaces. accelerate's own, which fetches inputs and weights, stays."""
    name = "_old_forward" if hasattr(module, "_hf_hook") else "forward"
    forward: Forward = getattr(module, name)
    setattr(module, name, wrap(forward))
    return forward
