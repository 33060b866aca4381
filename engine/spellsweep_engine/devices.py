"""Chooses the device and says why a GPU can't be used, importing torch only where there may be one."""

import os
import re
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

# The drivers of NVIDIA and AMD. WSL has its own file for graphics of any make.
DRIVER_FILES = ("/dev/nvidiactl", "/dev/kfd")
WSL_FILE = "/dev/dxg"
PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA_VENDOR, DISPLAY_CLASS = "0x10de", "0x03"
# The share of a GPU's memory that weights may take. The rest is for the passes.
WEIGHTS_SHARE = 0.75


def choose_device() -> str:
    if chosen := os.environ.get("SPELLSWEEP_DEVICE"):
        return chosen
    if sys.platform == "linux" and not any(map(os.path.exists, (*DRIVER_FILES, WSL_FILE))):
        return "cpu"
    import torch

    if not cuda_fault():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


@cache
def cuda_fault() -> str | None:
    """Why PyTorch sees no GPU. It tells that only in a warning, and only once."""
    import torch

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return None
    if not (torch.version.cuda or torch.version.hip):
        return "this PyTorch was built without GPU support"
    build = f"CUDA {torch.version.cuda}" if torch.version.cuda else f"ROCm {torch.version.hip}"
    said = f" ({str(caught[0].message).split('. ')[0]})" if caught else ""
    return f"it needs a card and a driver for {build}{said}"


def has_nvidia_card() -> bool:
    return any(
        vendor.read_text().startswith(NVIDIA_VENDOR)
        and vendor.with_name("class").read_text().startswith(DISPLAY_CLASS)
        for vendor in PCI_DEVICES.glob("*/vendor")
    )


def unused_gpu() -> str | None:
    """Why the CPU was taken on a machine with a GPU, unless that is what the user asked for."""
    if os.environ.get("SPELLSWEEP_DEVICE") or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return None
    if any(map(os.path.exists, DRIVER_FILES)):
        return cuda_fault()
    return "its driver is not loaded, or this container was not given the card" if has_nvidia_card() else None


def has_kernels(capability: tuple[int, int], architectures: list[str]) -> bool:
    """Compiled code (sm_80) runs on later cards of its major version, and PTX (compute_80) on all later."""
    for kind, major, minor in re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(architectures)):
        if (int(major), int(minor)) <= capability and (kind == "compute" or int(major) == capability[0]):
            return True
    return False


def unsupported_gpu() -> str | None:
    """PyTorch lists a card that is too old or too new for it, and fails only at the first operation."""
    import torch

    architectures = torch.cuda.get_arch_list()
    if not (torch.version.cuda and architectures):
        return None
    for index in range(torch.cuda.device_count()):
        major, minor = torch.cuda.get_device_capability(index)
        if not has_kernels((major, minor), architectures):
            name, built = torch.cuda.get_device_name(index), ", ".join(architectures)
            return f"the {name} is an sm_{major}{minor} card, and it has kernels only for {built}"
    return None


def weights_room(device: str) -> float:
    """The bytes that a model's weights may take on all the GPUs."""
    if device not in ("cuda", "mps"):
        return 0
    import torch

    if device == "mps":
        return WEIGHTS_SHARE * int(torch.mps.recommended_max_memory())
    cards = range(torch.cuda.device_count())
    return WEIGHTS_SHARE * sum(int(torch.cuda.mem_get_info(index)[1]) for index in cards)


def describe_device() -> dict[str, Any]:
    device = choose_device()
    if device != "cuda":
        return {
            "device": device,
            "deviceNames": [device],
            "gpuFault": unused_gpu() if device == "cpu" else None,
        }
    import torch

    if fault := cuda_fault():
        return {"device": device, "deviceNames": [], "gpuFault": fault}
    names = [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]
    return {"device": device, "deviceNames": names, "gpuFault": unsupported_gpu()}


def avoid_cudnn_attention() -> None:
    """PyTorch prefers cuDNN from the H100 on. It plans for each new shape, and ours rarely repeat."""
    import torch

    torch.backends.cuda.enable_cudnn_sdp(False)
