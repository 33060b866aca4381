"""Reads a checkpoint's weights into a model, and says what is wrong with them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from transformers.modeling_utils import load_state_dict

from .adapters import MERGE, apply_adapter
from .describe import DTYPES
from .failures import UnusableModel, classify, mentions, unusable_on_failure
from .files import ModelFiles

MORE_MEMORY = "Choose a smaller dtype, a quantised copy, or a pool with more GPU memory."
TOO_LARGE = f"it doesn't fit in memory, and would have to be offloaded to disk. {MORE_MEMORY}"
# How transformers and accelerate refuse to offload without settings of their own.
NEEDS_OFFLOADING = ("offload_folder", "offload_dir", "offload the whole model")


def devices_of(model: Any) -> set[str]:
    """Where the weights are kept: "cpu", "disk", or a name for each GPU."""
    return {str(device) for device in getattr(model, "hf_device_map", {"": model.device}).values()}


def read_shapes(files: ModelFiles, name: str) -> list[torch.Tensor]:
    """A weight file's tensors, without their values."""
    file = files.require(name)
    try:
        return list(load_state_dict(str(file), map_location="meta").values())
    except Exception as error:
        if classify(error)["kind"] != "permanent":
            raise
        raise UnusableModel(
            f"its weights don't load: {name} is damaged or cut short. {files.repair}"
        ) from error


def stored_dtype(files: ModelFiles) -> str:
    """The dtype of most weights in the first file, for a model whose config.json names none."""
    sizes = Counter[str]()
    for tensor in read_shapes(files, files.weight_names()[0]):
        sizes[str(tensor.dtype).removeprefix("torch.")] += tensor.numel()
    return max(DTYPES, key=sizes.__getitem__)


@contextmanager
def ignoring_adapters() -> Iterator[None]:
    """With peft installed, transformers asks the Hub for an adapter, and applies it unchecked."""
    with (
        patch("transformers.models.auto.auto_factory.find_adapter_config_file", return_value=None),
        patch("transformers.integrations.peft.find_adapter_config_file", return_value=None),
    ):
        yield


def load_weights(loader: Any, files: ModelFiles, **options: Any) -> tuple[Any, list[str]]:
    """The model that an Auto class of transformers loads, with any adapter, and the unused weights."""
    with files.blamed():
        model, unused = load_checkpoint(loader, files, options)
    if files.adapter:
        model = apply_adapter(model, files.adapter)
    for module in model.modules():
        # On some CPUs, bitsandbytes would compute in bfloat16 whatever the dtype, and fail on some shapes.
        if hasattr(module, "support_avx512bf16_for_cpu"):
            module.support_avx512bf16_for_cpu = False
    return model.eval(), unused


def load_checkpoint(loader: Any, files: ModelFiles, options: dict[str, Any]) -> tuple[Any, list[str]]:
    with unusable_on_failure("its weights don't load"), ignoring_adapters():
        try:
            model, report = loader.from_pretrained(
                **files.source, **options, output_loading_info=True, ignore_mismatched_sizes=True
            )
        except Exception as error:
            if mentions(error, *NEEDS_OFFLOADING):
                raise UnusableModel(TOO_LARGE) from error
            if classify(error)["kind"] == "permanent":
                # The library's error doesn't say which file is at fault.
                for name in files.weight_names():
                    read_shapes(files, name)
            raise
    if "disk" in devices_of(model):
        raise UnusableModel(TOO_LARGE)
    unused = sorted(report["unexpected_keys"])
    if adapted := [key for key in unused if "lora_" in key]:
        raise UnusableModel(f"its weights have an adapter ({adapted[0]}) saved among them. {MERGE}")
    if missing := sorted(report["missing_keys"]):
        raise UnusableModel(f"its checkpoint lacks weights, such as {missing[0]}. Scores would be random.")
    if mismatched := sorted(report["mismatched_keys"]):
        key, stored, expected = mismatched[0]
        raise UnusableModel(
            f"its weights don't fit its config.json: {key} has the shape {list(stored)}, not "
            f"{list(expected)}. {files.repair}"
        )
    return model, unused
