"""Kernels are code that transformers and bitsandbytes download from the Hub and run, unasked."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from .failures import unusable_on_failure
from .files import ModelFiles

# What transformers asks for, by quantisation. Which of them a machine needs depends on its device.
KERNELS = {
    "mxfp4": ("gpt-oss-triton-kernels", "megablocks"),
    "fp8": ("finegrained-fp8", "deep-gemm"),
    "mxfp8": ("finegrained-fp8", "deep-gemm"),
    "nvfp4": ("nvfp4-gemm",),
    "fbgemm_fp8": ("fp8-fbgemm",),
    "eetq": ("quantization-eetq",),
    "metal": ("mlx-quantization-metal-kernels",),
}


def forbid_kernels() -> None:
    """All such downloads go through one package, which the libraries now take for absent."""
    sys.modules["kernels"] = None  # type: ignore[assignment]
    os.environ["USE_HUB_KERNELS"] = "NO"


def quantization_of(files: ModelFiles) -> str | None:
    config = files.read_json("config.json")
    settings = config.get("quantization_config") or (config.get("text_config") or {}).get(
        "quantization_config"
    )
    return (settings or {}).get("quant_method")


def fetch_kernels(files: ModelFiles) -> None:
    """Downloads the builds for this machine of the kernels that a model may need, without running them."""
    names = KERNELS.get(quantization_of(files) or "")
    if not names or not find_spec("kernels"):
        return
    from kernels import install_kernel
    from transformers.integrations.hub_kernels import _HUB_KERNEL_MAPPING

    versions = {entry["repo_id"]: entry.get("version", 1) for entry in _HUB_KERNEL_MAPPING.values()}
    for repository in (f"kernels-community/{name}" for name in names):
        # A kernel without a build for this machine is one for another device.
        with unusable_on_failure(f"its kernel {repository} can't be fetched"), suppress(FileNotFoundError):
            install_kernel(repository, version=versions.get(repository, 1))


def expansion_warnings(files: ModelFiles, model: Any) -> list[str]:
    """transformers expands weights that it has no kernels for, and only logs that."""
    method = quantization_of(files)
    if method not in KERNELS or getattr(model, "is_quantized", False):
        return []
    if not files.allow_remote_code:
        cause = "They stay packed only with kernel code from the Hub, which needs --allow-remote-code."
    elif not find_spec("kernels"):
        cause = "They stay packed only with the Python package kernels, which is not installed."
    else:
        cause = "This device or this version of Triton has no kernels for them."
    dtype = str(model.dtype).removeprefix("torch.")
    size = model.get_memory_footprint() / 1e9
    return [f"is scored with its {method.upper()} weights expanded to {dtype}, in {size:.1f} GB. {cause}"]
