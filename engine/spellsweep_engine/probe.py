"""Finds the fastest way in which a model scores texts as it scores them alone."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from .answer_scorer import AnswerScorer
from .failures import UnusableModel, classify
from .rounding import Arithmetic, Yardstick
from .scorer import PATHS, Scorer
from .tree import Tree

Tokens = list[int]

TRUNK_TOKENS = 6
BRANCH_TOKENS = 12
SENTENCE_TOKENS = 48
# How far past a window the probe goes, so that ignoring the window would change more than a few keys.
WINDOW_OVERRUN = 1.25


def probe_texts(sentence: Tokens, longest: int, window: int, count: int) -> tuple[list[Tokens], list[Tokens]]:
    """Texts to check, and branches that fill a pass before them."""
    start, *words = sentence

    def words_from(first: int, length: int) -> Tokens:
        # Each round takes a longer stride, so that what lies beyond a window is no copy of what is in it.
        return [words[(first + at * (1 + (first + at) // len(words))) % len(words)] for at in range(length)]

    reach = min(math.ceil(window * WINDOW_OVERRUN) + TRUNK_TOKENS, longest - 1 - BRANCH_TOKENS)
    trunk = [start, *words_from(0, reach)]
    far, *filling = ([*trunk, *words_from(branch, BRANCH_TOKENS)][:longest] for branch in range(count))
    if not window:
        # A fork with a root of its own: RoBERTa, for one, counts its positions by the tokens that it gets.
        fork = ([*words[: TRUNK_TOKENS // 2], *words_from(branch, 2)][:longest] for branch in range(2))
        return [far, *fork, sentence[: min(longest, SENTENCE_TOKENS)]], filling
    # This one ends within the window, though its place in the pass lies beyond it.
    within = [*trunk[: 1 + max(0, window - 2 * BRANCH_TOKENS)], *words_from(1, BRANCH_TOKENS)][:longest]
    return [within, far], filling


def probe(
    scorer: Scorer,
    sentence: Tokens,
    longest: int,
    window: int,
    first_path: str,
    pass_tokens: int,
    report_progress: Callable[[], None],
) -> dict[str, Any]:
    """The first exact path from `first_path` on, for texts that reach past `window`.

    The texts fill a whole pass, which exposes a model that depends on a token's place in the pass. Short ones
    are also split over small passes, which tests the cache. `sentence` begins with the start token.
    """
    checked, filling = probe_texts(sentence, longest, window, max(2, pass_tokens // BRANCH_TOKENS))
    compared = BRANCH_TOKENS if window else SENTENCE_TOKENS

    def scores(
        path: str, texts: list[Tokens], size: int, others: list[Tokens], turns: int = 1
    ) -> torch.Tensor:
        """With two `turns`, each asks for every other token, so that the rest skip what they can."""
        tree, edges = Tree.of(texts + others)
        wanted = [edge for own in edges[: len(texts)] for edge in own[-compared:]]
        found = torch.empty(len(wanted))
        for turn in range(turns):
            own = wanted[turn::turns]
            asking, places = tree.asking([*own, *(along[-1] for along in edges)])
            found[turn::turns] = scorer.score(asking, path, size, report_progress)[0][places[: len(own)], 0]
        return found

    def in_full_pass(path: str, arithmetic: Arithmetic) -> torch.Tensor:
        # Float32 takes twice the memory.
        share = 2 if arithmetic.wide else 1
        return scores(path, checked, max(1, pass_tokens // share), filling[::share])

    def in_small_passes(path: str, _: Arithmetic) -> torch.Tensor:
        turns = 2 if path in scorer.trimming else 1
        return scores(path, checked, min(pass_tokens, 2 * BRANCH_TOKENS), [], turns)

    def with_two_endings() -> tuple[torch.Tensor, torch.Tensor]:
        text, half = checked[-1], len(checked[-1]) // 2
        one, other = (
            scores("alone", [own], pass_tokens, []) for own in (text, (text[:half] * 3)[: len(text)])
        )
        return one[: half - 1], other[: half - 1]

    def fault_of(path: str) -> str | None:
        trials = (in_full_pass,) if window else (in_small_passes, in_full_pass)
        try:
            return next(filter(None, (yardstick.fault(partial(trial, path)) for trial in trials)), None)
        except Exception as error:
            if (failure := classify(error))["kind"] != "permanent":
                raise
            return failure["message"]

    def fault_even_untrimmed(path: str) -> str | None:
        if not (fault := fault_of(path)) or path not in scorer.trimming:
            return fault
        scorer.trimming.remove(path)
        if fault := fault_of(path):
            # Trimming is not to blame, and texts within a window may still take this path.
            scorer.trimming.add(path)
        return fault

    alone = partial(scores, "alone", checked, pass_tokens, [])
    yardstick = Yardstick(scorer.model, alone)
    if scorer.as_stored and not window:
        yardstick.try_mixed_precision(scorer.model, alone)
    if not window and yardstick.differ(with_two_endings):
        raise UnusableModel(
            "it doesn't predict text left to right: each token sees those after it, so its scores would "
            "not be probabilities. Choose a causal language model, such as GPT-2, OPT, BLOOM or Llama."
        )
    last_fault = None
    for path in PATHS[PATHS.index(first_path) :]:
        if path == "alone" or not (fault := fault_even_untrimmed(path)):
            break
        last_fault = fault
    return {"path": path, "fault": last_fault, "rounding": yardstick.rounding}


def probe_answers(
    scorer: AnswerScorer,
    contexts: list[Tokens],
    answer: Tokens,
    pass_tokens: int,
    report_progress: Callable[[], None],
) -> dict[str, Any]:
    """Whether an encoder-decoder takes texts of unlike lengths in `batches`, or only `alone`."""
    short, long = answer[: BRANCH_TOKENS // 3], answer[:BRANCH_TOKENS]

    def scores(size: int) -> torch.Tensor:
        return scorer.score(contexts, [[short, long]] * len(contexts), size, report_progress)

    def with_two_endings() -> tuple[torch.Tensor, torch.Tensor]:
        both = scorer.score(contexts[:1], [[short, long]], 1, report_progress)
        return both[: len(short)], both[len(short) : 2 * len(short)]

    yardstick = Yardstick(scorer.model, partial(scores, 1))
    if yardstick.differ(with_two_endings):
        raise UnusableModel("its decoder sees later tokens, so its scores would not be probabilities.")
    fault = yardstick.fault(lambda _: scores(pass_tokens))
    return {"path": "alone" if fault else "batches", "fault": fault, "rounding": yardstick.rounding}
