"""Applies a LoRA adapter to its base model, with peft."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from .failures import UnusableModel, unusable_on_failure
from .files import ADAPTER_CONFIG, ADAPTER_WEIGHTS, ModelFiles
from .sources import BASE_KEY
from .stored_weights import check_gathered, plain_name, read_tensors, unwrapped, wrappers_outside

MERGE = (
    "Merge it into its base with peft's merge_and_unload(), save that with its tokenizer in a new folder, "
    "and name the folder as the model."
)
TEXT_TASKS = (None, "CAUSAL_LM", "SEQ_2_SEQ_LM")
# With these, a token's weights depend on more than the text before it, or the base gets other layers.
UNSUPPORTED_SETTINGS = ("alora_invocation_tokens", "arrow_config", "layer_replication")
# The other ways to start a LoRA change the base's weights by data or by chance, which loading can't repeat.
REPEATABLE_STARTS = (True, False, "gaussian", "eva", "orthogonal", "pissa", "olora")
PEFT_PREFIX = "base_model.model."


def check_adapter(adapter: ModelFiles) -> None:
    """Refuses, from its config alone, an adapter that would not be scored as it was trained."""
    settings = adapter.read_json(ADAPTER_CONFIG)
    kind, task, start = (
        settings.get("peft_type"),
        settings.get("task_type"),
        settings.get("init_lora_weights", True),
    )
    if task not in TEXT_TASKS:
        raise UnusableModel(f"it is an adapter for the task {task}, and gives no probabilities of text.")
    if kind != "LORA":
        raise UnusableModel(
            f"it is an adapter of the type {kind}, and only LoRA is applied. Prompt tuning and its like "
            f"can't be scored. If it changes weights instead: {MERGE}"
        )
    if setting := next(filter(settings.get, UNSUPPORTED_SETTINGS), None):
        raise UnusableModel(f"its {ADAPTER_CONFIG} sets {setting}, which can't be scored rightly.")
    if start not in REPEATABLE_STARTS:
        raise UnusableModel(
            f"its adapter was started by {start}, which changed the base's weights in a way that can't be "
            f"repeated. {MERGE}"
        )
    if not find_spec("peft"):
        raise UnusableModel(
            "it is an adapter, and the Python that SPELLSWEEP_PYTHON names lacks peft. Install that there."
        )


def apply_adapter(model: Any, adapter: ModelFiles) -> Any:
    """The model with the adapter in it. It is still transformers' own class, and not peft's wrapper."""
    check_adapter(adapter)
    from peft import PeftModel, load_peft_weights

    if any(parameter.is_meta for parameter in model.parameters()):
        raise UnusableModel(
            f"its base doesn't fit on the GPUs, and offloaded weights take no adapter. {MERGE}"
        )
    wrappers = wrappers_outside(model)
    options = {"key_mapping": getattr(model, "_checkpoint_conversion_mapping", None)}
    with (
        unusable_on_failure("its adapter doesn't fit its base model"),
        plainly_named(adapter, wrappers) as folder,
    ):
        config = read_settings(adapter, wrappers)
        stored = load_peft_weights(folder, device="cpu", **options)
        resized = resize_embeddings(model, stored, config.trainable_token_indices)
        adapted = PeftModel(model, config)
        report = adapted.load_adapter(folder, "default", torch_device="cpu", **options)
    if unused := sorted(key for key in report.unexpected_keys if not is_second_copy(key, adapted)):
        raise UnusableModel(
            f"{len(unused)} of its adapter's weights match no module of its base, such as "
            f"{unused[0].removeprefix(PEFT_PREFIX)}. "
            f"Check the base and target_modules in its {ADAPTER_CONFIG}."
        )
    if missing := sorted(report.missing_keys):
        raise UnusableModel(
            f"its adapter lacks weights, such as {missing[0].removeprefix(PEFT_PREFIX)}. {adapter.repair}"
        )
    if resized and any(layer.weight.isnan().any() for layer in embeddings_of(model)):
        raise UnusableModel(
            "its adapter adds tokens, but lacks their input or output embeddings. "
            "Save it again with save_embedding_layers=True."
        )
    # Rounding the sum to fewer bits would lose much of a small update.
    if model.dtype != torch.float32 or getattr(model, "is_quantized", False):
        return model
    untie_adapted_weights(model)
    return adapted.merge_and_unload()


@contextmanager
def plainly_named(adapter: ModelFiles, wrappers: Collection[str]) -> Iterator[str]:
    """A folder with the adapter's weights, under the names that peft looks for."""
    file = adapter.require(adapter.adapter_weights_name())
    stored = read_tensors(file, adapter.repair, "cpu")
    plain = unwrapped(stored, wrappers)
    check_gathered(plain, [key for key in plain if key.endswith(("lora_A.weight", "lora_B.weight"))])
    if plain.keys() == stored.keys():
        yield str(file.parent)
        return
    with TemporaryDirectory() as folder:
        torch.save(plain, Path(folder) / ADAPTER_WEIGHTS[1])
        yield folder


