"""Saves small random models of real architectures, with real tokenizers, into the folder given."""

import sys
from pathlib import Path

import torch
import transformers as hf

GPT2, SMOL = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M"
# SentencePiece: one with 250,002 tokens that adds a start token, and one that has none.
XLMR, T5 = "FacebookAI/xlm-roberta-base", "google-t5/t5-small"

# Weights are large, so that a wrong mask or position changes scores by far more than the tolerance.
SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}
LLAMA = {**SIZE, "intermediate_size": 64, "num_key_value_heads": 2, "max_position_embeddings": 512}
OPT = {**SIZE, "ffn_dim": 64, "init_std": 0.3, "max_position_embeddings": 512}
DELTA = {
    "layer_types": ["linear_attention", "full_attention"],
    **dict.fromkeys(("linear_key_head_dim", "linear_value_head_dim"), 8),
    **dict.fromkeys(("linear_num_key_heads", "linear_num_value_heads"), 2),
}
# Large enough for oneDNN, and so many that a small pass leaves some without a token.
EXPERTS = {"intermediate_size": 2048, "num_local_experts": 16, "num_experts_per_tok": 2}
MODELS = {
    "tiny": (GPT2, hf.GPT2Config, {**SIZE, "n_positions": 512}),
    "other": (GPT2, hf.GPT2Config, {**SIZE, "n_positions": 512}),
    "nan": (GPT2, hf.GPT2Config, {**SIZE, "n_positions": 512, "tie_word_embeddings": False}),
    "opt": (GPT2, hf.OPTConfig, {**OPT, "word_embed_proj_dim": 32}),
    "opt-350m": (GPT2, hf.OPTConfig, {**OPT, "word_embed_proj_dim": 16, "do_layer_norm_before": False}),
    "bloom": (GPT2, hf.BloomConfig, SIZE),
    "sliding": (SMOL, hf.MistralConfig, {**LLAMA, "sliding_window": 48}),
    "scaled": (SMOL, hf.GraniteConfig, {**LLAMA, "logits_scaling": 4.0}),
    "capped": (SMOL, hf.Gemma2Config, {**LLAMA, "head_dim": 8, "final_logit_softcapping": 3.0}),
    "local": (
        GPT2,
        hf.GPTNeoConfig,
        {**SIZE, "num_layers": 2, "attention_types": [[["global", "local"], 1]]},
    ),
    "recurrent": (GPT2, hf.MambaConfig, {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4}),
    "wide": (XLMR, hf.LlamaConfig, {**LLAMA, "max_position_embeddings": 4096, "tie_word_embeddings": True}),
    "no-start": (T5, hf.LlamaConfig, LLAMA),
    "sinks": (SMOL, hf.GptOssConfig, {**LLAMA, "head_dim": 8, "num_local_experts": 4, "sliding_window": 8}),
    "hybrid": (SMOL, hf.Qwen3_5TextConfig, {**LLAMA, **DELTA, "head_dim": 16}),
    "experts": (SMOL, hf.GptOssConfig, {**LLAMA, **EXPERTS, "head_dim": 8}),
    "magnifying": (
        GPT2,
        hf.MambaConfig,
        {"hidden_size": 64, "num_hidden_layers": 4, "state_size": 4, "initializer_range": 2.0},
    ),
}

for seed, (name, (tokenizer_id, config_class, settings)) in enumerate(MODELS.items()):
    torch.manual_seed(seed)
    tokenizer = hf.AutoTokenizer.from_pretrained(tokenizer_id)
    model = hf.AutoModelForCausalLM.from_config(config_class(vocab_size=len(tokenizer), **settings))
    if name == "nan":
        model.get_input_embeddings().weight.data[tokenizer.encode(" volcano")] = torch.nan
    for part in (model, tokenizer):
        part.save_pretrained(Path(sys.argv[1]) / name)

nf4 = hf.BitsAndBytesConfig(
    load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=torch.float32
)
source, target = Path(sys.argv[1]) / "opt", Path(sys.argv[1]) / "quantised"
hf.AutoModelForCausalLM.from_pretrained(source, quantization_config=nf4).save_pretrained(target)
hf.AutoTokenizer.from_pretrained(source).save_pretrained(target)
