"""Writes text greedily with an encoder-decoder, a chat model or a plain causal model."""

from collections.abc import Callable
from typing import Any

import torch
from transformers import GenerationConfig, StoppingCriteriaList

from .checkpoint import load_weights
from .describe import loader_of, read_config
from .devices import avoid_cudnn_attention
from .failures import UnusableModel
from .files import ModelFiles
from .tokenizer_loading import load_tokenizer

NLLB_ENGLISH = "eng_Latn"
# All that is kept of a repository's generation settings. The rest, such as repetition_penalty, isn't greedy.
FRAMING_TOKENS = (
    "bos_token_id",
    "eos_token_id",
    "pad_token_id",
    "decoder_start_token_id",
    "forced_bos_token_id",
)


class Generator:
    def __init__(self, files: ModelFiles, device: str) -> None:
        config = read_config(files)
        self.is_causal = not config.is_encoder_decoder
        if any(name.endswith("ForMaskedLM") for name in config.architectures or []):
            raise UnusableModel(f"it is a {config.model_type} model, which doesn't write text.")
        files.gather()
        self.tokenizer = load_tokenizer(files, padding_side="left" if self.is_causal else "right")
        self.model, _ = load_weights(
            loader_of(config), files, dtype=torch.float32 if device == "cpu" else "auto", device_map=device
        )
        own = self.model.generation_config
        self.model.generation_config = GenerationConfig(
            **{name: getattr(own, name) for name in FRAMING_TOKENS}
        )
        avoid_cudnn_attention()
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        self.is_chat = self.is_causal and bool(self.tokenizer.chat_template)

    def describe(self) -> dict[str, Any]:
        return {"takesLanguageCodes": self._knows(NLLB_ENGLISH)}

    def generate(
        self,
        texts: list[str],
        report_progress: Callable[[], None],
        limits: list[int],
        briefing: list[dict[str, str]] | None = None,
        source_language: str | None = None,
        target_language: str | None = None,
    ) -> list[str]:
        """Each text has its own limit of new tokens, so that its output doesn't depend on its batch."""
        settings = {}
        if source_language and target_language:
            self.tokenizer.src_lang = self._checked(source_language)
            settings["forced_bos_token_id"] = self.tokenizer.convert_tokens_to_ids(
                self._checked(target_language)
            )
        inputs = self._encode(texts, briefing or []).to(self.model.device)
        start = inputs["input_ids"].shape[1] if self.is_causal else 1
        ends = start + torch.tensor(limits, device=self.model.device)

        def at_limit(tokens: torch.Tensor, _scores: Any, **_: Any) -> torch.Tensor:
            report_progress()
            return ends <= tokens.shape[1]

        written = self.model.generate(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            do_sample=False,
            num_beams=1,
            max_new_tokens=max(limits),
            pad_token_id=self.tokenizer.pad_token_id,
            stopping_criteria=StoppingCriteriaList([at_limit]),
            **settings,
        )
        return [
            self.tokenizer.decode(row[start : start + limit], skip_special_tokens=True)
            for row, limit in zip(written, limits, strict=True)
        ]

    def _encode(self, texts: list[str], briefing: list[dict[str, str]]) -> Any:
        if not self.is_chat:
            return self.tokenizer(texts, padding=True, return_tensors="pt")
        chats = [[*briefing, {"role": "user", "content": text}] for text in texts]
        return self.tokenizer.apply_chat_template(
            chats,
            add_generation_prompt=True,
            enable_thinking=False,
            padding=True,
            return_tensors="pt",
            return_dict=True,
        )

    def _knows(self, token: str) -> bool:
        return self.tokenizer.convert_tokens_to_ids(token) not in (None, self.tokenizer.unk_token_id)

    def _checked(self, language: str) -> str:
        if not self._knows(language):
            raise UnusableModel(
                f"it has no language {language}. Give --pivots its own codes, such as kor_Hang."
            )
        return language
