"""Masks in which a node sees only itself and those of its ancestors that the model's own rule allows.

A model asks transformers for a mask for each kind of layer, with a rule over positions, such as a sliding
window. During a tree's pass that request comes here, and the rule is applied to the nodes' depths.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import AttentionMaskInterface

from .placement import send

# Some neighbouring nodes of a pass, and the places in its keys of the nodes that any of them sees.
Block = tuple[slice | torch.Tensor, torch.Tensor]
# A block with its own part of the mask.
MaskedBlock = tuple[slice | torch.Tensor, torch.Tensor, torch.Tensor]
# Whether a query sees a key, from their batch, head and two positions.
Rule = Callable[[Any, Any, torch.Tensor, torch.Tensor], torch.Tensor]


class TreeMask(torch.Tensor):  # type: ignore[misc]
    """A mask that any attention takes. The blocks ride on it, so a model that alters it loses them too."""

    # Whatever is computed from it is a plain tensor.
    __torch_function__ = torch._C._disabled_torch_function_impl
    tree_blocks: list[MaskedBlock]
    last_blocks: list[MaskedBlock]
    copies: dict[torch.device, "TreeMask"]

    @staticmethod
    def of(mask: torch.Tensor, blocks: list[Block], last_blocks: list[Block]) -> "TreeMask":
        marked: TreeMask = mask.as_subclass(TreeMask)
        marked.tree_blocks, marked.last_blocks = (
            [(rows, seen, mask[:, :, rows].index_select(3, seen)) for rows, seen in own]
            for own in (blocks, last_blocks)
        )
        marked.copies = {}
        return marked

    def to(self, *args: Any, **options: Any) -> torch.Tensor:
        """Keeps the blocks when accelerate sends the mask to each layer's GPU, and copies it only once."""
        target = self.new_empty(0).to(*args, **options)
        if target.dtype != self.dtype:
            return super().to(*args, **options)
        device = target.device
        if device != self.device and device not in self.copies:
            blocks = (
                [sent(block[:2], device) for block in own] for own in (self.tree_blocks, self.last_blocks)
            )
            self.copies[device] = TreeMask.of(super().to(device), *blocks)
        return self.copies.get(device, self)


def sent(block: Block, device: torch.device) -> Block:
    rows, seen = block
    return rows if isinstance(rows, slice) else send(rows, device), send(seen, device)


def plan_blocks(
    keys: torch.Tensor, ends: torch.Tensor, size: int, groups: Iterable[slice | torch.Tensor]
) -> Iterator[Block]:
    for rows in groups:
        queries = keys[-size:][rows]
        yield rows, torch.nonzero((keys <= queries[-1]) & (ends > queries[0])).flatten()


@dataclass
class View:
    """The nodes that a pass may see, with their `Tree.ends` and depths. The last `size` are its own."""

    keys: torch.Tensor
    ends: torch.Tensor
    depths: torch.Tensor
    size: int
    blocks: list[Block]
    # Of the wanted nodes alone, where the last layer is trimmed.
    last_blocks: list[Block] = field(default_factory=list)
    masks_made: int = 0

    def dense_mask(self, rule: Rule, dtype: torch.dtype) -> TreeMask:
        queries, zero = self.keys[-self.size :, None], self.keys.new_zeros(1, 1)
        allowed = rule(zero, zero, self.depths[-self.size :, None], self.depths[None])
        visible = (self.keys <= queries) & (queries < self.ends) & allowed
        mask = torch.full((1, 1, *visible.shape), torch.finfo(dtype).min, dtype=dtype, device=zero.device)
        blocks = self.blocks
        if visible.is_cpu:
            # Leaves out the keys beyond a window. On a GPU, that would wait for the device.
            blocks = [(rows, seen[visible[rows].any(dim=0)[seen]]) for rows, seen in blocks]
        return TreeMask.of(mask.masked_fill_(visible, 0), blocks, self.last_blocks)

    def flex_mask(self, rule: Rule, _dtype: torch.dtype) -> Any:
        """The same mask for FlexAttention, which skips the tiles in which nothing is seen."""
        from torch.nn.attention.flex_attention import create_block_mask

        keys, ends, depths = self.keys, self.ends, self.depths
        queries, query_depths = keys[-self.size :].clone(), depths[-self.size :].clone()

        def visible(batch: Any, head: Any, query: Any, key: Any) -> Any:
            above = (keys[key] <= queries[query]) & (queries[query] < ends[key])
            return above & rule(batch, head, query_depths[query], depths[key])

        return create_block_mask(visible, None, None, self.size, len(keys), device=keys.device)


# Of the tree's pass that this thread is running, if any.
VIEW: ContextVar[View | None] = ContextVar("view", default=None)


def register(attention: str, tree_mask: Callable[[View, Rule, torch.dtype], Any]) -> None:
    usual_mask = AttentionMaskInterface()[attention]

    def mask(*args: Any, **options: Any) -> Any:
        if not (view := VIEW.get()):
            return usual_mask(*args, **options)
        view.masks_made += 1
        return tree_mask(view, options["mask_function"], options["dtype"])

    AttentionMaskInterface.register(attention, mask)


register("sdpa", View.dense_mask)
register("eager", View.dense_mask)
register("flex_attention", View.flex_mask)
