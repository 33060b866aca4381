"""Chooses the device, importing torch only where there may be a GPU."""

import os
import sys

GPU_DEVICE_FILES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


def choose_device() -> str:
    if chosen := os.environ.get("SPELLSWEEP_DEVICE"):
        return chosen
    if sys.platform == "linux" and not any(map(os.path.exists, GPU_DEVICE_FILES)):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def device_names(device: str) -> list[str]:
    if device != "cuda":
        return [device]
    import torch

    return [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]
