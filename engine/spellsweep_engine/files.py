"""Finds a model's files, and says what is wrong with them, without importing torch."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .failures import UnusableModel, unusable_on_failure

# In the order in which transformers looks for them.
WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
TOKENIZER_SETTINGS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
)
SENTENCEPIECE = "tokenizer.model"
# Read only where there is no tokenizer.json.
VOCABULARIES = (
    SENTENCEPIECE,
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.json",
    "merges.txt",
    "vocab.txt",
)
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
# The files that loading may read, apart from weights.
SMALL_FILES = ("*.json", "*.txt", "*.model", "*.spm", "*.tiktoken", "*.jinja", "*.py")
LFS_POINTER = b"version https://git-lfs."
GATHER_ZERO = (
    "Gather them with the checkpoint's zero_to_fp32.py, or save them with "
    "stage3_gather_16bit_weights_on_model_save."
)
GATHER_FSDP = "Gather them with `accelerate merge-weights`, or save them as a FULL_STATE_DICT."
# What trainers leave in place of a model's weights, and what to do about it.
TRAINING_STATES = {
    ("pytorch_model_fsdp.bin",): (
        "FSDP saved its weights as pytorch_model_fsdp.bin. Rename that to pytorch_model.bin "
        "(adapter_model.bin for an adapter), with the config and tokenizer beside it."
    ),
    ("zero_to_fp32.py", "*model_states.pt", "*/*model_states.pt"): (
        f"The folder is a DeepSpeed checkpoint, whose weights are not gathered. {GATHER_ZERO}"
    ),
    ("*.distcp", "*/*.distcp", "*model*rank*"): (
        f"The folder is an FSDP checkpoint, whose weights are not gathered. {GATHER_FSDP}"
    ),
}


@contextmanager
def blaming_base(name: str | None) -> Iterator[None]:
    try:
        yield
    except UnusableModel as error:
        if name is None:
            raise
        raise UnusableModel(f"its base model {name} can't be used: {error}") from error


class ModelFiles(ABC):
    """The files of a folder, or of one commit on the Hub."""

    # Where these files are a base model: those of the adapter that goes on top.
    adapter: "ModelFiles | None" = None

    def __init__(self, name: str, revision: str | None, allow_remote_code: bool) -> None:
        self.name, self.revision, self.allow_remote_code = name, revision, allow_remote_code

    @property
    def source(self) -> dict[str, Any]:
        """The arguments of `from_pretrained`."""
        return {
            "pretrained_model_name_or_path": self.name,
            "revision": self.revision,
            "trust_remote_code": self.allow_remote_code,
        }

    @property
    @abstractmethod
    def repair(self) -> str:
        """What to do about a file that is missing or damaged."""

    @abstractmethod
    def on_disk(self, name: str) -> Path | None:
        """The file, if it is on this machine already."""

    def fetch(self, name: str) -> Path | None:
        """The file, or None where the model has no such file."""
        return self.on_disk(name)

    def ungathered(self) -> str | None:
        """Says so where a trainer left its own state in place of weights."""
        return None

    def holds_adapter(self) -> bool:
        return any(map(self.on_disk, (ADAPTER_CONFIG, *ADAPTER_WEIGHTS)))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Says so where the fault is in a base model, which the user didn't name."""
        with blaming_base(self.name if self.adapter not in (None, self) else None):
            yield

    def require(self, name: str) -> Path:
        file = self.fetch(name)
        if not file:
            raise UnusableModel(f"its file {name} is missing. {self.repair}")
        with unusable_on_failure(f"its file {name} can't be read"), file.open("rb") as content:
            if content.read(len(LFS_POINTER)) == LFS_POINTER:
                raise UnusableModel(
                    f"its file {name} is only a Git LFS pointer. Install git-lfs, and run `git lfs pull` in "
                    f"{file.parent}."
                )
        return file

    def read_json(self, name: str) -> dict[str, Any]:
        try:
            content = json.loads(self.require(name).read_text(encoding="utf-8"))
        except ValueError as error:
            raise UnusableModel(f"its file {name} is not valid JSON ({error}). {self.repair}") from error
        if not isinstance(content, dict):
            raise UnusableModel(f"its file {name} is not a JSON object. {self.repair}")
        return content

    def weight_names(self) -> list[str]:
        """The one set of weight files that transformers reads, where a model has several."""
        own = self.read_json("config.json").get("transformers_weights")
        name = own or next(filter(self.on_disk, WEIGHTS), None) or next(filter(self.fetch, WEIGHTS), None)
        if not name:
            advice = self.ungathered() or f"GGUF, ONNX and other formats can't be used. {self.repair}"
            raise UnusableModel(
                "it has no weights that transformers reads: neither model.safetensors nor pytorch_model.bin, "
                f"whole or in shards with an index. {advice}"
            )
        if not name.endswith(".index.json"):
            return [name]
        shards = self.read_json(name).get("weight_map")
        if not shards or not isinstance(shards, dict):
            raise UnusableModel(f"its file {name} lists no weights. {self.repair}")
        return sorted(set(shards.values()))

    def adapter_weights_name(self) -> str:
        name = next(filter(self.on_disk, ADAPTER_WEIGHTS), None) or next(
            filter(self.fetch, ADAPTER_WEIGHTS), None
        )
        if not name:
            raise UnusableModel(
                f"its file {ADAPTER_WEIGHTS[0]} is missing. {self.ungathered() or self.repair}"
            )
        return name

    def tokenizer_files(self) -> "ModelFiles":
        """An adapter's own tokenizer comes before its base's, since training may have added tokens."""
        if self.adapter and set(self.adapter.tokenizer_names()) - set(TOKENIZER_SETTINGS):
            return self.adapter
        return self

    def tokenizer_names(self) -> list[str]:
        # The vocabulary is downloaded last, so once it is here the Hub need not be asked for the rest.
        find = self.on_disk if any(map(self.on_disk, ("tokenizer.json", *VOCABULARIES))) else self.fetch
        settings = list(filter(find, TOKENIZER_SETTINGS))
        return settings + (["tokenizer.json"] if find("tokenizer.json") else list(filter(find, VOCABULARIES)))

    def gather(self) -> None:
        """Gets and checks the files first: transformers takes a failed download for an absent file."""
        if self.adapter:
            self.adapter.require(self.adapter.adapter_weights_name())
        elif self.holds_adapter():
            raise UnusableModel(
                "it holds an adapter, which this run began without. "
                "Repeat the command that began it, in place of `resume`."
            )
        with self.blamed(), ThreadPoolExecutor(8) as downloads:
            list(downloads.map(self.require, self.weight_names()))
        tokenizer = self.tokenizer_files()
        with tokenizer.blamed():
            for name in tokenizer.tokenizer_names():
                tokenizer.require(name)

    def download(self) -> None:
        """Fetches all that loading needs."""
        self.gather()
        self.fetch_small_files()
        if self.adapter:
            self.adapter.fetch_small_files()

    @abstractmethod
    def fetch_small_files(self) -> None:
        """Gets whatever else loading may read, such as a model's own code."""


