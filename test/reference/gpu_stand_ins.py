"""Runs the engine's code for GPUs on the CPU and the meta device, and prints what it did as JSON."""

import json
import sys
from types import SimpleNamespace
from unittest.mock import patch

import torch
from accelerate.utils import send_to_device
from spellsweep_engine import loading, tree_attention, tree_masks
from spellsweep_engine.failures import classify
from spellsweep_engine.files import ModelFolder
from transformers import AttentionInterface
from transformers.masking_utils import causal_mask_function


def mask_on_another_device():
    keys, ends = torch.arange(8), torch.full((8,), 8)
    blocks = list(tree_masks.plan_blocks(keys, ends, 8, [slice(0, 4), slice(4, 8)]))
    mask = tree_masks.View(keys, ends, keys, 8, blocks).dense_mask(causal_mask_function, torch.float32)
    moved, states = send_to_device(mask, "meta"), torch.empty((1, 2, 8, 4), device="meta")
    with patch.object(tree_attention, "sdpa", wraps=tree_attention.sdpa) as sdpa:
        AttentionInterface()["sdpa"](torch.nn.Module(), states, states, states, moved)
    return {
        "blockShapes": [list(call.args[4].shape[2:]) for call in sdpa.call_args_list],
        "copiedOnce": send_to_device(mask, "meta") is moved,
        "alteredKeepsBlocks": any(hasattr(altered, "tree_blocks") for altered in (mask + 1, mask.half())),
    }


def load(folder, device_map):
    """Loads as on a GPU for which transformers chose this map."""
    with patch.object(loading, "device_map", return_value=device_map):
        try:
            return loading.load_model(ModelFolder(folder, False), "float32", 1, "cuda")[1]
        except Exception as error:
            return classify(error)


def warnings_of(gpus, **placement):
    with patch("torch.cuda.device_count", return_value=gpus):
        return loading.gpu_warnings(SimpleNamespace(device=torch.device("cuda:0"), **placement))


safetensors, pickled = sys.argv[1:]
on_disk = {"model": "cpu", "lm_head": "disk"}
results = {
    "cudnn": torch.backends.cuda.cudnn_sdp_enabled(),
    "mask": mask_on_another_device(),
    "allGpusUsed": warnings_of(1) + warnings_of(2, hf_device_map={"model": 0, "lm_head": 1}),
    "idleGpus": warnings_of(4),
    "inMainMemory": load(safetensors, "cpu") + warnings_of(1, hf_device_map={"model": 0, "lm_head": "cpu"}),
    "onDisk": [load(safetensors, on_disk), load(pickled, on_disk)],
}
print(json.dumps(results))
