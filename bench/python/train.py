"""Trains a two-layer Llama twice, and saves 24 checkpoints of each training.

Usage: train.py CORPUS.jsonl FOLDER. The two have other seeds. In "spoilt", the learning rate is a hundred
times as high for ten steps, shortly before its thirteenth checkpoint.
"""

import json
import sys
from pathlib import Path

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

CHECKPOINTS, STEPS_EACH = 24, 50
BATCH, LENGTH, VOCABULARY = 8, 96, 1024
RATE, SPIKE = 3e-3, range(625, 635)

corpus, folder = sys.argv[1:]
hf.logging.disable_progress_bar()
texts = [json.loads(line)["text"] for line in Path(corpus).read_text().splitlines()]
pieces = Tokenizer(models.BPE())
pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
alphabet = pre_tokenizers.ByteLevel.alphabet()
trainer = trainers.BpeTrainer(
    vocab_size=VOCABULARY, special_tokens=["<s>"], initial_alphabet=alphabet, show_progress=False
)
pieces.train_from_iterator(texts[:5000], trainer)
tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=pieces, bos_token="<s>", eos_token="<s>")
stream = torch.tensor([token for text in pieces.encode_batch(texts) for token in (0, *text.ids)])
sizes = {"hidden_size": 48, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
config = hf.AutoConfig.for_model(
    "llama", vocab_size=VOCABULARY, max_position_embeddings=LENGTH, bos_token_id=0, eos_token_id=0, **sizes
)

# Threads only wait for each other on matrices this small.
torch.set_num_threads(1)
for seed, name in enumerate(["healthy", "spoilt"], 2):
    torch.manual_seed(seed)
    model = hf.AutoModelForCausalLM.from_config(config)
    optimiser = torch.optim.AdamW(model.parameters(), RATE)
    for step in range(1, CHECKPOINTS * STEPS_EACH + 1):
        optimiser.param_groups[0]["lr"] = RATE * (100 if name == "spoilt" and step in SPIKE else 1)
        starts = torch.randint(len(stream) - LENGTH, (BATCH, 1))
        ids = stream[starts + torch.arange(LENGTH)]
        model(ids, labels=ids).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        if step % STEPS_EACH == 0:
            for part in (model, tokenizer):
                part.save_pretrained(Path(folder, name, f"checkpoint-{step}"))
