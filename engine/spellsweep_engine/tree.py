"""A prefix tree of tokens, as lib/backends/tokens/token-tree.ts lays it out."""

import base64
from dataclasses import dataclass, replace
from typing import Any

import torch


@dataclass(frozen=True)
class Tree:
    """Nodes in depth-first order. Node n's descendants are those after it and before `ends[n]`.

    Edge e asks for the log-probability of `edge_tokens[e]` after node `edge_nodes[e]`, in node order.
    There may be several roots, and a node may have no edge.
    """

    tokens: torch.Tensor
    depths: torch.Tensor
    ends: torch.Tensor
    edge_nodes: torch.Tensor
    edge_tokens: torch.Tensor
    # Each edge also asks whether its token is the model's top one.
    wants_top: bool = False

    @staticmethod
    def decode(columns: list[str], wants_top: bool) -> "Tree":
        tokens, depths, ends, edge_nodes, edge_tokens = (
            torch.frombuffer(bytearray(base64.b64decode(c)), dtype=torch.int32).long() for c in columns
        )
        return Tree(tokens, depths, ends, edge_nodes, edge_tokens, wants_top)

    @staticmethod
    def of(texts: list[list[int]]) -> tuple["Tree", list[list[int]]]:
        """The tree of texts, and the edges along each. The first comes last."""
        root: dict[int, Any] = {}
        for text in texts:
            children = root
            for token in text:
                children = children.setdefault(token, {})
        tokens, depths, ends, above = list[int](), list[int](), list[int](), list[int]()
        edges, edge_of = list[tuple[int, int]](), dict[int, int]()
        left = [(token, 0, below) for token, below in root.items() if below]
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
            children = root[text[0]]
            return [edge_of[id(children := children[token])] for token in text[1:]]

        columns = (tokens, depths, [end or len(tokens) for end in ends], *zip(*edges, strict=True))
        return Tree(*map(torch.tensor, columns)), [along(text) for text in texts]

    def asking(self, edges: list[int]) -> tuple["Tree", torch.Tensor]:
        """The same nodes with only these edges, and where each of them is among those."""
        kept, places = torch.tensor(edges).unique(return_inverse=True)
        return replace(self, edge_nodes=self.edge_nodes[kept], edge_tokens=self.edge_tokens[kept]), places

    def __len__(self) -> int:
        return len(self.tokens)

    def edges(self, start: int, stop: int) -> slice:
        """The edges that leave the nodes from `start` up to `stop`."""
        first, last = torch.searchsorted(self.edge_nodes, torch.tensor([start, stop])).tolist()
        return slice(first, last)