class ModelFolder(ModelFiles):
    repair = "Copy or save the model again."

    def __init__(self, name: str, allow_remote_code: bool) -> None:
        with unusable_on_failure("its folder can't be read"):
            self.folder = snapshot_in(Path(name))
            super().__init__(str(self.folder), None, allow_remote_code)
            self._check()

    def on_disk(self, name: str) -> Path | None:
        return self.folder / name if (self.folder / name).is_file() else None

    def fetch_small_files(self) -> None:
        """They are here."""

    def ungathered(self) -> str | None:
        if any(map(self.on_disk, WEIGHTS)):
            return None
        states = TRAINING_STATES.items()
        return next((words for signs, words in states if any(any(self.folder.glob(s)) for s in signs)), None)

    def require(self, name: str) -> Path:
        if name == "config.json" and not self.on_disk(name) and (advice := self.ungathered()):
            raise UnusableModel(f"it has neither config.json nor weights. {advice}")
        return super().require(name)

    def _check(self) -> None:
        if not self.folder.is_dir():
            if self.folder.exists():
                raise UnusableModel(f"{self.folder} is a file. Name the folder that save_pretrained wrote.")
            if self.folder.is_symlink():
                raise broken_link(self.folder)
            raise UnusableModel(f"there is no config.json in {self.folder}: that folder doesn't exist.")
        for file in sorted(self.folder.iterdir()):
            # transformers takes a broken link for an absent file, and goes on with defaults where it can.
            if not file.exists() and any(map(file.match, (*SMALL_FILES, "*.safetensors", "*.bin"))):
                raise broken_link(file)
        if not self.on_disk("config.json") and not self.holds_adapter():
            configs = (*self.folder.glob("*/config.json"), *self.folder.glob(f"*/{ADAPTER_CONFIG}"))
            inner = sorted(config.parent for config in configs)
            # A model on a server needs only its tokenizer here.
            if not inner and self.tokenizer_names():
                return
            if not inner and self.ungathered():
                self.require("config.json")
            example = f", such as {inner[-1]}" if inner else ""
            raise UnusableModel(
                f"there is no config.json in {self.folder}. "
                f"Name the folder that save_pretrained wrote{example}."
            )


def broken_link(link: Path) -> UnusableModel:
    return UnusableModel(
        f"{link} is a broken link to {link.readlink()}. Copy the model again with the files that its links "
        "name (cp -rL), or mount those too."
    )


def snapshot_in(folder: Path) -> Path:
    """The current snapshot where the folder is a Hub cache's `models--…`, and else the folder itself."""
    if (folder / "config.json").exists() or not (folder / "snapshots").is_dir():
        return folder
    main = folder / "refs" / "main"
    snapshots = sorted(filter(Path.is_dir, (folder / "snapshots").iterdir()))
    if main.is_file():
        snapshots = [snapshot for snapshot in snapshots if snapshot.name == main.read_text().strip()]
    if len(snapshots) != 1:
        raise UnusableModel(
            "it is a folder of the Hub's cache, and refs/main names none of its snapshots. "
            f"Name one of the folders in {folder / 'snapshots'}."
        )
    return snapshots[0]
