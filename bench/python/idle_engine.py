"""The real engine, tokenizer and pipe with a model that takes no time, to measure everything else."""

import runpy

import torch
from spellsweep_engine.scorer import Scorer
from spellsweep_engine.tree import Tree


def score(_: Scorer, tree: Tree, *_rest: object) -> tuple[torch.Tensor, int]:
    return (-1 - tree.edge_tokens.remainder(5)).float()[:, None].expand(-1, 1 + tree.wants_top), len(tree)


Scorer.score = score  # type: ignore[method-assign]
runpy.run_module("spellsweep_engine", run_name="__main__")
