"""Lays a conversation out with the model's own template, while users' text stays text."""

import re
import secrets
from datetime import date
from typing import Any

from tokenizers import AddedToken

from .failures import UnusableModel

# Some templates state today's date, which would give a stored cell another value tomorrow.
TEMPLATE_DATE = date(2025, 1, 1)


class Chat:
    """The tokenizer reads special tokens as text, so each one in the template gets a secret alias."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.secret = secrets.token_hex(8)
        self.real_ids: dict[int, int] = {}

    def layout(self, turns: int) -> dict[str, Any]:
        """The text around each of `turns` turns, from the user's first to the header of the last answer."""
        if not self.tokenizer.chat_template:
            raise UnusableModel(
                "it has no chat template. Remove `chat`, or choose an instruction-tuned model."
            )
        messages = [
            {"role": ("user", "assistant")[turn % 2], "content": self.secret} for turn in range(turns)
        ]
        text = self.tokenizer.apply_chat_template(
            messages,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
            strftime_now=TEMPLATE_DATE.strftime,
        )
        parts = text.split(self.secret)
        if len(parts) != turns + 1:
            raise UnusableModel("its chat template doesn't give each turn's text once. Remove `chat`.")
        added = self.tokenizer.added_tokens_decoder
        used = {token.content: id for id, token in added.items() if token.special and token.content in text}
        if used:
            aliases = {content: self._alias(id, added[id]) for content, id in used.items()}
            pattern = re.compile("|".join(map(re.escape, sorted(used, key=len, reverse=True))))
            parts = [pattern.sub(lambda found: aliases[found[0]], part) for part in parts]
        return {
            "parts": parts,
            "startToken": next((id for c, id in used.items() if text.startswith(c)), None),
        }

    def _alias(self, real_id: int, token: Any) -> str:
        alias = f"<{self.secret}|{real_id}>"
        rules = {"lstrip": token.lstrip, "rstrip": token.rstrip, "normalized": token.normalized}
        self.tokenizer.add_tokens([AddedToken(alias, special=False, **rules)])
        self.real_ids[self.tokenizer.convert_tokens_to_ids(alias)] = real_id
        return alias
