"""Sorts exceptions by what the owner should do about them."""


class UnusableModel(Exception):
    """The model can't be used as it is named or stored."""


def is_out_of_memory(error: Exception) -> bool:
    text = str(error).lower()
    return isinstance(error, MemoryError) or any(
        words in text for words in ("out of memory", "can't allocate memory", "bad_alloc")
    )


def classify(error: Exception) -> dict[str, str]:
    if isinstance(error, UnusableModel):
        return {"kind": "model", "message": str(error)}
    if is_out_of_memory(error):
        kind = "memory"
    elif isinstance(error, OSError) or "CUDA" in str(error) or type(error).__module__.startswith("httpx"):
        kind = "transient"
    else:
        kind = "permanent"
    return {"kind": kind, "message": f"{type(error).__name__}: {error}"}
