"""Cuts a tree into forward passes, and runs them."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import torch
from torch.utils._python_dispatch import _get_current_dispatch_mode

from .logprobs import Edges
from .placement import send
from .relay_cache import Relay, RelayCache
from .tree import Tree
from .tree_masks import Block, plan_blocks, sent
from .wanted import at_least_one

# Smaller blocks skip more of the masked pairs; a GPU needs larger ones to stay busy.
CPU_BLOCK_TOKENS = 64
GPU_BLOCK_TOKENS = 512


@dataclass(frozen=True)
class Pass:
    nodes: slice
    # Where its nodes with edges are, and the edges that leave those.
    wanted: torch.Tensor
    edges: Edges
    # The ancestors of its first node, and then its own nodes.
    keys: torch.Tensor
    blocks: list[Block]
    # Of the wanted nodes alone. Empty where that is all of them.
    last_blocks: list[Block]
    cache: RelayCache


def plan_passes(tree: Tree, count: int, device: torch.device) -> Iterator[Pass]:
    """Passes of even size, worked out on the CPU."""
    smallest_block = CPU_BLOCK_TOKENS if device.type == "cpu" else GPU_BLOCK_TOKENS
    cached, inbox = torch.empty(0, dtype=torch.long), Relay()
    for number in range(count):
        start, stop = len(tree) * number // count, len(tree) * (number + 1) // count
        keys = torch.cat([cached, torch.arange(start, stop)])
        ends = tree.ends[keys]
        kept = torch.nonzero(ends > stop).flatten()
        # Each block copies its ancestors' keys, so below a long input there are fewer blocks.
        size = max(smallest_block, int(tree.depths[start:stop].max()) // 6)
        own = tree.edges(start, stop)
        wanted, rows = (tree.edge_nodes[own] - start).unique_consecutive(return_inverse=True)
        groups = [slice(first, first + size) for first in range(0, stop - start, size)]
        last_groups = at_least_one(wanted).split(size) if len(wanted) < stop - start else []
        blocks, last_blocks = (
            [sent(block, device) for block in plan_blocks(keys, ends, stop - start, queries)]
            for queries in (groups, last_groups)
        )
        edges = Edges(rows, tree.edge_tokens[own], tree.wants_top)
        cache = RelayCache(inbox, len(cached), Relay(), send(kept, device))
        yield Pass(
            slice(start, stop), send(wanted, device), edges, send(keys, device), blocks, last_blocks, cache
        )
        cached, inbox = keys[kept], cache.outbox


def run_passes(
    tree: Tree, pass_tokens: int, device: torch.device, score: Callable[[Pass], torch.Tensor | None]
) -> Iterator[torch.Tensor | None]:
    """On a CPU two passes run at once, each on half of the threads, which then wait less for each other."""

    def finish(step: Pass) -> torch.Tensor | None:
        try:
            with torch.inference_mode():
                return score(step)
        finally:
            step.cache.outbox.put(None)

    count, threads = -(-len(tree) // pass_tokens), torch.get_num_threads()
    # A mode, such as the probe's wider arithmetic, holds only in its own thread.
    if device.type != "cpu" or threads % 2 or not 1 < count < len(tree) or _get_current_dispatch_mode():
        yield from map(finish, plan_passes(tree, count, device))
        return
    with ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(threads // 2,)) as lanes:
        yield from lanes.map(finish, plan_passes(tree, count + count % 2, device))
