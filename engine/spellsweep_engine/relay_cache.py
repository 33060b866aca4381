"""Hands keys and values from one pass to the next, a layer at a time, so that passes can overlap."""

from queue import SimpleQueue
from typing import Any

import torch
from transformers import DynamicCache

# Each layer's keys and values in turn, and None once the pass that sends them has ended.
Relay = SimpleQueue[tuple[torch.Tensor, torch.Tensor] | None]


class RelayCache(DynamicCache):  # type: ignore[misc]
    """One pass's cache. It receives `received` nodes, and sends on those at the places `kept`."""

    def __init__(self, inbox: Relay, received: int, outbox: Relay, kept: torch.Tensor) -> None:
        super().__init__()
        self.inbox, self.received, self.outbox, self.kept = inbox, received, outbox, kept

    def get_seq_length(self, *_: Any, **__: Any) -> int:
        return self.received

    def update(self, keys: Any, values: Any, *_: Any, **__: Any) -> tuple[torch.Tensor, torch.Tensor]:
        if self.received:
            earlier = self.inbox.get()
            if earlier is None:
                raise RuntimeError("the pass before this one sent no keys for a layer")
            keys, values = torch.cat([earlier[0], keys], dim=2), torch.cat([earlier[1], values], dim=2)
        kept = self.kept.to(keys.device)
        self.outbox.put((keys.index_select(2, kept), values.index_select(2, kept)))
        return keys, values
