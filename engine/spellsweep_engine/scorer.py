"""A loaded model that scores trees."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch

from .branch_scoring import BranchScoring
from .branches import plan_stems
from .failures import UnusableModel
from .logprobs import separable_head
from .products import use_onednn
from .states import needs_steps, shorten_scan_chunks
from .tree import Tree
from .tree_scoring import score_tree

# On a CPU, larger passes no longer fit the cache, and gain nothing. On a GPU, smaller ones wait for
# Python to launch kernels.
CPU_PASS_TOKENS = 768
GPU_PASS_TOKENS = 8192
CPU_LOGIT_BYTES = 1 << 28
# A stem takes a pass of its own, and so must save this share of a pass's tokens.
STEM_SHARE = 1 / 12
# The largest mean change in a log-probability that counts as rounding between two rows of one batch.
ROUNDING = {torch.float32: 5e-5, torch.float16: 0.01, torch.bfloat16: 0.05}


def check_known(model: Any, tokens: torch.Tensor) -> None:
    """Many tokenizers have a few tokens more than their model, which matters only once one is used."""
    known = getattr(model.get_input_embeddings(), "num_embeddings", None)
    if known and (largest := int(tokens.max())) >= known:
        raise UnusableModel(
            f"its tokenizer gives the token id {largest}, and its weights know only {known} tokens. "
            "Save the tokenizer that it was trained with beside them."
        )


class Scorer:
    def __init__(self, model: Any) -> None:
        self.model = model
        use_onednn(model)
        shorten_scan_chunks(model)
        self.head = separable_head(model)

    def check_causal(self, text: list[int]) -> None:
        """Refuses a model whose predictions in the first half of a text depend on the second half."""
        half = len(text) // 2
        texts = torch.tensor([text, text[:half] + text[: len(text) - half]])
        check_known(self.model, texts)
        with torch.inference_mode():
            # One batch, since a quantised or mixture-of-experts layer rounds by what else it is given.
            logits = self.model(input_ids=texts.to(self.model.device), use_cache=False).logits
            one, other = logits[:, :half].float().log_softmax(dim=-1)
            change = float((one - other).nan_to_num(0).abs().mean())
        if change > ROUNDING.get(self.model.dtype, max(ROUNDING.values())):
            raise UnusableModel(
                "it doesn't predict text left to right: each token sees those after it, so its scores would "
                "not be probabilities. Choose a causal language model, such as GPT-2, OPT, BLOOM or Llama."
            )

    def pass_tokens(self) -> int:
        """How many tokens one forward pass should take."""
        config = self.model.config.get_text_config()
        if self.model.device.type != "cuda":
            fitting = CPU_PASS_TOKENS if self.head else CPU_LOGIT_BYTES // (4 * int(config.vocab_size))
            return max(16, min(CPU_PASS_TOKENS, fitting))
        devices = {parameter.device for parameter in self.model.parameters() if parameter.is_cuda}
        free = min(torch.cuda.mem_get_info(device)[0] for device in devices)
        # A token's logits, its keys and values in every layer, and one layer's activations.
        numbers = 2 * config.vocab_size + config.hidden_size * (2 * config.num_hidden_layers + 32)
        return max(16, min(GPU_PASS_TOKENS, int(free / 2 / (numbers * self.model.dtype.itemsize))))

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def score(
        self, tree: Tree, path: str, pass_tokens: int, report_progress: Callable[[], None]
    ) -> tuple[torch.Tensor, int]:
        """The edges' log-probabilities, and the tokens that were run. protocol.ts explains the paths."""
        check_known(self.model, torch.cat([tree.tokens, tree.edge_tokens]))
        if path == "tree":
            parts = []
            for part in score_tree(self.model, tree, pass_tokens, self.head):
                parts.append(part)
                report_progress()
            return torch.cat(parts).cpu(), len(tree)
        shares = path == "states"
        root = plan_stems(tree, pass_tokens * STEM_SHARE if shares else math.inf)
        most_rows, in_steps = 1 if path == "alone" else pass_tokens, shares and self._needs_steps
        scoring = BranchScoring(
            self.model, self.head, tree, pass_tokens, most_rows, in_steps, report_progress
        )
        return scoring.score(root)

    @cached_property
    def _needs_steps(self) -> bool:
        return needs_steps(self.model)
