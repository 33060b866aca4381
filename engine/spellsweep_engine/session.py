"""The engine's operations. Each imports what it needs: torch takes seconds, and a rerun may not need it."""

import base64
import gc
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .devices import choose_device, describe_device
from .files import ModelFiles, ModelFolder

if TYPE_CHECKING:
    from .generation import Generator
    from .scorer import Scorer
    from .tokenizing import Tokenizer

SAMPLE_TEXT = "The ferry stayed in the harbour, and its passengers had to wait."


class Session:
    # Set by `load`, `load_tokenizer` and `load_generator`.
    generator: "Generator"
    tokenizer: "Tokenizer"
    scorer: "Scorer"

    def __init__(self, allow_remote_code: bool, report_progress: Callable[[], None]) -> None:
        self.allow_remote_code = allow_remote_code
        self.report_progress = report_progress

    def environment(self) -> dict[str, Any]:
        return {
            **describe_device(),
            "python": platform.python_version(),
            "torch": version("torch"),
            "transformers": version("transformers"),
        }

    def resolve(self, model: str, revision: str | None = None) -> str:
        from .hub import HubModel, resolve_revision

        commit = resolve_revision(model, revision)
        HubModel(model, commit, self.allow_remote_code).refuse_adapter()
        return commit

    def locate(self, folder: str) -> str:
        return ModelFolder(folder, self.allow_remote_code).name

    def download(self, model: str, revision: str) -> None:
        from .hub import HubModel

        HubModel(model, revision, self.allow_remote_code).download()

    def describe(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .describe import describe

        return describe(self._files(model, revision))

    def stored_dtype(self, model: str, revision: str | None = None) -> str:
        from .loading import stored_dtype

        return stored_dtype(self._files(model, revision))

    def load(self, model: str, dtype: str, parameters: int, revision: str | None = None) -> dict[str, Any]:
        from .describe import attention_windows, read_config
        from .loading import load_model
        from .scorer import Scorer

        files = self._files(model, revision)
        # Another worker may have pinned a model whose code this one may not run.
        read_config(files)
        files.gather()
        self._unload()
        tokenizer_facts = self.load_tokenizer(model, revision)
        weights, warnings = load_model(files, dtype, parameters, choose_device())
        self.scorer = Scorer(weights)
        self.scorer.check_causal(self.tokenizer.encode([SAMPLE_TEXT])[0])
        return {**tokenizer_facts, "passTokens": self.scorer.pass_tokens(),
            "windows": attention_windows(weights.config.get_text_config()), "warnings": warnings}

    def load_tokenizer(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .tokenizing import Tokenizer

        self.tokenizer = Tokenizer(self._files(model, revision))
        return {"startToken": self.tokenizer.start_token(), "separable": self.tokenizer.is_separable()}

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer.encode(texts)

    def cut_points(self, texts: list[str], limit: int) -> list[int | None]:
        return self.tokenizer.cut_points(texts, limit)

    def describe_chats(
        self, chats: list[dict[str, Any]], model: str, revision: str | None = None
    ) -> dict[str, Any]:
        from .tokenizing import Tokenizer

        files = self._files(model, revision)
        # transformers would take a failed download for a model without a template.
        for name in files.tokenizer_names():
            files.require(name)
        return Tokenizer(files).chat.render(chats)

    def render_chats(self, chats: list[dict[str, Any]]) -> dict[str, Any]:
        return self.tokenizer.chat.render(chats)

    def alias_special_tokens(self, parts: list[str]) -> dict[str, Any]:
        return self.tokenizer.chat.alias(parts)

    def score(self, tree: list[str], path: str, pass_tokens: int) -> dict[str, Any]:
        from .tree import Tree

        began = time.perf_counter()
        logprobs, tokens = self.scorer.score(Tree.decode(tree), path, pass_tokens, self.report_progress)
        # As base64 float32, which carries NaN where JSON can't.
        encoded = base64.b64encode(logprobs.numpy().tobytes()).decode()
        return {"logprobs": encoded, "tokens": tokens, "seconds": time.perf_counter() - began}

    def load_generator(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .generation import Generator

        self._unload()
        self.generator = Generator(self._files(model, revision), choose_device())
        return self.generator.describe()

    def generate(self, texts: list[str], options: dict[str, Any]) -> list[str]:
        return self.generator.generate(texts, self.report_progress, **options)

    def _files(self, model: str, revision: str | None) -> ModelFiles:
        if revision is None:
            return ModelFolder(model, self.allow_remote_code)
        from .hub import HubModel

        return HubModel(model, revision, self.allow_remote_code)

    def _unload(self) -> None:
        """Frees the last model first: two large ones may not fit together."""
        import torch

        for held in ("scorer", "generator"):
            vars(self).pop(held, None)
        gc.collect()
        torch.cuda.empty_cache()
