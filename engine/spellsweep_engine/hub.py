"""Finds a model on the Hugging Face Hub, without importing torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import (
    constants,
    errors,
    file_exists,
    hf_hub_download,
    snapshot_download,
    try_to_load_from_cache,
)

from .failures import PassingFault, UnusableModel, is_passing, reason, status_of, write_fault
from .files import ADAPTER_CONFIG, SMALL_FILES, WEIGHTS, ModelFiles


def explain(error: Exception, wanted: str, revision: str | None) -> Exception:
    """Why the Hub didn't give what was wanted, as a fault that lasts or one that may pass."""
    status = status_of(error)
    if isinstance(error, errors.GatedRepoError):
        return UnusableModel("it is gated. Accept its terms on the Hub, and set HF_TOKEN.")
    if isinstance(error, errors.RevisionNotFoundError):
        return UnusableModel(f'it has no revision "{revision}". Name a branch, tag or commit.')
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return UnusableModel(
            "the Hub has no such model. Check the id; a private model needs HF_TOKEN, "
            "and a folder's path starts with ./ or /."
        )
    if status and is_passing(error):
        return PassingFault(f"the Hub answered {status} for {wanted}")
    if constants.HF_HUB_OFFLINE:
        return UnusableModel(
            f"it is not in the cache, which lacks {wanted}, and HF_HUB_OFFLINE is set. Unset that, or run "
            "`spellsweep fetch` where the Hub is in reach."
        )
    # The Hub's client has by now tried to connect several times, over about 20 seconds.
    if status or isinstance(error, errors.LocalEntryNotFoundError):
        answer = f"the Hub answered {status}" if status else "the Hub is out of reach"
        return UnusableModel(
            f"it is not in the cache, and {answer} for {wanted}. Check the id, HF_TOKEN and HF_ENDPOINT, "
            "or name a folder that holds the model."
        )
    if fault := write_fault(error):
        return UnusableModel(
            f"it can't be saved in the cache {constants.HF_HUB_CACHE} ({fault}). Make that folder writable "
            "and give it room, or set HF_HUB_CACHE to another."
        )
    return PassingFault(f"the download of {wanted} broke off: {reason(error)}")


@contextmanager
def asking_for(wanted: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise explain(error, wanted, revision) from error


def fetch_file(model: str, name: str, revision: str | None) -> Path | None:
    with asking_for(f"its {name}", revision):
        try:
            return Path(hf_hub_download(model, name, revision=revision))
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError):
            raise
        except Exception as error:
            # A mirror may answer 404 without the Hub's own error code.
            if status_of(error) == 404:
                return None
            raise


def resolve_revision(model: str, revision: str | None) -> str:
    """The commit that a branch or tag names now, or the cached one where the Hub is out of reach."""
    names = ["config.json", ADAPTER_CONFIG]
    with asking_for("its config.json", revision):
        # An adapter has no config.json, which only the Hub could confirm.
        if isinstance(try_to_load_from_cache(model, ADAPTER_CONFIG, revision=revision), str):
            names.reverse()
    for name in names:
        if config := fetch_file(model, name, revision):
            return config.parent.name
    raise UnusableModel(
        "it has no config.json on the Hub. Check the id and HF_ENDPOINT, and name a model in "
        "transformers' format, not a GGUF or ONNX copy."
    )


class HubModel(ModelFiles):
    @property
    def repair(self) -> str:
        folder = Path(constants.HF_HUB_CACHE) / f"models--{self.name.replace('/', '--')}"
        return f"If the Hub's copy is whole, delete {folder} to download it again."

    def on_disk(self, name: str) -> Path | None:
        cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self, name: str) -> Path | None:
        # The cache also remembers which files a commit lacks.
        if try_to_load_from_cache(self.name, name, revision=self.revision):
            return self.on_disk(name)
        return fetch_file(self.name, name, self.revision)

    def holds_adapter(self) -> bool:
        if super().holds_adapter():
            return True
        # The Hub is asked only once, since a cached model must work without it.
        try:
            return bool(file_exists(self.name, ADAPTER_CONFIG, revision=self.revision))
        except Exception as error:
            if status_of(error) and is_passing(error) and not any(map(self.on_disk, WEIGHTS)):
                raise explain(error, f"its {ADAPTER_CONFIG}", self.revision) from error
            return False

    def fetch_small_files(self) -> None:
        with asking_for("its tokenizer and settings", self.revision):
            snapshot_download(
                self.name, revision=self.revision, allow_patterns=list(SMALL_FILES), ignore_patterns="*/*"
            )
