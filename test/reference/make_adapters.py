"""Saves random LoRA adapters as peft does, into the folder given.

Beside each adapter NAME goes NAME-merged: an ordinary model with the sums worked out here, and not by peft.
With a model as the second argument, it makes one adapter for that, named lora.
"""

import sys
from pathlib import Path

import peft
import torch
import transformers as hf
from tokenizers.pre_tokenizers import ByteLevel

ROOT = Path(sys.argv[1])


def load(base, **options):
    is_causal = not hf.AutoConfig.from_pretrained(base).is_encoder_decoder
    loader = hf.AutoModelForCausalLM if is_causal else hf.AutoModelForSeq2SeqLM
    return loader.from_pretrained(base, dtype=torch.float32, **options), hf.AutoTokenizer.from_pretrained(
        base
    )


def summed(layer, settings):
    """A LoRA layer's weights with its update in them."""
    if layer.lora_embedding_A:
        update = (layer.lora_embedding_B["default"] @ layer.lora_embedding_A["default"]).T
    else:
        update = layer.lora_B["default"].weight @ layer.lora_A["default"].weight
    if isinstance(layer.base_layer, hf.pytorch_utils.Conv1D):
        update = update.T
    weight = layer.base_layer.weight + settings.lora_alpha / settings.r * update
    if settings.use_dora:
        weight = (
            torch.nn.functional.normalize(weight) * layer.lora_magnitude_vector["default"].weight[:, None]
        )
    return weight


def save(name, base, targets, added_tokens=(), saving=None, **settings):
    torch.manual_seed(1)
    (model, tokenizer), (merged, _) = load(base), load(base)
    if added_tokens:
        tokenizer.add_tokens(list(added_tokens))
        for own in (model, merged):
            own.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        merged.load_state_dict(model.state_dict())
        tokenizer.save_pretrained(ROOT / name)
    settings = peft.LoraConfig(r=4, lora_alpha=8, target_modules=targets, **settings)
    adapted = peft.get_peft_model(model, settings)
    for weight in adapted.parameters():
        if weight.requires_grad:
            weight.add_(torch.randn_like(weight) * 0.05)
    adapted.save_pretrained(ROOT / name, **(saving or {}))

    for path, layer in model.named_modules():
        if isinstance(layer, peft.tuners.lora.LoraLayer):
            merged.get_submodule(path).weight = torch.nn.Parameter(summed(layer, settings))
        elif isinstance(layer, peft.utils.ModulesToSaveWrapper):
            merged.get_submodule(path).weight = layer.modules_to_save["default"].weight
    if merged.get_output_embeddings().weight is not merged.get_input_embeddings().weight:
        merged.config.tie_word_embeddings = False
    for part in (merged, tokenizer):
        part.save_pretrained(ROOT / f"{name}-merged")


def save_all():
    letters = ["<|endoftext|>", *sorted(ByteLevel.alphabet())]
    tokenizer = hf.GPT2Tokenizer(vocab={letter: index for index, letter in enumerate(letters)}, merges=[])
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = hf.LlamaConfig(vocab_size=len(letters), tie_word_embeddings=True, initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    base = str(ROOT / "base")
    for part in (hf.LlamaForCausalLM(config), tokenizer):
        part.save_pretrained(base)

    attention, embeddings, words = ["q_proj", "v_proj"], ["embed_tokens", "lm_head"], ["parcel", "yes"]
    save("lora", base, attention, task_type="CAUSAL_LM")
    save("dora", base, attention, saving={"safe_serialization": False}, use_dora=True)
    save("tied-head", base, ["lm_head"])
    save("added-tokens", base, attention, words)
    save("saved-embeddings", base, attention, words, modules_to_save=embeddings)
    save("adapted-embeddings", base, embeddings, words)
    unsaved = {"save_embedding_layers": False}
    save("half-resized", base, attention, words, unsaved, modules_to_save=["lm_head"])


torch.set_grad_enabled(False)
if len(sys.argv) > 2:
    save("lora", sys.argv[2], "all-linear")
else:
    save_all()
