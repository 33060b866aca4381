"""Saves a small random Llama, and a LoRA for it, as trainers leave them, into the folder given."""

import json
import shutil
import sys
from pathlib import Path

import peft
import torch
import transformers as hf
from safetensors.torch import load_file, save_file
from tokenizers.pre_tokenizers import ByteLevel

ROOT = Path(sys.argv[1])
LETTERS = ["<|endoftext|>", *sorted(ByteLevel.alphabet())]
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
MODEL = "model.safetensors"
FSDP = "_fsdp_wrapped_module."


def tokenizer():
    return hf.GPT2Tokenizer(vocab={letter: index for index, letter in enumerate(LETTERS)}, merges=[])


def llama(seed=0, tied=True):
    torch.manual_seed(seed)
    config = hf.LlamaConfig(vocab_size=len(LETTERS), tie_word_embeddings=tied, initializer_range=0.2, **SIZES)
    return hf.LlamaForCausalLM(config)


def save(name, model, words=None, **options):
    model.save_pretrained(ROOT / name, **options)
    (words or tokenizer()).save_pretrained(ROOT / name)


def edit(file, change):
    (ROOT / file).write_text(json.dumps(change(json.loads((ROOT / file).read_text()))))


def rewritten(name, source, change, pickled=None):
    """A copy of a folder with other tensors. `pickled` names a .bin file to save them in."""
    shutil.copytree(ROOT / source, ROOT / name)
    for file in (ROOT / name).glob("*.safetensors"):
        tensors = {key: value.contiguous().clone() for key, value in change(load_file(file)).items()}
        file.unlink()
        if pickled:
            torch.save(tensors, file.with_name(pickled))
        else:
            save_file(tensors, file, {"format": "pt"})


def renamed(rename):
    return lambda tensors: {rename(key): value for key, value in tensors.items()}


def changed(change):
    return lambda tensors: {key: change(value) for key, value in tensors.items()}


def wrapped_inside(key):
    return FSDP + key.replace(".self_attn", f".{FSDP}_checkpoint_wrapped_module.self_attn")


def trained(model, **settings):
    torch.manual_seed(1)
    adapted = peft.get_peft_model(
        model, peft.LoraConfig(r=4, target_modules=["q_proj", "v_proj"], **settings)
    )
    adapted.peft_config["default"].base_model_name_or_path = str(
        ROOT / ("a" if model.config.tie_word_embeddings else "untied")
    )
    for weight in adapted.parameters():
        if weight.requires_grad:
            weight.add_(torch.randn_like(weight) * 0.1)
    return adapted


def plain_equal(adapted):
    """An ordinary model with the adapter's sums worked out here, and not by peft."""
    model = hf.LlamaForCausalLM(adapted.config)
    for path, layer in model.named_modules():
        if hasattr(layer, "weight"):
            own = adapted.get_base_model().get_submodule(path)
            if isinstance(own, peft.tuners.lora.LoraLayer):
                update = own.lora_B["default"].weight @ own.lora_A["default"].weight
                layer.weight.copy_(own.base_layer.weight + own.scaling["default"] * update)
            elif tokens := getattr(own, "token_adapter", None):
                layer.weight.copy_(tokens.base_layer.weight)
                layer.weight[tokens.token_indices["default"]] = tokens.trainable_tokens_delta["default"]
            else:
                layer.weight.copy_(own.weight)
    return model


