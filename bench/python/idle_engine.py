"""The real engine, tokenizer and pipe with a model that takes no time, to measure everything else."""

import base64
import runpy

from spellsweep_engine.scorer import Scorer
from spellsweep_engine.tree import Tree


def score(_: Scorer, tree: Tree, *_rest: object) -> str:
    return base64.b64encode((-1 - tree.edge_tokens.remainder(5)).float().numpy().tobytes()).decode()


Scorer.score = score  # type: ignore[method-assign,assignment]
runpy.run_module("spellsweep_engine", run_name="__main__")
