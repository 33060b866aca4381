"""Trims the last layer: of a place whose output nobody wants, later places need only keys and values.

Its parts are found by trying them, so no architecture is named. The probe checks the whole.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map

from .failures import classify
from .placement import Forward, send, wrap_forward
from .products import PackedLinear
from .states import cache_name, held_in
from .wanted import WANTED

# No layer is likely to have this many heads, streams or experts.
TRIED_TOKENS = 7


def has_rows(value: Any, count: int) -> bool:
    """Whether it is a vector for each of so many places."""
    return isinstance(value, torch.Tensor) and value.ndim in (2, 3) and value.shape[:-1].numel() == count


def spread(picked: torch.Tensor, places: torch.Tensor, total: int) -> torch.Tensor:
    """Puts rows at their places, with zeros between them."""
    return picked.new_zeros(total, *picked.shape[1:]).index_copy_(0, send(places, picked.device), picked)


def on_wanted_places(whole: Forward, *args: Any, **options: Any) -> Any:
    wanted = WANTED.get()
    if not (wanted and wanted.trims):
        return whole(*args, **options)
    inputs = [value for value in tree_leaves((args, options)) if value is not None]
    if not all(has_rows(value, wanted.total) for value in inputs):
        return whole(*args, **options)

    def put_back(output: Any) -> Any:
        if not has_rows(output, len(wanted.places)):
            return output
        rows = spread(output.flatten(0, -2), wanted.places, wanted.total)
        return rows.view(*inputs[0].shape[:-1], -1) if output.ndim == 3 else rows

    args, options = tree_map(lambda value: value if value is None else wanted.pick(value), (args, options))
    return tree_map(put_back, whole(*args, **options))


def multiplies(part: Any) -> bool:
    packed = any(isinstance(inner, PackedLinear) for inner in part.modules())
    return packed or any(weight.ndim > 1 for weight in part.parameters())


def alike(one: torch.Tensor, other: torch.Tensor) -> bool:
    """An expert's product rounds in another way when other places choose other experts."""
    return torch.equal(one, other) or bool((one - other).abs().max() <= 1e-6 * other.abs().max())


def find_last_layer(model: Any) -> tuple[Any, list[Any]]:
    """That layer, and its parts whose outputs at earlier places mean nothing to later ones."""
    ids = torch.arange(5, 5 + TRIED_TOKENS, device=model.device)[None]
    calls, takes_states = Counter[Any](), set()

    def needed() -> list[torch.Tensor]:
        """The cache shows what only a longer text would read, such as the keys of a sparse index."""
        output = model(input_ids=ids, use_cache=True)
        return [output.logits[0, -1], *held_in(output.get(cache_name(model)))]

    def note(part: Any, args: Any, options: Any, output: Any) -> None:
        calls[part] += 1
        values = [value for value in tree_leaves((args, options)) if value is not None]
        if values and all(has_rows(value, TRIED_TOKENS) for value in (*values, *tree_leaves(output)[:1])):
            takes_states.add(part)

    def blank(output: Any) -> Any:
        if not has_rows(output, TRIED_TOKENS):
            return output
        return torch.cat([torch.zeros_like(output[..., :-1, :]), output[..., -1:, :]], dim=-2)

    def below(module: Any) -> Iterator[Any]:
        for part in filter(multiplies, module.children()):
            if calls[part] == 1 and part in takes_states:
                with part.register_forward_hook(lambda _part, _args, output: tree_map(blank, output)):
                    unneeded = all(map(alike, needed(), usual))
                if unneeded:
                    yield part
                    continue
            yield from below(part)

    with ExitStack() as hooks:
        for part in model.modules():
            hooks.enter_context(part.register_forward_hook(note, with_kwargs=True))
        usual = needed()
    # A tower for images has layers too, which don't run.
    lists = [module for module in model.modules() if isinstance(module, torch.nn.ModuleList) and len(module)]
    layer = max((own for own in lists if calls[own[-1]]), key=lambda own: len(list(own.modules())))[-1]
    if calls[layer] > 1:
        raise ValueError("its last layer runs more than once")
    return layer, list(below(layer))


@torch.inference_mode()  # type: ignore[untyped-decorator]
def trim_last_layer(model: Any) -> bool:
    """Prepares the model for passes that trim, and says whether it could."""
    try:
        layer, parts = find_last_layer(model)
    except Exception as error:
        if classify(error)["kind"] != "permanent":
            raise
        return False
    for part in parts:
        wrap_forward(part, partial(partial, on_wanted_places))
    for module in layer.modules():
        # Attention then takes only the wanted queries.
        module.in_last_layer = True
    return True
