"""A loaded model that scores trees."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch

from .alibi import block_alibi_attention
from .branch_scoring import BranchScoring
from .branches import plan_stems
from .failures import UnusableModel
from .last_layer import trim_last_layer
from .logprobs import separable_head
from .pass_size import pass_tokens
from .precision import widen_output, widen_slow_products
from .products import use_products
from .states import needs_steps, shorten_scan_chunks
from .tree import Tree
from .tree_attention import block_eager_attention
from .tree_scoring import score_tree
from .wanted import narrow_output

# The ways to score a tree, fastest first. protocol.ts explains them.
PATHS = ("tree", "states", "batches", "alone")
# A stem takes a pass of its own, and so must save this share of a pass's tokens.
STEM_SHARE = 1 / 12
# GPT-2's and BLOOM's tanh GELU, written as eight operations where torch has one.
UNFUSED_GELUS = {"NewGELUActivation", "BloomGelu"}


def speed_up(model: Any) -> None:
    use_products(model)
    widen_slow_products(model)
    for name, module in list(model.named_modules()):
        if type(module).__name__ in UNFUSED_GELUS:
            model.set_submodule(name, torch.nn.GELU(approximate="tanh"))


def check_known(model: Any, tokens: torch.Tensor) -> None:
    """Many tokenizers have a few tokens more than their model, which matters only once one is used."""
    known = getattr(model.get_input_embeddings(), "num_embeddings", None)
    if known and (largest := int(tokens.max())) >= known:
        raise UnusableModel(
            f"its tokenizer gives the token id {largest}, and its weights know only {known} tokens. "
            "Save the tokenizer that it was trained with beside them."
        )


class Scorer:
    def __init__(self, model: Any, as_stored: bool = False) -> None:
        self.model = model
        # Loading rounded no weight. If it did, the probe can't see that error, and mustn't hide the rest.
        self.as_stored = as_stored
        speed_up(model)
        widen_output(model)
        shorten_scan_chunks(model)
        block_eager_attention(model)
        block_alibi_attention(model)
        narrow_output(model)
        self.head = separable_head(model)
        # The paths that trim the last layer. The probe takes out any on which that is not exact.
        self.trimming = set(PATHS[:-1] if trim_last_layer(model) else ())

    def pass_tokens(self) -> int:
        return pass_tokens(self.model, holds_logits=not self.head)

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def score(
        self, tree: Tree, path: str, pass_tokens: int, report_progress: Callable[[], None]
    ) -> tuple[torch.Tensor, int]:
        """The edges' `columns`, and the tokens that were run."""
        check_known(self.model, torch.cat([tree.tokens, tree.edge_tokens]))
        trims = path in self.trimming
        if path == "tree":
            parts = []
            for part in score_tree(self.model, tree, pass_tokens, self.head, trims):
                parts += [] if part is None else [part]
                report_progress()
            return torch.cat(parts).cpu(), len(tree)
        shares = path == "states"
        root = plan_stems(tree, pass_tokens * STEM_SHARE if shares else math.inf)
        most_rows, in_steps = 1 if path == "alone" else pass_tokens, shares and self._needs_steps
        scoring = BranchScoring(
            self.model, self.head, trims, tree, pass_tokens, most_rows, in_steps, report_progress
        )
        return scoring.score(root)

    @cached_property
    def _needs_steps(self) -> bool:
        return needs_steps(self.model)
