"""Saves small random encoder-decoders, with tokenizers of single characters, into the folder given."""

import string
import sys
from pathlib import Path

import torch
import transformers as hf
from tokenizers.pre_tokenizers import ByteLevel

ROOT = Path(sys.argv[1])


def save(name, config, tokenizer):
    torch.manual_seed(0)
    hf.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(ROOT / name)
    tokenizer.save_pretrained(ROOT / name)


# Like the real one, it knows no braces and no other script.
pieces = ["<pad>", "</s>", "<unk>", "▁", "▁yes", "▁no", *string.ascii_letters, *string.digits, *".,:?!'-"]
t5 = hf.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
t5_sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
save("t5", hf.T5Config(vocab_size=len(t5), decoder_start_token_id=0, **t5_sizes), t5)

letters = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
bart = hf.BartTokenizer(vocab={letter: index for index, letter in enumerate(letters)}, merges=[])
each_side = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in each_side.items()}
sizes |= {"d_model": 32, "max_position_embeddings": 400, "init_std": 0.3}
save("bart", hf.BartConfig(vocab_size=len(bart), **sizes), bart)

# Its decoder starts with a language's code, which its config doesn't name.
mbart = hf.MBartTokenizer(vocab=[(piece, -1.0) for piece in [*letters[:4], *pieces[3:]]], tgt_lang="en_XX")
save("mbart", hf.MBartConfig(vocab_size=len(mbart), **sizes), mbart)

hf.WhisperConfig().save_pretrained(ROOT / "speech")
hf.VisionEncoderDecoderConfig.from_encoder_decoder_configs(hf.ViTConfig(), hf.GPT2Config()).save_pretrained(
    ROOT / "vision"
)
