"""Reads a checkpoint's weights into a model, and says what is wrong with them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from transformers import modeling_utils

from .adapters import MERGE, apply_adapter
from .describe import DTYPES, read_config
from .failures import UnusableModel, classify, mentions, unusable_on_failure
from .files import ModelFiles
from .stored_weights import check_gathered, read_shapes, read_tensors, unwrapped, wrappers_outside

MORE_MEMORY = "Choose a smaller dtype, a quantised copy, or a pool with more GPU memory."
TOO_LARGE = f"it doesn't fit in memory, and would have to be offloaded to disk. {MORE_MEMORY}"
# How transformers and accelerate refuse to offload without settings of their own.
NEEDS_OFFLOADING = ("offload_folder", "offload_dir", "offload the whole model")


def devices_of(model: Any) -> set[str]:
    """Where the weights are kept: "cpu", "disk", or a name for each GPU."""
    return {str(device) for device in getattr(model, "hf_device_map", {"": model.device}).values()}


def stored_dtype(files: ModelFiles) -> str:
    """The dtype of most weights in the first file, for a model whose config.json names none."""
    sizes = Counter[str]()
    for tensor in read_tensors(files.require(files.weight_names()[0]), files.repair).values():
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


@contextmanager
def unwrapping_names() -> Iterator[None]:
    """transformers' own key_mapping replaces one match in a name, and wrappers come at every depth."""
    load = modeling_utils.convert_and_load_state_dict_in_model

    def load_unwrapped(model: Any, state_dict: dict[str, Any], **options: Any) -> Any:
        return load(model=model, state_dict=unwrapped(state_dict, wrappers_outside(model)), **options)

    with patch.object(modeling_utils, "convert_and_load_state_dict_in_model", load_unwrapped):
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
    with unusable_on_failure("its weights don't load"), ignoring_adapters(), unwrapping_names():
        try:
            model, report = loader.from_pretrained(
                **files.source,
                **options,
                config=read_config(files),
                # Or on a GPU any model's norms and activations would be swapped for code from the Hub.
                use_kernels=False,
                output_loading_info=True,
                ignore_mismatched_sizes=True,
            )
        except Exception as error:
            if mentions(error, *NEEDS_OFFLOADING):
                raise UnusableModel(TOO_LARGE) from error
            if classify(error)["kind"] == "permanent":
                # The library's error doesn't say which file is at fault.
                check_gathered(read_shapes(files), ())
            raise
    if "disk" in devices_of(model):
        raise UnusableModel(TOO_LARGE)
    unused = sorted(report["unexpected_keys"])
    missing, mismatched = sorted(report["missing_keys"]), sorted(report["mismatched_keys"])
    # transformers doesn't check the shapes of a quantised model.
    if missing or mismatched or getattr(model, "is_quantized", False):
        matrices = [key for key, _, expected in mismatched if len(expected) > 1]
        check_gathered(unwrapped(read_shapes(files)), matrices)
    if adapted := [key for key in unused if "lora_" in key]:
        raise UnusableModel(f"its weights have an adapter ({adapted[0]}) saved among them. {MERGE}")
    if missing:
        raise UnusableModel(describe_missing(missing, unused))
    if mismatched:
        key, stored, expected = mismatched[0]
        raise UnusableModel(
            f"its weights don't fit its config.json: {key} has the shape {list(stored)}, not "
            f"{list(expected)}. {files.repair}"
        )
    if scales := [key for key in unused if ".weight_scale" in key]:
        raise UnusableModel(
            f"its weights are quantised in a way that transformers doesn't apply: {scales[0]} is not used. "
            "Name an unquantised copy, or serve this one with vLLM or SGLang."
        )
    return model, unused


def describe_missing(missing: list[str], unused: list[str]) -> str:
    wanted = missing[-1]
    if stored := next((key for key in unused if key.endswith(f".{wanted}")), None):
        return (
            f"its weights' names have a prefix: {wanted} is stored as {stored}. "
            f'Remove "{stored.removesuffix(wanted)}" from them, or save the model without its wrapper.'
        )
    instead = f" It has {unused[0]}, which the model has no use for." if unused else ""
    return f"its checkpoint lacks weights, such as {missing[0]}. Scores would be random.{instead}"