def read_settings(adapter: ModelFiles, wrappers: Collection[str]) -> Any:
    """The adapter's config. It may name modules by their whole paths, wrappers included."""
    from peft import PeftConfig

    config = PeftConfig.from_pretrained(str(adapter.require(ADAPTER_CONFIG).parent))
    config.inference_mode = True
    if isinstance(config.target_modules, set):
        config.target_modules = {plain_name(name, wrappers) for name in config.target_modules}
    config.rank_pattern = unwrapped(config.rank_pattern or {}, wrappers)
    config.alpha_pattern = unwrapped(config.alpha_pattern or {}, wrappers)
    return config


def is_second_copy(key: str, adapted: Any) -> bool:
    """peft saves a fully trained layer, and trained tokens of tied embeddings, twice, and reads one copy."""
    layer, is_tokens, _ = key.partition(".trainable_tokens_delta")
    if is_tokens:
        return getattr(dict(adapted.named_modules()).get(layer), "tied_adapter", None) is not None
    return ".modules_to_save." in key


def adapter_warnings(base: ModelFiles, adapter: ModelFiles) -> list[str]:
    """What could not be known from the files. Each goes on from the model's name."""
    from peft import LoraConfig

    settings, warnings = adapter.read_json(ADAPTER_CONFIG), []
    if base is not adapter and adapter.on_disk("config.json"):
        warnings.append(
            f"is scored as {base.name} with the adapter, whose config names that base. Weights beside the "
            "adapter are not read, since it may be merged into them."
        )
    if base is adapter and settings.get(BASE_KEY) != ".":
        warnings.append(
            "is scored with its adapter on top of the weights beside it. If it is merged into them already, "
            "remove its files."
        )
    known = {field.name for field in fields(LoraConfig)}
    if unknown := sorted(name for name, value in settings.items() if value and name not in known):
        warnings.append(
            f"is scored without its setting {unknown[0]}, which this version of peft doesn't know."
        )
    return warnings


def embeddings_of(model: Any) -> list[Any]:
    return [model.get_input_embeddings(), model.get_output_embeddings()]


def resize_embeddings(model: Any, stored: dict[str, torch.Tensor], trained_tokens: Any) -> bool:
    """Gives the base as many tokens as the adapter's embeddings have. New rows are NaN until loaded."""
    layers = embeddings_of(model)
    prefixes = tuple(f"{PEFT_PREFIX}{name}." for name, module in model.named_modules() if module in layers)
    known = len(layers[0].weight)
    sizes = [
        len(weight)
        for key, weight in stored.items()
        if key.startswith(prefixes) and key.endswith(".weight") and "lora_" not in key
    ]
    # Added tokens that are trained one by one may be saved without the other rows.
    lists = trained_tokens.values() if isinstance(trained_tokens, dict) else [trained_tokens or []]
    size = sizes[0] if sizes else max([known, *(token + 1 for tokens in lists for token in tokens)])
    if size == known:
        return False
    model.resize_token_embeddings(size, mean_resizing=False)
    for layer in embeddings_of(model):
        layer.weight.data[known:] = torch.nan
    return True


def untie_adapted_weights(model: Any) -> None:
    """An output layer often shares the input embeddings' weights, and merging into one would change both."""
    uses = Counter(id(weight) for _, weight in model.named_parameters(remove_duplicate=False))
    for module in model.modules():
        if hasattr(module, "lora_A") and hasattr(module, "base_layer"):
            weight = getattr(module.base_layer, "weight", None)
            if uses[id(weight)] > 1 and weight is not None:
                module.base_layer.weight = torch.nn.Parameter(weight.detach().clone(), requires_grad=False)
