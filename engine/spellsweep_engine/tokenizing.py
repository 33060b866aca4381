"""Token ids for texts. Special tokens in a text stay text."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any
from unicodedata import category

from transformers.tokenization_python import Trie

from .chat import Chat
from .failures import UnusableModel
from .files import ModelFiles
from .start_token import NO_START, find_start_token
from .tokenizer_file import same_steps
from .tokenizer_loading import load_former_tokenizer, load_tokenizer, samples_pieces

# lib/backends/tokens/pieces.ts cuts texts between one of these and a space that a letter follows.
BEFORE_CUT = "[A-Za-z0-9.,:;?!]"
SPANS_CUT = re.compile(f"{BEFORE_CUT}[ Ġ▁]([A-Za-z]|$)")
TOUCHES_CUT = re.compile(f"^ ?[A-Za-z]|{BEFORE_CUT}$")
# How far from a cut, in characters, more text may change the tokens.
CUT_REACH = 24
# A tokenizer that gives this back has a way to write any text, and tells any two apart.
RARE_TEXT = "Qx  {ﬁ}\n½ é Ж ע ك ह ก ᚠ 한 鬱 ｱ 𓀀 🦭"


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
    def __init__(self, files: ModelFiles, load: Callable[..., Any] = load_tokenizer) -> None:
        self.files = files
        self.tokenizer = load(files, split_special_tokens=True)
        if not self.tokenizer.is_fast:
            # In a tokenizer written in Python, that option hides the ordinary added tokens too.
            self.tokenizer.split_special_tokens = False
            self.tokenizer.tokens_trie = OrdinaryTokens(self.tokenizer)
        self.chat = Chat(self.tokenizer)

    @cached_property
    def former(self) -> "FormerTokenizer":
        return FormerTokenizer(self.files, load_former_tokenizer)

    def start_token(self) -> int | None:
        return find_start_token(self.tokenizer, self.files)

    def facts(self) -> dict[str, Any]:
        start = self.start_token()
        if start is None:
            raise UnusableModel(NO_START)
        named = self.named_start()
        return {
            "startToken": start,
            "addedStart": self.added_start(),
            "namedStart": start if named is None else named,
            "separable": self.is_separable(),
        }

    def named_start(self) -> int | None:
        named = (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id)
        return next((int(token) for token in named if token is not None), None)

    def added_start(self) -> list[int]:
        plain, framed = (self.tokenizer("a", add_special_tokens=add).input_ids for add in (False, True))
        return list(framed[: framed.index(plain[0])]) if plain and plain[0] in framed else []

    def changes(self) -> dict[str, Any]:
        """How it differs from the former tokenizer. One that doesn't load has scored no cell."""
        try:
            former: Tokenizer = self.former
        except UnusableModel:
            former = self
        return {
            "rebuilt": not same_steps(former.tokenizer, self.tokenizer),
            "sampled": former.is_random(),
            "lossy": self.is_lossy(),
            "startToken": self.start_token(),
            "formerStartToken": former.start_token(),
        }

    def is_random(self) -> bool:
        if self.tokenizer.is_fast:
            return bool(getattr(self.tokenizer.backend_tokenizer.model, "dropout", None))
        return samples_pieces(self.files.tokenizer_files())

    def is_lossy(self) -> bool:
        return self.decode(self.encode([RARE_TEXT]))[0].strip() != RARE_TEXT

    def unwritable(self, texts: list[str], as_targets: bool = False) -> list[str]:
        """Those with a character that becomes the unknown token, or is left out."""
        encode = self._encode_targets if as_targets else self.encode
        letters = [letter for letter in set("".join(texts)) if category(letter)[0] not in "CZ"]
        anchor, *written = encode(["a", *(f"a{letter}" for letter in letters)])
        # Where only some of its bytes are left out, the rest decode to the replacement character.
        dropped = {
            letter
            for letter, ids, read in zip(letters, written, self.decode(written), strict=True)
            if (ids == anchor and self.unknown.isdisjoint(ids)) or ("\ufffd" in read and letter != "\ufffd")
        }
        return [
            text
            for text, ids in zip(texts, encode(texts), strict=True)
            if not (dropped.isdisjoint(text) and self.unknown.isdisjoint(ids))
        ]

    @cached_property
    def unknown(self) -> set[int]:
        """The unknown token, which tokenizer_config.json need not name."""
        if not self.tokenizer.is_fast:
            return {self.tokenizer.unk_token_id} - {None}
        backend = self.tokenizer.backend_tokenizer
        if hasattr(backend.model, "unk_token"):
            return {backend.token_to_id(backend.model.unk_token or "")} - {None}
        return {json.loads(backend.model.__getstate__()).get("unk_id")} - {None}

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
        ids = self._ids(texts)
        real = self.chat.real_ids
        return [[real.get(token, token) for token in text] for text in ids] if real else ids

    def encode_special(self, texts: list[str]) -> list[list[int]]:
        """Reads a special token's name as that token, as lm-evaluation-harness does."""
        return [
            self.reading_special.encode(text, add_special_tokens=False) if self.special.search(text) else ids
            for text, ids in zip(texts, self.encode(texts), strict=True)
        ]

    @cached_property
    def special(self) -> re.Pattern[str]:
        added = (token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special)
        return re.compile("|".join(map(re.escape, {*added, *self.tokenizer.all_special_tokens})) or "(?!)")

    @cached_property
    def reading_special(self) -> Any:
        return load_tokenizer(self.files)

    def encode_sides(self, contexts: list[str], answers: list[str]) -> dict[str, Any]:
        """For an encoder-decoder, whose two sides may each have a vocabulary of their own."""
        return {"contexts": self.tokenizer(contexts).input_ids, "answers": self._encode_targets(answers)}

    def _encode_targets(self, texts: list[str]) -> list[list[int]]:
        return list(self.tokenizer(text_target=texts, add_special_tokens=False).input_ids) if texts else []

    def decode(self, texts: list[list[int]]) -> list[str]:
        return [self.tokenizer.decode(ids, clean_up_tokenization_spaces=False) for ids in texts]

    def cut_points(self, texts: list[str], limit: int) -> list[int | None]:
        """For each text, the code point where token `limit` + 1 begins, if it has that many."""
        if not self.tokenizer.is_fast:
            return [self._search_cut(text, limit) for text in texts]
        encodings = self._encodings(texts)
        return [own.offsets[limit][0] if len(own) > limit else None for own in encodings]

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

    def _ids(self, texts: list[str]) -> list[list[int]]:
        if self.tokenizer.is_fast:
            return [encoding.ids for encoding in self._encodings(texts)]
        return list(self.tokenizer(texts, add_special_tokens=False, return_attention_mask=False).input_ids)

    def _encodings(self, texts: list[str]) -> Any:
        # Not through the class, which may rewrite a text or replace the normalizer, as Code Llama's does.
        return self.tokenizer.backend_tokenizer.encode_batch(texts, add_special_tokens=False)


class FormerTokenizer(Tokenizer):
    """Gives the tokens of scoring version 1, which tell whether a cell that it stored is still right."""

    def start_token(self) -> int | None:
        return self.named_start()

    def _encodings(self, texts: list[str]) -> Any:
        return self.tokenizer(texts, add_special_tokens=False, return_attention_mask=False).encodings
