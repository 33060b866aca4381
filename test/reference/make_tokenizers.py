"""Saves small random models into the folder given. All have the same weights, and each its own quirk."""

import json
import string
import sys
from pathlib import Path

import sentencepiece
import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

ROOT = Path(sys.argv[1])
SIZE = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
LLAMA = {**SIZE, "vocab_size": 420, "initializer_range": 0.3, "max_position_embeddings": 512}
CORPUS = [
    "The parcel came late, and the box was wet.",
    "Was the buyer happy? Choices: yes, no. Answer: yes",
    "Two faults:\n\n1. It leaks.\n\n2. It is 10 years old.",
] * 3
SPECIAL = ["<s>", "</s>", "<unk>", "<pad>"]
NAMED = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
BYTES = pre_tokenizers.ByteLevel.alphabet()


def trained(pre_tokenizer, decoder, alphabet, special=SPECIAL, **settings):
    tokenizer = Tokenizer(models.BPE(**settings))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizer, decoder
    trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=special, initial_alphabet=alphabet)
    tokenizer.train_from_iterator(CORPUS, trainer)
    return tokenizer


def bytewise(alphabet=BYTES, special=SPECIAL, **settings):
    """Splits digits off, as SmolLM2's does."""
    steps = [pre_tokenizers.Digits(individual_digits=True), pre_tokenizers.ByteLevel(add_prefix_space=False)]
    return trained(pre_tokenizers.Sequence(steps), decoders.ByteLevel(), alphabet, special, **settings)


def save(name, tokenizer, settings=NAMED, config=None, **changes):
    torch.manual_seed(0)
    config = config or hf.LlamaConfig(**LLAMA, bos_token_id=0, eos_token_id=1)
    loader = hf.AutoModelForSeq2SeqLM if config.is_encoder_decoder else hf.AutoModelForCausalLM
    loader.from_config(config).save_pretrained(ROOT / name)
    if tokenizer:
        tokenizer.save(str(ROOT / name / "tokenizer.json"))
    write(name, "tokenizer_config.json", {"tokenizer_class": "PreTrainedTokenizerFast", **settings})
    for file in ("config.json", "generation_config.json"):
        write(name, file, {**json.loads((ROOT / name / file).read_text()), **changes})


def write(name, file, content):
    (ROOT / name / file).write_text(json.dumps(content))


save("plain", bytewise())
for name in ("GPT2", "Qwen2", "Llama", "CodeLlama", "Bert", "T5", "ByT5"):
    save(name, bytewise(), {**NAMED, "tokenizer_class": f"{name}Tokenizer"})
t5 = hf.T5Config(vocab_size=420, d_model=32, d_ff=64, d_kv=8, num_layers=2, decoder_start_token_id=3)
save("two-sided", bytewise(), {**NAMED, "tokenizer_class": "GPT2Tokenizer"}, t5)
save("capped", bytewise(), config=hf.Gemma2Config(**LLAMA, head_dim=16, num_key_value_heads=2))

added = {"410": {"content": "<note>", "special": False}, "411": {"content": "<end>", "special": True}}
save("added", bytewise(), {**NAMED, "tokenizer_class": "GPT2Tokenizer", "added_tokens_decoder": added})
save("added-apart", bytewise(), {**NAMED, "tokenizer_class": "GPT2Tokenizer"})
write("added-apart", "added_tokens.json", {"<note>": 410})

left_over = bytewise()
left_over.model.dropout = 0.5
left_over.enable_truncation(8)
left_over.enable_padding(length=90, pad_id=3, pad_token="<pad>")
SIDES = {"padding_side": "left", "truncation_side": "left", "model_max_length": 8}
TRAINING = {**NAMED, **SIDES, "add_eos_token": True, "add_prefix_space": True, "split_special_tokens": True}
save("left-over", left_over, TRAINING)
save("no-cache", bytewise(), use_cache=False, gradient_checkpointing=True, attention_dropout=0.5)
save("outputs", bytewise(), return_dict=False, output_hidden_states=True, output_attentions=True)
save("flash", bytewise(), attn_implementation="flash_attention_2")

SAMPLING = {"enable_sampling": True, "alpha": 0.1, "nbest_size": -1}
for name, sampling in (("pieces", {}), ("sampled-pieces", SAMPLING)):
    save(name, None, {**NAMED, "tokenizer_class": "LlamaTokenizer", "sp_model_kwargs": sampling})
    with open(ROOT / name / "tokenizer.model", "wb") as file:
        options = {"vocab_size": 200, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(CORPUS), model_writer=file, **options)

save("base", bytewise(), {"eos_token": "<s>"})
save("tuned", bytewise(), {"eos_token": "</s>"})
save("bare", bytewise(), {})
save("invented", bytewise(), {"tokenizer_class": "GPT2Tokenizer", "eos_token": "</s>"})
save("cleared", bytewise(special=["<|endoftext|>", *SPECIAL[1:]]), {"eos_token": "</s>"}, bos_token_id=None)
save("default-id", bytewise(), {"eos_token": "<s>"}, bos_token_id=3)
save("nameless", bytewise(), {}, bos_token_id=None, eos_token_id=None)

ASCII = (pre_tokenizers.Metaspace(), decoders.Metaspace(), list(string.printable))
save("unknown", trained(*ASCII, unk_token="<unk>"), {"bos_token": "<s>"})
save("dropping", trained(*ASCII))
save("few-bytes", bytewise([*string.printable, "è"]))
lowering = bytewise()
lowering.normalizer = normalizers.Lowercase()
save("lowering", lowering)