def save_models():
    save("a", llama())
    save("b", llama(1))
    save("untied", llama(tied=False))
    save("a-shards", llama(), max_shard_size="70KB")
    save("b-shards", llama(1), max_shard_size="50KB")
    # As the Hub's older .bin files are: with the tied layer, and perhaps in another dtype.
    for name, state in (("a", llama()), ("b", llama(1)), ("a-half", llama().half())):
        rewritten(f"{name}-bin", "a", lambda _, state=state: state.state_dict(), "pytorch_model.bin")
    rewritten("body-bin", "a", renamed(lambda key: key.removeprefix("model.")), "pytorch_model.bin")

    rewritten("compiled", "a", renamed(lambda key: f"_orig_mod.{key}"))
    rewritten("stacked", "a", renamed(lambda key: f"module._orig_mod.{key}"), "pytorch_model.bin")
    rewritten("inner", "a-shards", renamed(wrapped_inside))
    edit(
        f"inner/{MODEL}.index.json",
        lambda index: {**index, "weight_map": renamed(wrapped_inside)(index["weight_map"])},
    )
    average = {f"module.{key}": value for key, value in load_file(ROOT / "b" / MODEL).items()}
    rewritten("averaged", "a", lambda tensors: {**tensors, **average})
    rewritten("unknown-prefix", "a", renamed(lambda key: f"student.{key}"))

    rewritten("empty", "a", changed(lambda _: torch.zeros(0)))
    rewritten("flattened", "a", changed(lambda value: value.flatten()[: value.numel() // 2]))
    rewritten("flat-param", "a", lambda _: {f"{FSDP}_flat_param": torch.zeros(999)})


def save_adapters():
    lora = trained(llama())
    lora.save_pretrained(ROOT / "lora")
    save("lora-merged", plain_equal(lora))
    rewritten("lora-bin", "lora", dict, "adapter_model.bin")
    rewritten("lora-later-bin", "lora", changed(lambda value: value * 2), "adapter_model.bin")
    rewritten("lora-compiled", "lora", renamed(lambda key: f"_orig_mod.{key}"))
    as_state = renamed(lambda key: "module." + wrapped_inside(key).replace(".weight", ".default.weight"))
    rewritten("lora-state", "lora", as_state, "adapter_model.bin")
    rewritten(
        "lora-on-compiled", "lora", renamed(lambda key: key.replace("model.model.", "model._orig_mod.model."))
    )
    paths = [f"_orig_mod.model.layers.{layer}.self_attn.{name}_proj" for layer in (0, 1) for name in "qv"]
    edit("lora-on-compiled/adapter_config.json", lambda config: {**config, "target_modules": paths})
    rewritten("lora-empty", "lora", changed(lambda _: torch.zeros(0)))
    rewritten("lora-none", "lora", lambda _: {})
    rewritten("lora-flattened", "lora", changed(torch.flatten))

    words = tokenizer()
    words.add_tokens(["parcel", "yes"])
    added = [len(LETTERS), len(LETTERS) + 1]
    for name, tied, indices, whole in (
        ("tokens", True, added, True),
        ("tokens-alone", True, added, False),
        ("tokens-untied", False, {"embed_tokens": added, "lm_head": added}, False),
        ("tokens-half-saved", False, added, False),
    ):
        model = llama(tied=tied)
        model.resize_token_embeddings(len(words), mean_resizing=False)
        adapted = trained(model, trainable_token_indices=indices)
        save(name, adapted, words, save_embedding_layers=whole)
        save(f"{name}-merged", plain_equal(adapted), words)


def save_mxfp4():
    """gpt-oss keeps its experts' weights as pairs of 4-bit numbers, with a power of two for every 32."""
    torch.manual_seed(0)
    sizes = {
        **SIZES,
        "num_key_value_heads": 2,
        "head_dim": 16,
        "num_local_experts": 2,
        "num_experts_per_tok": 1,
    }
    model = hf.GptOssForCausalLM(hf.GptOssConfig(vocab_size=len(LETTERS), initializer_range=0.2, **sizes))
    values = torch.tensor([sign * size for sign in (1, -1) for size in (0, 0.5, 1, 1.5, 2, 3, 4, 6)])
    packed = {}
    for key, weight in model.state_dict().items():
        if key.endswith(("experts.gate_up_proj", "experts.down_proj")):
            codes = torch.randint(16, weight.mT.shape)
            weight.copy_(values[codes].mT / 16)
            blocks = (codes[..., 0::2] + 16 * codes[..., 1::2]).byte().unflatten(-1, (-1, 16))
            packed[f"{key}_blocks"] = blocks
            packed[f"{key}_scales"] = torch.full(blocks.shape[:-1], 127 - 4).byte()
        else:
            packed[key] = weight
    save("expanded", model)
    rewritten("mxfp4", "expanded", lambda _: packed)
    edit("mxfp4/config.json", lambda config: {**config, "quantization_config": {"quant_method": "mxfp4"}})


torch.set_grad_enabled(False)
save_models()
save_adapters()
save_mxfp4()
