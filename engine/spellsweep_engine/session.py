"""The engine's operations. Each imports what it needs: torch takes seconds, and a rerun may not need it."""

import base64
import gc
import platform
import time
from collections.abc import Callable
from copy import copy
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .devices import choose_device, describe_device, weights_room
from .files import ModelFiles, ModelFolder
from .hub_kernels import expansion_warnings, fetch_kernels, forbid_kernels
from .sources import open_base, open_model

if TYPE_CHECKING:
    from .answer_scorer import AnswerScorer
    from .generation import Generator
    from .scorer import Scorer
    from .tokenizing import Tokenizer


def timed_reply(columns: Any, began: float) -> dict[str, Any]:
    # As base64 float32, which carries NaN where JSON can't.
    logprobs, *top = columns.T
    values = {"logprobs": logprobs, **({"top": top[0].byte()} if top else {})}
    encoded = {name: base64.b64encode(own.numpy().tobytes()).decode() for name, own in values.items()}
    return {**encoded, "seconds": time.perf_counter() - began}


class Session:
    # Set by `load`, `load_tokenizer` and `load_generator`.
    generator: "Generator"
    tokenizer: "Tokenizer"
    scorer: "Scorer"
    answer_scorer: "AnswerScorer"

    def __init__(self, allow_remote_code: bool, report_progress: Callable[[], None]) -> None:
        self.allow_remote_code = allow_remote_code
        self.report_progress = report_progress
        if not allow_remote_code:
            forbid_kernels()

    def environment(self) -> dict[str, Any]:
        return {
            **describe_device(),
            "python": platform.python_version(),
            "torch": version("torch"),
            "transformers": version("transformers"),
        }

    def weights_room(self) -> float:
        return weights_room(choose_device())

    def resolve(self, model: str, revision: str | None = None) -> str:
        from .hub import resolve_revision

        return resolve_revision(model, revision)

    def locate(self, folder: str) -> str:
        return ModelFolder(folder, self.allow_remote_code).name

    def find_base(self, model: str, revision: str | None = None, pinned: str | None = None) -> Any:
        files = self._files(model, revision)
        if not files.holds_adapter():
            return None
        base = open_base(files, pinned)
        return {"model": base.name, "revision": base.revision}

    def download(self, model: str, revision: str | None = None) -> None:
        files = self._files(model, revision)
        files.download()
        fetch_kernels(files)

    def find_difference(self, read: list[str], others: list[str]) -> str | None:
        from .stored_weights import find_difference

        return find_difference(read, others)

    def describe(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .describe import describe

        return describe(self._files(model, revision))

    def stored_dtype(self, model: str, revision: str | None = None) -> str:
        from .checkpoint import stored_dtype

        return stored_dtype(self._files(model, revision))

    def time_products(self) -> dict[str, float]:
        from .products import time_products

        return time_products()

    def load(
        self, model: str, dtype: str, parameters: int, rates: dict[str, float], revision: str | None = None
    ) -> dict[str, Any]:
        from .answer_scorer import AnswerScorer
        from .checkpoint import stored_dtype
        from .describe import attention_windows, read_config
        from .loading import load_model
        from .products import choose_products
        from .scorer import Scorer

        files = self._files(model, revision)
        # Another worker may have pinned a model whose code this one may not run.
        read_config(files)
        files.gather()
        self._unload()
        tokenizer_facts = self.load_tokenizer(model, revision)
        weights, warnings = load_model(files, dtype, parameters, choose_device())
        warnings += expansion_warnings(files, weights)
        choose_products(rates)
        if weights.config.is_encoder_decoder:
            self.answer_scorer = AnswerScorer(weights, self.tokenizer.tokenizer)
            return {
                **tokenizer_facts,
                "passTokens": self.answer_scorer.pass_tokens(),
                "windows": [],
                "warnings": warnings,
            }
        self.scorer = Scorer(weights, as_stored=dtype != "float32" and dtype == stored_dtype(files))
        return {
            **tokenizer_facts,
            "passTokens": self.scorer.pass_tokens(),
            "windows": attention_windows(weights.config.get_text_config()),
            "warnings": warnings,
        }

    def load_tokenizer(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .tokenizing import Tokenizer

        self.tokenizer = Tokenizer(self._files(model, revision))
        return self.tokenizer_facts()

    def tokenizer_facts(self) -> dict[str, Any]:
        return self.tokenizer.facts()

    def tokenizer_changes(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .tokenizing import Tokenizer

        return Tokenizer(self._files(model, revision)).changes()

    def formerly(self, op: str, args: dict[str, Any]) -> Any:
        session = copy(self)
        session.tokenizer = self.tokenizer.former
        return getattr(session, op)(**args)

    def unwritable(self, texts: list[str], as_targets: bool) -> list[str]:
        return self.tokenizer.unwritable(texts, as_targets)

    def tokenize(self, texts: list[str], special: bool = False) -> list[list[int]]:
        return self.tokenizer.encode_special(texts) if special else self.tokenizer.encode(texts)

    def tokenize_sides(self, contexts: list[str], answers: list[str]) -> dict[str, Any]:
        return self.tokenizer.encode_sides(contexts, answers)

    def decode(self, texts: list[list[int]]) -> list[str]:
        return self.tokenizer.decode(texts)

    def cut_points(self, texts: list[str], limit: int) -> list[int | None]:
        return self.tokenizer.cut_points(texts, limit)

    def describe_chats(
        self, chats: list[dict[str, Any]], model: str, revision: str | None = None
    ) -> dict[str, Any]:
        from .tokenizing import Tokenizer

        return Tokenizer(self._files(model, revision)).chat.render(chats)

    def render_chats(self, chats: list[dict[str, Any]]) -> dict[str, Any]:
        return self.tokenizer.chat.render(chats)

    def alias_special_tokens(self, parts: list[str]) -> dict[str, Any]:
        return self.tokenizer.chat.alias(parts)

    def probe(self, **options: Any) -> dict[str, Any]:
        from .probe import probe

        return probe(self.scorer, report_progress=self.report_progress, **options)

    def probe_answers(self, **options: Any) -> dict[str, Any]:
        from .probe import probe_answers

        return probe_answers(self.answer_scorer, report_progress=self.report_progress, **options)

    def score(self, tree: list[str], path: str, pass_tokens: int, wants_top: bool = False) -> dict[str, Any]:
        from .tree import Tree

        began = time.perf_counter()
        decoded = Tree.decode(tree, wants_top)
        columns, tokens = self.scorer.score(decoded, path, pass_tokens, self.report_progress)
        return {**timed_reply(columns, began), "tokens": tokens}

    def score_answers(
        self,
        contexts: list[list[int]],
        answers: list[list[list[int]]],
        pass_tokens: int,
        wants_top: bool = False,
    ) -> dict[str, Any]:
        began = time.perf_counter()
        columns = self.answer_scorer.score(contexts, answers, pass_tokens, self.report_progress, wants_top)
        return timed_reply(columns, began)

    def load_generator(self, model: str, revision: str | None = None) -> dict[str, Any]:
        from .generation import Generator

        self._unload()
        self.generator = Generator(self._files(model, revision), choose_device())
        return self.generator.describe()

    def generate(self, texts: list[str], options: dict[str, Any]) -> list[str]:
        return self.generator.generate(texts, self.report_progress, **options)

    def _files(self, model: str, revision: str | None) -> ModelFiles:
        return open_model(model, revision, self.allow_remote_code)

    def _unload(self) -> None:
        """Frees the last model first: two large ones may not fit together."""
        import torch

        for held in ("scorer", "answer_scorer", "generator"):
            vars(self).pop(held, None)
        gc.collect()
        torch.cuda.empty_cache()
