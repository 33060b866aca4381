"""Cuts a tree into stems that run once, and branches that run in batches from a copy of a stem's state."""

from dataclasses import dataclass, field

from .tree import Tree


@dataclass(frozen=True)
class Branch:
    # The nodes from the tree's root to the branch's end.
    path: list[int]
    # How many of them the stem above covers, and how many are scored elsewhere.
    start: int
    scored: int


@dataclass(frozen=True)
class Stem:
    branch: Branch
    # One past its last descendant.
    end: int
    branches: list[Branch] = field(default_factory=list)
    stems: list["Stem"] = field(default_factory=list)


def plan_stems(tree: Tree, least_saving: float) -> Stem:
    """An empty stem above the root. A fork ends a stem where that saves running `least_saving` tokens."""
    ends = tree.ends.tolist()
    leaves_before = [0]
    for node, end in enumerate(ends):
        leaves_before.append(leaves_before[-1] + (end == node + 1))
    above = [Stem(Branch([], 0, 0), len(tree))]
    path, scored = list[int](), 0
    for node, depth in enumerate(tree.depths.tolist()):
        while node >= above[-1].end:
            above.pop()
        path[depth:], scored = [node], min(scored, depth)
        start, end = len(above[-1].branch.path), ends[node]
        saving = (leaves_before[end] - leaves_before[node] - 1) * (len(path) - start)
        if end == node + 1:
            above[-1].branches.append(Branch(path.copy(), start, scored))
        elif ends[node + 1] < end and saving >= least_saving:
            above[-1].stems.append(Stem(Branch(path.copy(), start, scored), end))
            above.append(above[-1].stems[-1])
        else:
            continue
        scored = len(path)
    return above[0]
