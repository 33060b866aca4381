"""Random models of real shapes, random texts, and their plain scores, for gpu.py."""

import json
import random
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import transformers as hf
from spellsweep_engine.scorer import Scorer

Texts = list[list[int]]

OPT, PYTHIA = "OPT-1.3B", "Pythia-1.4B"
SHAPES: dict[str, dict[str, Any]] = {
    OPT: {"model_type": "opt", "ffn_dim": 8192, "num_hidden_layers": 24, "num_attention_heads": 32},
    "BLOOM-1b7": {
        "model_type": "bloom",
        "vocab_size": 250880,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
    },
    "Llama 3.2 1B": {
        "model_type": "llama",
        "vocab_size": 128256,
        "intermediate_size": 8192,
        "num_hidden_layers": 16,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "tie_word_embeddings": True,
    },
    "OLMoE-1B-7B, 4 layers": {"model_type": "olmoe", "intermediate_size": 1024, "num_hidden_layers": 4},
    PYTHIA: {
        "model_type": "gpt_neox",
        "intermediate_size": 8192,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
    },
}
SMALL = {"hidden_size": 64, "ffn_dim": 64, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": 999}
SMALL_NODES, SMALL_PASS = 150, 64
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def build_model(name: str, small: bool) -> Any:
    shape = {"hidden_size": 2048, **SHAPES[name], **(SMALL if small else {})}
    config = hf.AutoConfig.for_model(**shape, pad_token_id=1, bos_token_id=0, eos_token_id=0)
    with torch.device(DEVICE):
        model = hf.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    # Every dtype then holds the same weights, as with a real checkpoint.
    for weight in model.parameters():
        weight.data = weight.data.bfloat16().half().float()
    return model


def copy_in(model: Any, dtype: torch.dtype) -> Any:
    """Buffers, such as rotary frequencies, stay in float32, as they do when transformers loads a model."""
    model = deepcopy(model)
    for weight in model.parameters():
        weight.data = weight.data.to(dtype)
    return model


def scorer_in(model: Any, dtype: torch.dtype) -> Scorer:
    return Scorer(copy_in(model, dtype), as_stored=True)


def random_texts(count: int, length: int, vocabulary: int) -> Texts:
    return [random.choices(range(4, vocabulary), k=length) for _ in range(count)]


def recorded_texts(task: str, vocabulary: int, small: bool) -> Texts:
    """Random texts whose tree has the recorded shape of that task's."""
    depths = json.loads((Path(__file__).parent / "trees.json").read_text())["depths"][task]
    texts, path = list[list[int]](), [0]
    for depth in [*depths[1 : SMALL_NODES if small else None], 0]:
        if depth < len(path):
            texts.append([*path, random.randrange(4, vocabulary)])
        path = [*path[:depth], random.randrange(4, vocabulary)]
    return texts


def plain_logprobs(model: Any, text: list[int]) -> torch.Tensor:
    """Of every token of the vocabulary, in the place of each of the text's but the first."""
    return model(torch.tensor([text[:-1]], device=DEVICE), use_cache=False).logits[0].log_softmax(dim=-1)


def plain_scores(model: Any, text: list[int]) -> torch.Tensor:
    return plain_logprobs(model, text)[range(len(text) - 1), text[1:]].cpu()
