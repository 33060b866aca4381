"""The engine's operations. Each imports what it needs: torch takes seconds, and a rerun may not need it."""

import gc
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .devices import choose_device, device_names

if TYPE_CHECKING:
    from .generation import Generator
    from .scorer import Scorer
    from .tokenizing import Tokenizer


class Session:
    # Set by `load` and `load_generator`.
    generator: "Generator"
    tokenizer: "Tokenizer"
    scorer: "Scorer"

    def __init__(self, allow_remote_code: bool, report_progress: Callable[[], None]) -> None:
        self.allow_remote_code = allow_remote_code
        self.report_progress = report_progress

    def environment(self) -> dict[str, Any]:
        device = choose_device()
        return {
            "device": device,
            "deviceNames": device_names(device),
            "python": platform.python_version(),
            "torch": version("torch"),
            "transformers": version("transformers"),
        }

    def resolve(self, model: str, revision: str | None = None) -> str:
        from .hub import resolve_revision

        return resolve_revision(model, revision)

    def download(self, model: str, revision: str) -> None:
        from .hub import download

        download(model, revision)

    def describe(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .describe import describe

        return describe(self._source(model, revision))

    def load(self, model: str, dtype: str, parameters: int, revision: str | None = None) -> dict[str, Any]:
        from .describe import read_config
        from .loading import load_model
        from .scorer import Scorer
        from .tokenizing import Tokenizer

        self._unload()
        source = self._source(model, revision)
        # Another worker may have pinned a model whose code this one may not run.
        read_config(source)
        self.tokenizer = Tokenizer(source)
        self.scorer = Scorer(load_model(source, dtype, parameters, choose_device()))
        return {
            "startToken": self.tokenizer.start_token(),
            "separable": self.tokenizer.is_separable(),
            "passTokens": self.scorer.pass_tokens(),
        }

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer.encode(texts)

    def cut_points(self, texts: list[str], limit: int) -> list[int | None]:
        return self.tokenizer.cut_points(texts, limit)

    def chat_layout(self, turns: int) -> dict[str, Any]:
        return self.tokenizer.chat.layout(turns)

    def score(self, tree: list[str], plain: bool, pass_tokens: int) -> dict[str, Any]:
        from .tree import Tree

        began = time.perf_counter()
        logprobs = self.scorer.score(Tree.decode(tree), plain, pass_tokens, self.report_progress)
        return {"logprobs": logprobs, "seconds": time.perf_counter() - began}

    def load_generator(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .generation import Generator

        self._unload()
        self.generator = Generator(self._source(model, revision), choose_device())
        return self.generator.describe()

    def generate(self, texts: list[str], options: dict[str, Any]) -> list[str]:
        return self.generator.generate(texts, self.report_progress, **options)

    def _source(self, model: str, revision: str | None) -> dict[str, Any]:
        return {
            "pretrained_model_name_or_path": model,
            "revision": revision,
            "trust_remote_code": self.allow_remote_code,
        }

    def _unload(self) -> None:
        """Frees the last model first: two large ones may not fit together."""
        import torch

        for held in ("scorer", "generator"):
            vars(self).pop(held, None)
        gc.collect()
        torch.cuda.empty_cache()
