"""Puts a model's weights on the device."""

import os
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from .failures import UnusableModel, is_out_of_memory

# The share of one GPU's free memory that weights may take before they are spread over all GPUs.
ONE_GPU_SHARE = 0.75
# GPT-2's and BLOOM's tanh GELU, written as eight operations where torch has one.
UNFUSED_GELUS = {"NewGELUActivation", "BloomGelu"}


def place(device: str, weight_bytes: int) -> str:
    if device == "cuda" and weight_bytes > ONE_GPU_SHARE * torch.cuda.mem_get_info()[0]:
        return "auto"
    return device


def fuse_activations(model: Any) -> Any:
    for name, module in list(model.named_modules()):
        if type(module).__name__ in UNFUSED_GELUS:
            model.set_submodule(name, torch.nn.GELU(approximate="tanh"))
    return model


def load_model(source: dict[str, Any], dtype: str, parameters: int, device: str) -> Any:
    torch_dtype = getattr(torch, dtype)
    try:
        model, report = AutoModelForCausalLM.from_pretrained(
            **source,
            dtype=torch_dtype,
            device_map=place(device, parameters * torch_dtype.itemsize),
            attn_implementation=os.environ.get("SPELLSWEEP_ATTENTION"),
            output_loading_info=True,
        )
    except Exception as error:
        # A download may go through on another attempt; a folder stays as it is.
        if is_out_of_memory(error) or (isinstance(error, OSError) and source["revision"]):
            raise
        fix = (
            " Install it in a Python that SPELLSWEEP_PYTHON names." if isinstance(error, ImportError) else ""
        )
        raise UnusableModel(f"its weights don't load: {error}{fix}") from error
    if missing := sorted(report["missing_keys"]):
        raise UnusableModel(f"its checkpoint lacks weights, such as {missing[0]}. Scores would be random.")
    return fuse_activations(model).eval()
