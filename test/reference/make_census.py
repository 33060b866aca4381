"""Saves a small random model of every causal type in transformers that can be shrunk, into the folder given.

census.json there lists the types that were built, and why the others were not.
"""

import json
import sys
from pathlib import Path

import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

VOCABULARY, MOST_PARAMETERS = 320, 20e6
# Each setting of these names that a config has gets that value.
SMALL = {
    VOCABULARY: "vocab_size vocab_size_per_layer_input unpadded_vocab_size",
    512: "max_position_embeddings n_positions max_seq_len",
    64: "hidden_size n_embd d_model emb_dim dim embedding_dim embedding_size lru_width word_embed_proj_dim "
    "attention_hidden_size intermediate_size ffn_dim n_inner dff d_inner decoder_ffn_dim encoder_ffn_dim "
    "ffn_hidden_size intermediate_size_mlp dense_intermediate_size shared_intermediate_size "
    "input_embedding_size output_embedding_size",
    # An indexer with few heads scores many keys as exactly 0, and its choice among those is arbitrary.
    48: "index_n_heads",
    32: "moe_intermediate_size shared_expert_intermediate_size moe_shared_expert_intermediate_size "
    "expert_ffn_hidden_size q_lora_rank kv_lora_rank o_lora_rank",
    # Windows that the texts reach past.
    24: "sliding_window window_size attention_window_size attention_chunk_size keep_window_size "
    "sliding_window_size index_topk floor_scale",
    16: "head_dim d_head kv_channels v_head_dim global_head_dim swa_head_dim linear_key_head_dim "
    "linear_value_head_dim index_head_dim hidden_size_per_layer_input mamba_d_state state_size "
    "ssm_state_size linear_head_dim",
    8: "qk_rope_head_dim qk_nope_head_dim rotary_dim",
    4: "num_hidden_layers n_layer n_layers num_layers num_blocks decoder_layers encoder_layers "
    "num_attention_heads n_head n_heads num_heads attention_heads decoder_attention_heads "
    "encoder_attention_heads num_experts num_local_experts n_routed_experts moe_num_experts "
    "linear_num_key_heads linear_num_value_heads linear_num_heads zero_expert_num",
    2: "num_key_value_heads num_experts_per_tok num_experts_per_token moe_k moe_topk top_k_experts",
    1: "n_group topk_group n_groups mamba_n_groups first_k_dense_replace",
    0: "num_kv_shared_layers pad_token_id bos_token_id eos_token_id",
}
MAMBA2 = {"mamba_n_heads": 8, "mamba_d_head": 16}
JAMBA = {"attn_layer_period": 2, "attn_layer_offset": 1}
# What some types need besides, mostly so that four layers hold each of their kinds.
OWN = {
    "bamba": {**MAMBA2, "attn_layer_indices": [1, 3]},
    "dots1": {"n_shared_experts": 1},
    "falcon_h1": {**MAMBA2, "mamba_d_ssm": 128},
    "gemma3_text": {"layer_types": ["sliding_attention", "full_attention"] * 2},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]]},
    "granitemoehybrid": {**MAMBA2, "layer_types": ["mamba", "attention"] * 2},
    "jamba": JAMBA,
    "lfm2": {"layer_types": ["conv", "full_attention"] * 2},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"] * 2},
    "mamba2": {"num_heads": 8},
    "nemotron_h": {"mamba_num_heads": 8, "mamba_head_dim": 16},
    "zamba": {**JAMBA, "num_hidden_layers": 6, "attention_hidden_size": 128},
    "zamba2": {"layers_block_type": ["mamba", "hybrid"] * 2, "attention_hidden_size": 128},
    "zaya": {"num_experts_per_tok": 1},
}
SETTINGS = {name: value for value, names in SMALL.items() for name in names.split()}


def shrunk(config_class):
    usual = vars(config_class())
    settings = {name: value for name, value in SETTINGS.items() if name in usual}
    if "kv_lora_rank" in usual:
        # Latent attention has a key for every head, and works out its own head size.
        settings["num_key_value_heads"] = 4
        settings.pop("head_dim", None)
    for name, inner in usual.items():
        if isinstance(inner, hf.PreTrainedConfig):
            settings[name] = shrunk(type(inner)).to_dict()
    if "is_decoder" in usual:
        settings["is_decoder"] = True
    return config_class(**{**settings, **OWN.get(config_class.model_type, {})})


def build(kind, folder):
    config = shrunk(hf.CONFIG_MAPPING[kind])
    with torch.device("meta"):
        parameters = hf.AutoModelForCausalLM.from_config(config).num_parameters()
    if parameters > MOST_PARAMETERS:
        raise ValueError(f"it still has {parameters} parameters")
    model = hf.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    # Weights are large, so that a wrong mask, position or state changes scores by more than the tolerance.
    for name, weight in model.named_parameters():
        if weight.ndim > 1 and weight.is_floating_point() and "A_log" not in name:
            weight.normal_(std=weight.shape[-1] ** -0.5)
    if not model(torch.arange(1, 60)[None], use_cache=False).logits.isfinite().all():
        raise ValueError("its logits are not finite")
    model.save_pretrained(folder)


hf.logging.set_verbosity_error()
hf.logging.disable_progress_bar()
torch.set_grad_enabled(False)
trained = ByteLevelBPETokenizer()
trained.train_from_iterator([__doc__] * 2, vocab_size=VOCABULARY, special_tokens=["<s>"], show_progress=False)
tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer, bos_token="<s>", eos_token="<s>")
root, built, unbuilt = Path(sys.argv[1]), [], {}
for kind in sys.argv[2:] or sorted(MODEL_FOR_CAUSAL_LM_MAPPING_NAMES):
    torch.manual_seed(0)
    try:
        build(kind, root / kind)
    except Exception as error:
        unbuilt[kind] = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    else:
        tokenizer.save_pretrained(root / kind)
        built.append(kind)
(root / "census.json").write_text(json.dumps({"built": built, "unbuilt": unbuilt}, indent=1))
