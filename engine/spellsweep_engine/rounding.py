"""Measures a model's own rounding, against which a faster way of scoring it is judged."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch

from .failures import classify
from .placement import wrap_forward
from .precision import Widened, in_mixed_precision, is_float32

# A mean difference in a token's log-probability is a fault above so many times the rounding, plus the floor.
ROUNDINGS = 4
FLOOR = 2e-5
# Mixed precision is slower, so it is tried only above this rounding, and kept only if it leaves this share.
SMALL_ROUNDING = 0.005
MIXED_SHARE = 1 / 8


def difference(one: torch.Tensor, other: torch.Tensor) -> float:
    return float((one - other).abs().mean())


@contextmanager
def jittered(model: Any) -> Iterator[None]:
    """Moves the embeddings by their last bit, after which every later sum rounds afresh."""

    def jitter(_module: Any, _args: Any, output: Any) -> Any:
        if not isinstance(output, torch.Tensor):
            return output
        signs = torch.randint(2, output.shape, generator=torch.Generator().manual_seed(0)) * 2 - 1
        return output + output * signs.to(output) * torch.finfo(output.dtype).eps

    layers = [module for module in model.modules() if isinstance(module, torch.nn.Embedding)]
    hooks = [layer.register_forward_hook(jitter) for layer in layers]
    try:
        yield
    finally:
        for hook in hooks:
            hook.remove()


@dataclass(frozen=True)
class Arithmetic:
    """A precision in which a model can compute, and the mean error in a log-probability that it gives."""

    wide: bool
    rounding: float

    @property
    def limit(self) -> float:
        return ROUNDINGS * self.rounding + FLOOR


def computing(wide: bool) -> AbstractContextManager[Any]:
    return Widened() if wide else nullcontext()


class Yardstick:
    """The scores of some texts alone, as exactly as the model can give them, and its rounding.

    In half precision, rounding can be as large as a wrong mask's effect. So the same weights also compute in
    float32, where it is hundreds of times smaller.
    """

    def __init__(self, model: Any, alone: Callable[[], torch.Tensor]) -> None:
        def measure(wide: bool) -> tuple[torch.Tensor, Arithmetic]:
            with computing(wide):
                scores = alone()
                with jittered(model):
                    return scores, Arithmetic(wide, difference(scores, alone()))

        if not is_float32(model):
            own = alone()
            try:
                self.scores, wide = measure(wide=True)
                self.arithmetics = [Arithmetic(False, difference(own, self.scores) + wide.rounding), wide]
                return
            except Exception as error:
                # Some kernels take only half precision, and a mixture's widened experts may not fit.
                if classify(error)["kind"] not in ("permanent", "memory"):
                    raise
        self.scores, only = measure(wide=False)
        self.arithmetics = [only]

    def try_mixed_precision(self, model: Any, alone: Callable[[], torch.Tensor]) -> None:
        """Pythia's queries and keys are so large that rounding them makes nearly all of its error."""
        own, *wide = self.arithmetics
        if not wide or own.rounding <= SMALL_ROUNDING:
            return
        usual = wrap_forward(model, in_mixed_precision)
        rounding = difference(alone(), self.scores) + wide[0].rounding
        if rounding <= MIXED_SHARE * (self.rounding or math.inf):
            self.arithmetics[0] = Arithmetic(False, rounding)
        else:
            wrap_forward(model, lambda _: usual)

    @property
    def rounding(self) -> float | None:
        """In the model's own dtype. None where that gives NaN or infinity."""
        own = self.arithmetics[0].rounding
        return own if math.isfinite(own) else None

    def fault(self, score: Callable[[Arithmetic], torch.Tensor]) -> str | None:
        """Says so where `score` differs from the texts' scores alone by more than rounding explains."""
        for arithmetic in self.arithmetics:
            with computing(arithmetic.wide):
                found = difference(score(arithmetic), self.scores)
            if not found <= arithmetic.limit:
                return f"scores differ by {found:.2g} a token, and rounding explains {arithmetic.limit:.2g}"
        return None

    def differ(self, pair: Callable[[], tuple[torch.Tensor, torch.Tensor]]) -> bool:
        """Whether two lists of scores are further apart than rounding, in the most exact arithmetic."""
        with computing(self.arithmetics[-1].wide):
            return difference(*pair()) > self.arithmetics[-1].limit
