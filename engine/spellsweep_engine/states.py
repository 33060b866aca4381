"""What a model keeps of a text in transformers' cache: keys, values, and the states of other layers."""

import inspect
from copy import deepcopy
from typing import Any

import torch

# transformers renamed this argument between the versions that are supported.
CACHE_NAMES = ("cache", "cache_params", "past_key_values")
# Mamba 2 pads every text to a whole chunk, usually of 256 tokens, and a branch is far shorter.
SCAN_CHUNK_TOKENS = 32


def cache_name(model: Any) -> str:
    parameters = inspect.signature(model.forward).parameters
    return next((name for name in CACHE_NAMES if name in parameters), CACHE_NAMES[-1])


def continuation(model: Any, cache: Any, first: int, ids: torch.Tensor) -> dict[str, Any]:
    """The arguments that go on from a state at the position `first`. Bamba would count from 0 again."""
    options = {"use_cache": True, cache_name(model): cache}
    if "position_ids" in inspect.signature(model.forward).parameters:
        options["position_ids"] = torch.arange(first, first + ids.shape[1], device=ids.device).expand_as(ids)
    return options


def copies(cache: Any, count: int, device: torch.device) -> Any:
    """A batch of copies of one text's state."""
    cache = deepcopy(cache)
    if count > 1:
        cache.reorder_cache(torch.zeros(count, dtype=torch.long, device=device))
    return cache


def tensors_in(value: Any) -> list[torch.Tensor]:
    if isinstance(value, dict):
        return [tensor for inner in value.values() for tensor in tensors_in(inner)]
    return [value] if isinstance(value, torch.Tensor) else []


def held_in(cache: Any) -> list[torch.Tensor]:
    return [tensor for layer in getattr(cache, "layers", []) for tensor in tensors_in(vars(layer))]


def state_bytes(cache: Any) -> int:
    return sum(tensor.nbytes for tensor in held_in(cache))


def needs_steps(model: Any) -> bool:
    """Mamba 1 reads its recurrent state only when given one token. NaN in it shows that in any dtype."""
    name, tokens = cache_name(model), torch.arange(5, 9, device=model.device)[None]
    cache = model(input_ids=tokens, use_cache=True)[name]
    states = [
        state for layer in cache.layers for state in tensors_in(getattr(layer, "recurrent_states", None))
    ]
    for state in states:
        state.fill_(torch.nan)
    return bool(states) and not model(input_ids=tokens, use_cache=True, **{name: cache}).logits.isnan().any()


def shorten_scan_chunks(model: Any) -> None:
    """The size of a chunk changes only the order of the sums."""
    for module in model.modules():
        if hasattr(module, "ssm_state_size") and hasattr(module, "chunk_size"):
            module.chunk_size = min(module.chunk_size, SCAN_CHUNK_TOKENS)
