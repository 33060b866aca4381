"""A prefix tree of tokens, as lib/backends/tokens/token-tree.ts lays it out."""

import base64
from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Tree:
    """Nodes in depth-first order. Node n's descendants are those after it and before `ends[n]`.

    Edge e asks for the log-probability of `edge_tokens[e]` after node `edge_nodes[e]`, in node order.
    """

    tokens: torch.Tensor
    depths: torch.Tensor
    ends: torch.Tensor
    edge_nodes: torch.Tensor
    edge_tokens: torch.Tensor

    @staticmethod
    def decode(columns: list[str]) -> "Tree":
        return Tree(
            *(torch.frombuffer(bytearray(base64.b64decode(c)), dtype=torch.int32).long() for c in columns)
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def edges(self, start: int, stop: int) -> slice:
        """The edges that leave the nodes from `start` up to `stop`."""
        first, last = torch.searchsorted(self.edge_nodes, torch.tensor([start, stop])).tolist()
        return slice(first, last)
