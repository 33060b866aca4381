"""Opens the files that a model's name stands for, without importing torch. An adapter leads to its base."""

from pathlib import Path

from .failures import UnusableModel
from .files import ADAPTER_CONFIG, WEIGHTS, ModelFiles, ModelFolder, blaming_base

BASE_KEY = "base_model_name_or_path"


def open_model(model: str, revision: str | None, allow_remote_code: bool) -> ModelFiles:
    """An adapter's revision is its own, a plus sign, and its base's. See lib/backends/revision.ts."""
    commit, _, base_revision = (revision or "").partition("+")
    if revision is None or Path(model).is_absolute():
        files: ModelFiles = ModelFolder(model, allow_remote_code)
    else:
        from .hub import HubModel

        files = HubModel(model, commit, allow_remote_code)
    if not base_revision:
        return files
    base = open_base(files, base_revision)
    base.adapter = files
    return base


def open_base(adapter: ModelFiles, pinned: str | None) -> ModelFiles:
    """The base that an adapter names. Weights beside it are not taken instead: it may be merged into them."""
    settings = adapter.read_json(ADAPTER_CONFIG)
    name = str(settings.get(BASE_KEY) or "")
    if not name and not has_weights(adapter):
        raise UnusableModel(
            f"it is an adapter, and its {ADAPTER_CONFIG} has no {BASE_KEY}. Name its base there."
        )
    if name in ("", ".", "./", adapter.name):
        return adapter
    try:
        with blaming_base(name):
            base = open_named(adapter, name, pinned or settings.get("revision"), pinned is not None)
            if base.name == adapter.name:
                return adapter
            if base.holds_adapter():
                raise UnusableModel("it holds an adapter too, and adapters are not stacked.")
            return base
    except UnusableModel as error:
        advice = f"{BASE_KEY} in its {ADAPTER_CONFIG} names the base."
        if any(map(adapter.on_disk, ("config.json", *WEIGHTS))):
            advice += (
                ' Set that to "." if the weights beside the adapter are its base, '
                "or remove the adapter's files if it is merged into them."
            )
        raise UnusableModel(f"{error} {advice}") from error


def has_weights(files: ModelFiles) -> bool:
    return any(map(files.on_disk, WEIGHTS)) or any(map(files.fetch, WEIGHTS))


def open_named(adapter: ModelFiles, name: str, revision: str | None, is_pinned: bool) -> ModelFiles:
    if folder := folder_named(name, adapter):
        return ModelFolder(str(folder), adapter.allow_remote_code)
    from .hub import HubModel, resolve_revision

    commit = revision if is_pinned else resolve_revision(name, revision)
    return HubModel(name, commit, adapter.allow_remote_code)


def folder_named(name: str, adapter: ModelFiles) -> Path | None:
    """None for a Hub id. peft writes a path as the trainer gave it, relative to wherever that ran."""
    path = Path(name).expanduser()
    if path.is_absolute():
        return path.resolve()
    if not name.startswith(".") and name.count("/") < 2:
        # A namesake of a Hub model near the adapter may well be another fine-tune.
        return path.resolve() if (path / "config.json").is_file() else None
    starts = [Path.cwd()]
    if isinstance(adapter, ModelFolder):
        starts += [adapter.folder, *adapter.folder.parents]
    found = sorted({(start / path).resolve() for start in starts if (start / path / "config.json").is_file()})
    if not found:
        raise UnusableModel(
            "there is no such model folder, from the working folder or from any above the adapter."
        )
    if len(found) > 1:
        raise UnusableModel(f"that may be {found[0]} or {found[1]}. Give the whole path.")
    return found[0]
