"""Sorts exceptions by what the owner should do about them."""

import errno
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

# As CUDA, cuBLAS, cuDNN, MPS, torch's CPU allocator, C++ and the system word it.
OUT_OF_MEMORY = (
    "out of memory",
    "_alloc_failed",
    "invalid buffer size",
    "can't allocate memory",
    "bad_alloc",
    "cannot allocate memory",
)
DEVICE_FAULTS = (
    "cuda error",
    "cuda driver error",
    "cuda unknown error",
    "hip error",
    "cublas_status",
    "cudnn_status",
    "cudnn error",
)
LONGEST_REASON = 400
NO_KERNEL = "no kernel image is available"
PASSING_ERRNOS = (errno.EIO, errno.ESTALE, errno.EAGAIN, errno.EMFILE, errno.ENFILE)
WRITE_ERRNOS = (
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EFBIG,
    errno.EROFS,
    errno.EACCES,
    errno.EPERM,
    errno.ENOTDIR,
)


class UnusableModel(Exception):
    """The model can't be used as it is named or stored."""


class PassingFault(Exception):
    """Another attempt may go through."""


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error and those that it wraps: transformers raises a bare OSError for faults of every kind."""
    while error:
        yield error
        error = error.__cause__


def mentions(error: BaseException, *phrases: str) -> bool:
    return any(phrase.lower() in str(cause).lower() for cause in causes(error) for phrase in phrases)


def status_of(error: BaseException) -> int | None:
    """The HTTP status behind the error, if there is one."""
    statuses = (getattr(getattr(cause, "response", None), "status_code", None) for cause in causes(error))
    return next(filter(None, statuses), None)


def write_fault(error: BaseException) -> str | None:
    """The system's words for why a write failed. Downloads in Rust give only those, and no errno."""
    return next((words for words in map(os.strerror, WRITE_ERRNOS) if mentions(error, words)), None)


def is_out_of_memory(error: BaseException) -> bool:
    return any(isinstance(cause, MemoryError) for cause in causes(error)) or mentions(error, *OUT_OF_MEMORY)


def is_passing(error: BaseException) -> bool:
    if status := status_of(error):
        return status in (408, 429) or status >= 500
    if mentions(error, *DEVICE_FAULTS):
        return not mentions(error, NO_KERNEL)
    return any(
        type(cause).__module__.startswith("httpx") or getattr(cause, "errno", None) in PASSING_ERRNOS
        for cause in causes(error)
    )


def reason(error: BaseException) -> str:
    """A library's message on one line. Later paragraphs advise programmers, and some list every tensor."""
    words = textwrap.shorten(str(error).strip().split("\n\n")[0], LONGEST_REASON, placeholder=" …")
    if mentions(error, NO_KERNEL):
        return "PyTorch has no kernels for this GPU. `spellsweep doctor` says what to do."
    if isinstance(error, ImportError):
        if mentions(error, "kernels") and sys.modules.get("kernels", True) is None:
            return (
                "it needs kernel code from the Hub. If you trust kernels-community there, "
                "give the worker (or a local run) --allow-remote-code."
            )
        fix = "a package is missing. Install it in a Python that SPELLSWEEP_PYTHON names."
        return f"{fix} {words}"
    if isinstance(error, KeyError):
        return f"{words} is missing or unknown"
    return words or type(error).__name__


def classify(error: BaseException) -> dict[str, str]:
    if isinstance(error, UnusableModel | PassingFault):
        return {"kind": "model" if isinstance(error, UnusableModel) else "transient", "message": str(error)}
    kind = "memory" if is_out_of_memory(error) else "transient" if is_passing(error) else "permanent"
    return {"kind": kind, "message": reason(error)}


@contextmanager
def unusable_on_failure(what: str) -> Iterator[None]:
    """Blames the model for any error that another attempt would repeat. `what` says which step failed."""
    try:
        yield
    except Exception as error:
        if classify(error)["kind"] != "permanent":
            raise
        raise UnusableModel(f"{what}: {reason(error)}") from error
