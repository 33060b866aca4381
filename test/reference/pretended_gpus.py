"""Gives the engine's process two pretended GPUs. Tensors keep real values, and are marked with a card.

As with CUDA, an operation refuses tensors from two cards. And scoring fails if the host would wait for a card
before it reads the scores. Off the tree, transformers' own caches and masks wait, so only our lines count.
"""

import traceback
from copy import deepcopy
from types import SimpleNamespace

import torch
from accelerate import dispatch_model
from spellsweep_engine import loading, session
from torch.multiprocessing.reductions import StorageWeakRef
from torch.overrides import TorchFunctionMode, _pop_mode_temporarily
from torch.utils._pytree import tree_leaves

CPU, CARDS = torch.device("cpu"), [torch.device("cuda:0"), torch.device("cuda:1")]
CARD_BYTES = 1 << 33
# By storage, so that a view is where its base is.
PLACES = {}
# These read a tensor's values, or give a shape that depends on them.
READS = set(
    [
        "item",
        "tolist",
        "numpy",
        "__bool__",
        "__int__",
        "__float__",
        "__index__",
        "__contains__",
        "equal",
        "allclose",
        "nonzero",
        "argwhere",
        "unique",
        "unique_consecutive",
        "masked_select",
        "bincount",
    ]
)


def card_of(tensor):
    return PLACES.get(StorageWeakRef(tensor.untyped_storage()), CPU)


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def marked(result, card):
    for tensor in tensors_in(result):
        PLACES[StorageWeakRef(tensor.untyped_storage())] = card
    return result


def as_card(device):
    device = torch.device(device)
    return CARDS[device.index or 0] if device.type == "cuda" else device


class Cards(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, what):
        caller = next(frame for frame in traceback.extract_stack()[::-1] if frame.filename != __file__)
        self.waits.append(f"{what} at {'/'.join(caller.filename.split('/')[-2:])}:{caller.lineno}")

    def move(self, tensor, *args, **options):
        if args and isinstance(args[0], torch.Tensor):
            args = (card_of(args[0]), args[0].dtype, *args[1:])
        copy = options.pop("copy", False)
        device, dtype, non_blocking, _ = torch._C._nn._parse_to(*args, **options)
        source = card_of(tensor)
        target = source if device is None else as_card(device)
        if target != source and (target == CPU or (source == CPU and not non_blocking)):
            self.wait("a copy")
        return marked(torch.Tensor.to(tensor, dtype or tensor.dtype, copy=copy or target != source), target)

    def check_index(self, tensor, index):
        card = card_of(tensor)
        for part in index if isinstance(index, tuple) else (index,):
            own = card_of(part) if isinstance(part, torch.Tensor) else CPU
            if own not in (CPU, card):
                raise RuntimeError(f"indices should be on cpu or on {card}, but are on {own}")
            listed = isinstance(part, list) or getattr(part, "ndim", 0)
            if card != CPU and listed and (own == CPU or part.dtype == torch.bool):
                self.wait("an index")
        return card

    def __torch_function__(self, function, _types, args=(), options=None):
        options, name = dict(options or {}), function.__name__
        if name == "__get__" and (asked := function.__self__.__name__) in ("device", "is_cuda", "is_cpu"):
            card = card_of(args[0])
            return {"device": card, "is_cuda": card != CPU, "is_cpu": card == CPU}[asked]
        if name in ("__get__", "__set__", "device", "_parse_to", "_has_compatible_shallow_copy_type"):
            return function(*args, **options)
        if name in ("to", "type_as", "cpu"):
            return self.move(*args, *([CPU] if name == "cpu" else []), **options)
        if name == "__deepcopy__":
            return marked(deepcopy(args[0]), card_of(args[0]))
        if name in ("__getitem__", "__setitem__"):
            return marked(function(*args), self.check_index(*args[:2]))
        # A single number on the CPU goes with any card.
        cards = {card_of(own) for own in tensors_in((args, options)) if own.ndim or card_of(own) != CPU}
        if len(cards) > 1 and name != "copy_":
            raise RuntimeError(
                f"{name} expected all tensors on one device, but got {sorted(map(str, cards))}"
            )
        card = card_of(args[0]) if name == "copy_" else next(iter(cards), CPU)
        if options.get("device") is not None:
            card, options["device"] = as_card(options["device"]), CPU
        if card != CPU and (name in READS or name == "tensor" or (name == "where" and len(args) == 1)):
            self.wait(name)
        if name == "histc":
            # Only CUDA counts integers.
            args = [args[0].float(), *args[1:]]
        if name == "mm" and options.pop("out_dtype", None):
            assert card != CPU, "only CUDA multiplies into another dtype"
            args = [matrix.float() for matrix in args]
        return marked(function(*args, **options), card)


def halves(model):
    """A device map that cuts each list of layers in two. A tied output layer stays with the embeddings."""
    places, card = {}, CARDS[0]

    def place(module, prefix):
        nonlocal card
        own = [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]
        places.update({prefix + name: str(card) for name, _ in own})
        for at, (name, child) in enumerate(module.named_children()):
            if isinstance(module, torch.nn.ModuleList):
                card = CARDS[2 * at // len(module)]
            elif any(isinstance(inner, torch.nn.ModuleList) for inner in child.modules()):
                place(child, f"{prefix}{name}.")
                continue
            tied = getattr(child, "weight", None) is model.get_input_embeddings().weight
            places[prefix + name] = str(CARDS[0] if tied else card)

    place(model, "")
    return places


def on_cards(operation):
    def run(*args, **options):
        with Cards() as cards:
            result = operation(*args, **options)
        waits = [
            wait for wait in cards.waits if options.get("path") == "tree" or "spellsweep_engine/" in wait
        ]
        if operation.__name__.startswith("score") and len(waits) > 1:
            raise RuntimeError(f"the host waits {len(waits)} times: {sorted(set(waits))}")
        return result

    return run


def spread(load_weights):
    def load(*args, **options):
        with _pop_mode_temporarily():
            model, unused = load_weights(*args, **{**options, "device_map": "cpu"})
        kept = model._skip_keys_device_placement
        return dispatch_model(model, halves(model), main_device="cuda:0", skip_keys=kept), unused

    return load


torch.cuda.device_count = lambda: len(CARDS)
torch.cuda.mem_get_info = lambda _=None: (CARD_BYTES, CARD_BYTES)
torch.cuda.get_device_capability = lambda _=None: (9, 0)
torch.cuda.get_device_properties = lambda _=None: SimpleNamespace(memory_clock_rate=0, memory_bus_width=0)
torch.cuda.is_current_stream_capturing = lambda: False
session.choose_device = lambda: "cuda"
session.describe_device = lambda: {"device": "cuda", "deviceNames": ["Pretended"] * 2, "gpuFault": None}
loading.load_weights = spread(loading.load_weights)
for name in ("load", "probe", "probe_answers", "score", "score_answers"):
    setattr(session.Session, name, on_cards(getattr(session.Session, name)))
