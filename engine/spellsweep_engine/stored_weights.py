"""What weight files hold, apart from any model: their tensors' names, shapes and values."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeVar

import torch
from transformers.modeling_utils import load_state_dict

from .failures import UnusableModel, classify
from .files import GATHER_FSDP, GATHER_ZERO, ModelFiles

T = TypeVar("T")

# What DDP, torch.compile, FSDP, activation checkpointing, Lightning and Opacus call the module they wrap.
WRAPPERS = frozenset(
    {
        "module",
        "_orig_mod",
        "_fsdp_wrapped_module",
        "_fpw_module",
        "_checkpoint_wrapped_module",
        "_forward_module",
        "_original_module",
        "_module",
    }
)
# peft's save_pretrained leaves the adapter's name out, and a plain state_dict() doesn't.
ADAPTER_NAME = re.compile(r"(\.lora_\w+)\.default\b")


def read_tensors(file: Path, repair: str, device: str = "meta") -> dict[str, torch.Tensor]:
    """On "meta" they have no values, and on "cpu" those are mapped from the file."""
    try:
        tensors = load_state_dict(str(file), map_location=device)
    except Exception as error:
        if classify(error)["kind"] != "permanent":
            raise
        raise UnusableModel(f"its file {file.name} is damaged or cut short. {repair}") from error
    return {key: value for key, value in tensors.items() if isinstance(value, torch.Tensor)}


def read_shapes(files: ModelFiles) -> dict[str, torch.Tensor]:
    return {
        key: tensor
        for name in files.weight_names()
        for key, tensor in read_tensors(files.require(name), files.repair).items()
    }


def wrappers_outside(model: torch.nn.Module) -> frozenset[str]:
    """A model may have a part of its own with such a name."""
    return WRAPPERS - {name.rpartition(".")[2] for name, _ in model.named_modules(remove_duplicate=False)}


def plain_name(key: str, wrappers: Collection[str] = WRAPPERS) -> str:
    return ADAPTER_NAME.sub(r"\1", ".".join(part for part in key.split(".") if part not in wrappers))


def unwrapped(stored: Mapping[str, T], wrappers: Collection[str] = WRAPPERS) -> dict[str, T]:
    """Gives tensors the model's own names. Two that would share one keep theirs."""
    names = {key: plain_name(key, wrappers) for key in stored}
    uses = Counter(names.values())
    return {name if uses[name] == 1 else key: stored[key] for key, name in names.items()}


def check_gathered(stored: Mapping[str, torch.Tensor], matrices: Collection[str]) -> None:
    """Refuses weights that were saved while spread over GPUs. `matrices` names some that must not be flat."""
    flat = [key for key in matrices if key in stored and stored[key].dim() == 1]
    if key := next((key for key in stored if "flat_param" in key), None) or next(
        (key for key in flat if len(stored[key]) > 1), None
    ):
        raise UnusableModel(
            f"its stored tensors are flattened, as FSDP leaves them when the weights are not gathered: {key} "
            f"has the shape {list(stored[key].shape)}. {GATHER_FSDP}"
        )
    empty = [key for key, tensor in stored.items() if key.endswith("weight") and tensor.shape == (0,)] or flat
    if empty or not stored:
        found = f"{len(empty)} of {len(stored)}, such as {empty[0]}" if empty else "the file lists none"
        raise UnusableModel(
            f"its stored tensors are empty ({found}), as DeepSpeed ZeRO-3 leaves them when the weights are "
            f"not gathered. {GATHER_ZERO}"
        )


def find_difference(read: list[str], others: list[str]) -> str | None:
    """How two copies of a model's weights differ, or None where they are the same.

    One may lack tied weights and buffers, have another name for the model's body, or be rounded.
    """
    own: dict[str, torch.Tensor] = {}
    for file in read:
        own |= unwrapped(read_tensors(Path(file), "Copy or save the model again.", "cpu"))
    without_body = {key.partition(".")[2]: tensor for key, tensor in own.items()}
    compared = False
    for file in others:
        for key, tensor in unwrapped(read_tensors(Path(file), "Delete it, or save it again.", "cpu")).items():
            found = (own.get(key), own.get(key.partition(".")[2]), without_body.get(key))
            if (match := next((each for each in found if each is not None), None)) is not None:
                if not (rounds_to(match, tensor) or rounds_to(tensor, match)):
                    return f"{key} differs"
                compared = True
    return None if compared else "no tensor has the same name"


def rounds_to(exact: torch.Tensor, rounded: torch.Tensor) -> bool:
    def as_bytes(tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(rounded.dtype).contiguous().view(-1).view(torch.uint8)

    return exact.shape == rounded.shape and bool(torch.equal(as_bytes(exact), as_bytes(rounded)))
