"""A loaded encoder-decoder, which reads a context with its encoder and scores answers with its decoder."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from .failures import unusable_on_failure
from .logprobs import Edges, from_logits
from .pass_size import pass_tokens
from .placement import send
from .precision import widen_output
from .scorer import check_known, speed_up

# The decoder only attends to a context's token, which takes about this share of the encoder's memory for it.
ATTENDED_SHARE = 1 / 4

Tokens = list[int]


def decoder_start(model: Any, tokenizer: Any) -> Tokens:
    """What the decoder is given before a text: its start token, and then BART's <s> or a language's code."""
    with unusable_on_failure("its tokenizer can't write a text for its decoder"):
        framed = tokenizer(text_target="a").input_ids
        opening = framed[: framed.index(tokenizer(text_target="a", add_special_tokens=False).input_ids[0])]
    settings = model.generation_config
    start = settings.decoder_start_token_id
    if start is None:
        # mBART, for one, takes it from the text.
        with unusable_on_failure("its config.json needs a decoder_start_token_id"):
            start = int(model.prepare_decoder_input_ids_from_labels(labels=torch.tensor([framed]))[0, 0])
    if settings.forced_bos_token_id is not None:
        opening = [settings.forced_bos_token_id]
    return [start, *(token for token in opening if token != start)]


def in_passes(costs: list[float], pass_tokens: int) -> Iterator[list[int]]:
    """Groups indexes by rising cost, so that each group fits in a pass when padded to its largest."""
    group: list[int] = []
    for index in sorted(range(len(costs)), key=costs.__getitem__):
        if group and (len(group) + 1) * costs[index] > pass_tokens:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


class AnswerScorer:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model = model
        self.start = decoder_start(model, tokenizer)
        self.padding = tokenizer.pad_token_id or 0
        speed_up(model)
        widen_output(model)

    def pass_tokens(self) -> int:
        return pass_tokens(self.model, holds_logits=True)

    def score(
        self,
        contexts: list[Tokens],
        answers: list[list[Tokens]],
        pass_tokens: int,
        report_progress: Callable[[], None],
        wants_top: bool = False,
    ) -> torch.Tensor:
        """The `columns` of every token of every context's answers, in their order."""
        check_known(self.model, torch.tensor([*chain(*contexts), *chain(*chain(*answers))]))
        logprobs: dict[tuple[int, ...], torch.Tensor] = {}
        with torch.inference_mode():
            for cells in in_passes([len(context) for context in contexts], pass_tokens):
                texts = [contexts[cell] for cell in cells]
                wanted = [(row, answer) for row, cell in enumerate(cells) for answer in answers[cell]]
                for part in self._score_batch(texts, wanted, pass_tokens, wants_top):
                    logprobs.update({(cells[row], *answer): values for row, answer, values in part})
                    report_progress()
        return torch.cat(
            [logprobs[(cell, *answer)] for cell, own in enumerate(answers) for answer in own]
        ).cpu()

    def _score_batch(
        self, contexts: list[Tokens], wanted: list[tuple[int, Tokens]], pass_tokens: int, wants_top: bool
    ) -> Iterator[list[tuple[int, Tokens, torch.Tensor]]]:
        """One pass of the encoder, and then as many of the decoder as its answers need."""
        mask = self._padded([[1] * len(context) for context in contexts], 0)
        encoded = self.model.get_encoder()(
            input_ids=self._padded(contexts, self.padding), attention_mask=mask
        )
        states = encoded.last_hidden_state

        # An answer's last token is never read, so answers that differ only there share a decoder's row.
        sharing: dict[tuple[int, ...], list[Tokens]] = {}
        for context, answer in wanted:
            sharing.setdefault((context, *self.start, *answer[:-1]), []).append(answer)
        rows = [(context, read, own) for (context, *read), own in sharing.items()]
        costs = [len(read) + mask.shape[1] * ATTENDED_SHARE for _, read, _ in rows]
        for group in in_passes(costs, pass_tokens):
            sources = [rows[row][0] for row in group]
            # The padding comes last, where a decoder doesn't look.
            logits = self.model(
                encoder_outputs=type(encoded)(
                    last_hidden_state=states[send(torch.tensor(sources), states.device)]
                ),
                attention_mask=mask[send(torch.tensor(sources), mask.device)],
                decoder_input_ids=self._padded([rows[row][1] for row in group], self.padding),
                use_cache=False,
            ).logits[:, len(self.start) - 1 :]
            scored = [(at, answer) for at, row in enumerate(group) for answer in rows[row][2]]
            positions = [at * logits.shape[1] + step for at, answer in scored for step in range(len(answer))]
            tokens = [token for _, answer in scored for token in answer]
            edges = Edges(torch.tensor(positions), torch.tensor(tokens), wants_top)
            values = from_logits(logits.flatten(0, 1), edges)
            parts = values.split([len(answer) for _, answer in scored])
            yield [(sources[at], answer, part) for (at, answer), part in zip(scored, parts, strict=True)]

    def _padded(self, rows: list[Tokens], padding: int) -> torch.Tensor:
        return send(pad_sequence([torch.tensor(row) for row in rows], True, padding), self.model.device)
