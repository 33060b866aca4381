"""Token ids for texts. Special tokens in a text stay text."""

import re
from bisect import bisect_right
from typing import Any

from transformers.tokenization_python import Trie

from .chat import Chat
from .failures import UnusableModel
from .files import ModelFiles
from .tokenizer_loading import load_tokenizer

# lib/backends/tokens/pieces.ts cuts texts between one of these and a space that a letter follows.
BEFORE_CUT = "[A-Za-z0-9.,:;?!]"
SPANS_CUT = re.compile(f"{BEFORE_CUT}[ Ġ▁]([A-Za-z]|$)")
TOUCHES_CUT = re.compile(f"^ ?[A-Za-z]|{BEFORE_CUT}$")
# How far from a cut, in characters, more text may change the tokens.
CUT_REACH = 24


class OrdinaryTokens(Trie):  # type: ignore[misc]
    """Finds a tokenizer's added tokens in a text, but not its special ones."""

    def __init__(self, tokenizer: Any) -> None:
        super().__init__()
        added = tokenizer.added_tokens_decoder.values()
        self.special = {token.content for token in added if token.special} | set(tokenizer.all_special_tokens)
        self.update([token.content for token in added])

    def add(self, word: str) -> None:
        if word not in self.special:
            super().add(word)


class Tokenizer:
    def __init__(self, files: ModelFiles) -> None:
        self.tokenizer = load_tokenizer(files, split_special_tokens=True)
        if not self.tokenizer.is_fast:
            # In a tokenizer written in Python, that option hides the ordinary added tokens too.
            self.tokenizer.split_special_tokens = False
            self.tokenizer.tokens_trie = OrdinaryTokens(self.tokenizer)
        self.chat = Chat(self.tokenizer)

    def start_token(self) -> int:
        for token in (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id):
            if token is not None:
                return int(token)
        raise UnusableModel("its tokenizer has neither a start nor an end token to put before a text.")

    def is_separable(self) -> bool:
        """Whether no token can reach across a cut, so that a text's pieces can be tokenized apart."""
        if not self.tokenizer.is_fast:
            # Its code may follow any rule.
            return False
        added = (token.content for token in self.tokenizer.added_tokens_decoder.values() if not token.special)
        return not any(map(TOUCHES_CUT.search, added)) and not any(
            map(SPANS_CUT.search, self.tokenizer.get_vocab())
        )

    def encode(self, texts: list[str]) -> list[list[int]]:
        ids: list[list[int]] = self._call(texts)["input_ids"]
        real = self.chat.real_ids
        return [[real.get(token, token) for token in text] for text in ids] if real else ids

    def encode_sides(self, contexts: list[str], answers: list[str]) -> dict[str, Any]:
        """For an encoder-decoder, whose two sides may each have a vocabulary of their own."""
        return {
            "contexts": self.tokenizer(contexts).input_ids,
            "answers": self.tokenizer(text_target=answers, add_special_tokens=False).input_ids
            if answers
            else [],
            "unknownToken": self.tokenizer.unk_token_id,
        }

    def decode(self, texts: list[list[int]]) -> list[str]:
        return [self.tokenizer.decode(ids, clean_up_tokenization_spaces=False) for ids in texts]

    def cut_points(self, texts: list[str], limit: int) -> list[int | None]:
        """For each text, the code point where token `limit` + 1 begins, if it has that many."""
        if not self.tokenizer.is_fast:
            return [self._search_cut(text, limit) for text in texts]
        offsets = self._call(texts, return_offsets_mapping=True)["offset_mapping"]
        return [spans[limit][0] if len(spans) > limit else None for spans in offsets]

    def _search_cut(self, text: str, limit: int) -> int | None:
        """Without offsets, finds the longest start of the text that gives only tokens that are kept."""

        def tokens_before(end: int) -> list[int]:
            return self.encode([text[:end]])[0]

        whole = tokens_before(len(text))
        if len(whole) <= limit:
            return None
        near = bisect_right(range(len(text)), limit, key=lambda end: len(tokens_before(end))) - 1
        # Half a word may take more tokens than all of it, so the count alone doesn't find the cut.
        for end in range(near + CUT_REACH, max(0, near - CUT_REACH), -1):
            tokens = tokens_before(end)
            if len(tokens) <= limit and tokens == whole[: len(tokens)]:
                return end
        return near

    def _call(self, texts: list[str], **options: bool) -> Any:
        return self.tokenizer(texts, add_special_tokens=False, return_attention_mask=False, **options)
