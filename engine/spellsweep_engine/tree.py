"""A prefix tree of tokens, as lib/backends/tokens/token-tree.ts lays it out."""

import base64
from dataclasses import dataclass
from typing import Any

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

    @staticmethod
    def of(texts: list[list[int]]) -> tuple["Tree", list[list[int]]]:
        """The tree of texts that share a start token, and the edges along each. The first comes last."""
        root: dict[int, Any] = {}
        for text in texts:
            children = root
            for token in text[1:]:
                children = children.setdefault(token, {})
        tokens, depths, ends, above = list[int](), list[int](), list[int](), list[int]()
        edges, edge_of, left = list[tuple[int, int]](), dict[int, int](), [(texts[0][0], 0, root)]
        while left:
            token, depth, children = left.pop()
            for closed in above[depth:]:
                ends[closed] = len(tokens)
            above[depth:] = [len(tokens)]
            for following, below in children.items():
                edge_of[id(below)] = len(edges)
                edges.append((len(tokens), following))
            tokens.append(token)
            depths.append(depth)
            ends.append(0)
            left += [(child, depth + 1, below) for child, below in children.items() if below]

        def along(text: list[int]) -> list[int]:
            children = root
            return [edge_of[id(children := children[token])] for token in text[1:]]

        columns = (tokens, depths, [end or len(tokens) for end in ends], *zip(*edges, strict=True))
        return Tree(*map(torch.tensor, columns)), [along(text) for text in texts]

    def __len__(self) -> int:
        return len(self.tokens)

    def edges(self, start: int, stop: int) -> slice:
        """The edges that leave the nodes from `start` up to `stop`."""
        first, last = torch.searchsorted(self.edge_nodes, torch.tensor([start, stop])).tolist()
        return slice(first, last)
