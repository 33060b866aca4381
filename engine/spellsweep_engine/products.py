"""Float32 matrix products on x86, by the faster of MKL and oneDNN. Which that is depends on the processor."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from transformers.integrations import moe
from transformers.pytorch_utils import Conv1D

HAS_ONEDNN = (
    torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    and hasattr(torch.ops.mkldnn, "_reorder_linear_weight")
)
# For fewer weights, setting oneDNN up costs more than it saves.
FEWEST_WEIGHTS = 1 << 16
# The rows, inputs and outputs of the product that is timed.
TIMED_SHAPE = (768, 768, 1536)
TIMINGS = 12
USUAL_GROUPED = moe._grouped_mm


@dataclass
class Choice:
    """Where oneDNN beats MKL: with weights that are packed into its own layout, and with plain ones."""

    packed: bool = False
    plain: bool = False


CHOICE = Choice()


def onednn(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


def pack(weight: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.detach().contiguous(), TIMED_SHAPE[0])


def time_products() -> dict[str, float]:
    """The best rate of each library on one thread. It counts CPU time, which other programs don't stretch."""
    rows, inputs, outputs = TIMED_SHAPE
    states, weight = torch.rand(rows, inputs), torch.rand(outputs, inputs)
    products: dict[str, Callable[[], object]] = {"mkl": partial(torch.nn.functional.linear, states, weight)}
    if HAS_ONEDNN:
        products |= {
            "plain": partial(onednn, states, weight),
            "packed": partial(onednn, states, pack(weight)),
        }
    rates, threads = dict.fromkeys(products, 0.0), torch.get_num_threads()
    torch.set_num_threads(1)
    for name in list(products) * TIMINGS:
        began = time.thread_time()
        products[name]()
        rates[name] = max(rates[name], 2 * rows * inputs * outputs / max(time.thread_time() - began, 1e-6))
    torch.set_num_threads(threads)
    return rates


def choose_products(rates: dict[str, float]) -> None:
    CHOICE.packed, CHOICE.plain = (rates.get(name, 0) > rates.get("mkl", 0) for name in ("packed", "plain"))


def suits_onednn(weight: torch.Tensor) -> bool:
    large = weight.shape[-2:].numel() >= FEWEST_WEIGHTS
    return bool(weight.is_cpu and weight.dtype == torch.float32 and large)


def linear(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if not states.numel():
        return states.new_empty(*states.shape[:-1], weight.shape[0])
    if weight.is_mkldnn or (CHOICE.plain and suits_onednn(weight)):
        return onednn(states, weight, bias)
    return torch.nn.functional.linear(states, weight, bias)


def multiplier(states: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """Multiplies the states by one slice of weights after another. Such weights, which may also be the
    embeddings, can't be packed. So the states are, and the two change places."""
    if not (CHOICE.packed and suits_onednn(states)):
        return partial(linear, states)
    packed = pack(states)
    return lambda weights: onednn(weights, packed).T


def grouped(states: torch.Tensor, weight: torch.Tensor, offs: torch.Tensor) -> torch.Tensor:
    """The products of a mixture of experts. `offs` says where each expert's rows end."""
    if not suits_onednn(weight):
        return USUAL_GROUPED(states, weight, offs)
    parts = states.to(weight.dtype).tensor_split(offs[:-1].tolist())
    return torch.cat([linear(part, own.T) for part, own in zip(parts, weight, strict=True)])


class PackedLinear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer that holds its weights only in oneDNN's layout."""

    @staticmethod
    def convert(layer: Any) -> None:
        """In place, since several modules may share the layer."""
        layer.transposed = type(layer) is Conv1D
        layer.held = pack(layer.weight.T if layer.transposed else layer.weight)
        del layer.weight
        layer.__class__ = PackedLinear

    @property
    def weight(self) -> torch.Tensor:
        """A model that reads the weights itself, as Mamba does, gets them unpacked for good."""
        self.held: torch.Tensor = self.held.to_dense()
        return self.held.T if self.transposed else self.held

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return linear(states, self.held, self.bias)


def use_products(model: Any) -> None:
    """Makes the model's layers multiply as `choose_products` chose."""
    moe._grouped_mm = grouped
    head = model.get_output_embeddings()
    for module in model.modules():
        # Subclasses, such as quantised layers, have products of their own.
        if type(module) not in (torch.nn.Linear, Conv1D) or not suits_onednn(module.weight):
            continue
        if CHOICE.packed and module is not head:
            PackedLinear.convert(module)
        elif CHOICE.plain and type(module) is torch.nn.Linear:
            module.forward = partial(linear, weight=module.weight, bias=module.bias)
    if any(isinstance(module, PackedLinear) for module in model.modules()):
        # While any weight lies in the mapped checkpoint, the pages of those that were packed stay too.
        for weight in model.parameters():
            weight.data = weight.data.clone()
