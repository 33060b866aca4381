"""Finds a model on the Hugging Face Hub, without importing torch."""

from pathlib import Path

from huggingface_hub import errors, hf_hub_download, snapshot_download

from .failures import UnusableModel


def resolve_revision(model: str, revision: str | None) -> str:
    """The commit that a branch or tag names now, or the cached one where the Hub is out of reach."""
    try:
        return Path(hf_hub_download(model, "config.json", revision=revision)).parent.name
    except errors.GatedRepoError as error:
        raise UnusableModel("it is gated. Accept its terms on the Hub, and set HF_TOKEN.") from error
    except errors.RevisionNotFoundError as error:
        raise UnusableModel(f'it has no revision "{revision}". Name a branch, tag or commit.') from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise UnusableModel(
            "the Hub has no such model. Check the id; a private model needs HF_TOKEN, "
            "and a folder's path starts with ./ or /."
        ) from error
    except (errors.EntryNotFoundError, errors.HfHubHTTPError) as error:
        cause = error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status is not None and (status == 429 or status >= 500):
            raise OSError(f"the Hub answered {status}") from error
        reason = f"the Hub answered {status}" if status else "the Hub is out of reach"
        raise UnusableModel(
            f"it is not in the cache, and {reason} for its config.json. Check the id, HF_TOKEN and "
            "HF_ENDPOINT, or name a folder that holds the model."
        ) from error


def download(model: str, revision: str) -> None:
    """Fetches what loading needs, and one copy of the weights where a repository has several."""
    needed = ["*.json", "*.txt", "*.model", "*.jinja", "*.py", "*.safetensors"]
    folder = snapshot_download(model, revision=revision, allow_patterns=needed, ignore_patterns="*/*")
    if not any(Path(folder).glob("*.safetensors")):
        snapshot_download(model, revision=revision, allow_patterns="pytorch_model*.bin")
