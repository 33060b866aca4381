"""Puts a model's weights on the device."""

import os
from typing import Any

import torch

from .adapters import adapter_warnings
from .checkpoint import MORE_MEMORY, devices_of, load_weights
from .describe import loader_of, read_config
from .devices import WEIGHTS_SHARE
from .files import ModelFiles


def device_map(device: str, weight_bytes: int) -> str:
    if device == "cuda" and weight_bytes > WEIGHTS_SHARE * torch.cuda.mem_get_info()[0]:
        return "auto"
    return device


def gpu_warnings(model: Any) -> list[str]:
    """Says so where the model is slower than the machine's GPUs suggest."""
    used, visible = devices_of(model), torch.cuda.device_count()
    if "cpu" in used:
        return [
            "doesn't fit in the free GPU memory, so weights are offloaded to main memory and scoring is "
            f"many times slower. {MORE_MEMORY}"
        ]
    if len(used) < visible:
        return [
            f"uses {len(used)} of {visible} GPUs. To use them all, run a fleet's workers with "
            f"`spellsweep worker --gpus-per-worker {len(used)}`."
        ]
    return []


def keep_soft_cap(model: Any) -> None:
    """SDPA can't cap attention scores. transformers 5.17 gives it to Gemma 2, and drops the cap."""
    capped = any(getattr(module, "attn_logit_softcapping", None) for module in model.modules())
    if capped and model.config._attn_implementation == "sdpa":
        model.set_attn_implementation("eager")


def load_model(files: ModelFiles, dtype: str, parameters: int, device: str) -> tuple[Any, list[str]]:
    """The model, and warnings that each go on from its name."""
    torch_dtype = getattr(torch, dtype)
    model, unused = load_weights(
        loader_of(read_config(files)),
        files,
        dtype=torch_dtype,
        device_map=device_map(device, parameters * torch_dtype.itemsize),
        attn_implementation=os.environ.get("SPELLSWEEP_ATTENTION"),
    )
    keep_soft_cap(model)
    warnings = gpu_warnings(model) if device == "cuda" else []
    if unused:
        warnings.append(
            f"is scored without {len(unused)} of its stored weights, such as {unused[0]}: "
            "its config.json has no use for them in a language model."
        )
    if files.adapter:
        warnings += adapter_warnings(files, files.adapter)
    return model, warnings
