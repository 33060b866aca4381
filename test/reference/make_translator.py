"""Saves a tiny model with NLLB's architecture and tokenizer, which knows one sentence in two pivots by heart.

The English of each trip differs, so a wrong source or target language gives a wrong text.
"""

import sys

import torch
import transformers as hf
from torch.nn.utils.rnn import pad_sequence

SEED = "Is it new?"
TRIPS = {"deu_Latn": ("Ist es neu?", "Is this new?"), "fra_Latn": ("Ist es neu?", "Is that new?")}
LESSONS = [
    lesson
    for pivot, (there, back) in TRIPS.items()
    for lesson in (("eng_Latn", SEED, pivot, there), (pivot, there, "eng_Latn", back))
]

letters = sorted({"▁", *"".join(text + other for _, text, _, other in LESSONS).replace(" ", "")})
vocabulary = {token: place for place, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *letters])}
tokenizer = hf.NllbTokenizer(vocab=vocabulary, extra_special_tokens=["eng_Latn", *TRIPS])


def encode(language, text):
    tokenizer.src_lang = language
    return torch.tensor(tokenizer.encode(text))


inputs = pad_sequence(
    [encode(language, text) for language, text, _, _ in LESSONS], True, tokenizer.pad_token_id
)
labels = pad_sequence([encode(language, text) for _, _, language, text in LESSONS], True, -100)

torch.manual_seed(0)
sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 64, "layerdrop": 0.0}
model = hf.M2M100ForConditionalGeneration(
    hf.M2M100Config(
        vocab_size=len(tokenizer),
        d_model=64,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
).eval()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
for _ in range(300):
    optimizer.zero_grad()
    model(input_ids=inputs, attention_mask=inputs != tokenizer.pad_token_id, labels=labels).loss.backward()
    optimizer.step()
for part in (model, tokenizer):
    part.save_pretrained(sys.argv[1])
