"""Saves copies of a model with as much Gaussian noise in its weights as raises a text's loss by 3%.

Usage: noisy.py MODEL DOCUMENTS.jsonl FOLDER DRAWS. Odd draws spare the two embedding layers.
"""

import json
import sys
from pathlib import Path

import torch
import transformers as hf

RISE, TOLERANCE = 0.03, 0.002

name, documents, folder, draws = sys.argv[1:]
torch.set_grad_enabled(False)
tokenizer = hf.AutoTokenizer.from_pretrained(name)
model = hf.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
texts = [json.loads(line)["text"] for line in Path(documents).read_text().splitlines()]
tokens = [torch.tensor([[tokenizer.eos_token_id, *tokenizer.encode(text)]]) for text in texts]
matrices = {key: weight for key, weight in model.named_parameters() if weight.dim() == 2}
clean = {key: weight.clone() for key, weight in matrices.items()}


def loss() -> float:
    return float(sum(model(ids, labels=ids).loss * (ids.shape[1] - 1) for ids in tokens))


def add_noise(draw: int, size: float) -> None:
    torch.manual_seed(draw)
    for key, weight in matrices.items():
        is_spared = draw % 2 == 1 and ".layers." not in key
        weight.copy_(clean[key] + (0 if is_spared else size * clean[key].std() * torch.randn_like(weight)))


base = loss()
sizes = [0.01, 0.02]
for draw in range(int(draws)):
    while True:
        add_noise(draw, sizes[draw % 2])
        rise = loss() / base - 1
        print(f"draw {draw}: noise of {sizes[draw % 2]:.4f} raises the loss by {rise:.4f}", file=sys.stderr)
        if abs(rise - RISE) < TOLERANCE:
            break
        # The loss rises with about the square of the noise.
        sizes[draw % 2] *= (RISE / max(rise, RISE / 10)) ** 0.48
    for part in (model, tokenizer):
        part.save_pretrained(Path(folder, f"noise-{draw}"))
