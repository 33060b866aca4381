"""Converts a SmolLM2 model's folder to a GGUF file in float32: make_gguf.py FOLDER FILE."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np

folder, out = Path(sys.argv[1]), sys.argv[2]
config = json.loads((folder / "config.json").read_text())
layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
writer = gguf.GGUFWriter(out, "llama")
writer.add_block_count(layers)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(vocabulary)
types = [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary]
writer.add_token_types(types)
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

content = (folder / "model.safetensors").read_bytes()
start = 8 + int.from_bytes(content[:8], "little")
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, stored in json.loads(content[8:start]).items():
    if name == "__metadata__":
        continue
    assert stored["dtype"] == "BF16"
    begin, end = stored["data_offsets"]
    # A bfloat16 is the upper half of a float32.
    halves = np.frombuffer(content[start + begin : start + end], np.uint16)
    weights = (halves.astype(np.uint32) << 16).view(np.float32).reshape(stored["shape"])
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # transformers rotates the two halves of a head against each other, and llama.cpp neighbouring rows.
        size = config["hidden_size"] // heads
        weights = weights.reshape(-1, 2, size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
