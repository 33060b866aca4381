"""Runs a model for the output at only some places of a pass. The others skip the output layer."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import torch

from .placement import send


@dataclass
class Wanted:
    """Places in a pass, counted through one row after another."""

    places: torch.Tensor
    # All the places of the pass.
    total: int
    # The others also skip what last_layer.py found that nothing needs.
    trims: bool
    # Some architectures make their logits without the output layer.
    picked: bool = False

    def pick(self, states: torch.Tensor) -> torch.Tensor:
        """The wanted places of a batch, as one row."""
        rows = states.movedim(0, -3).flatten(-3, -2) if states.ndim > 2 else states
        picked = rows.index_select(-2, send(self.places, states.device))
        return picked[None] if states.ndim > 2 else picked


# Of the pass that this thread is running, unless every place is wanted.
WANTED: ContextVar[Wanted | None] = ContextVar("wanted", default=None)


def narrow_output(model: Any) -> None:
    """A hook, since `logits_to_keep` would need an index on the last GPU, and takes whole columns."""

    def pick(_layer: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        if not (wanted := WANTED.get()):
            return args
        wanted.picked = True
        return (wanted.pick(args[0]), *args[1:])

    if layer := model.get_output_embeddings():
        layer.register_forward_pre_hook(pick)


def at_least_one(places: torch.Tensor) -> torch.Tensor:
    """Not every layer takes an empty input."""
    return places if len(places) else places.new_zeros(1)


def forward_at(model: Any, ids: torch.Tensor, places: torch.Tensor, trims: bool, **options: Any) -> Any:
    """The model's output, with `logits` for each of `places`, which rise."""
    run = at_least_one(places)
    wanted = Wanted(run, ids.numel(), trims) if len(run) < ids.numel() else None
    before = WANTED.set(wanted)
    try:
        output = model(input_ids=ids, **options)
    finally:
        WANTED.reset(before)
    logits = wanted.pick(output.logits) if wanted and not wanted.picked else output.logits
    output.logits = logits.flatten(0, 1)[: len(places)]
    return output
