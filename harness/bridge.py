"""Asks lm-evaluation-harness for its tasks' definitions and rows, until standard input closes.

Each request is a line of JSON. Its reply is any number of lines with an `item`, and then one with `done` or
an `error`. lib/harness/protocol.ts has their shapes.
"""

import json
import os
import random
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any
from unittest.mock import patch

import lm_eval.tasks
import numpy
from lm_eval.api.registry import get_metric_aggregation
from lm_eval.api.task import ConfigurableTask
from lm_eval.tasks import _factory
from lm_eval.tasks._index import Entry, Kind, TaskIndex
from lm_eval.tasks._yaml_loader import load_yaml

Item = dict[str, Any]

TASKS = Path(lm_eval.tasks.__file__).parent
# What the harness's own runner seeds Python and NumPy with. Some tasks shuffle their options.
PYTHON_SEED, NUMPY_SEED = 0, 1234
NAMED = re.compile(r"""^(?:task:|group:|tag:|\s*-)\s*["']?([^\s"']+)""", re.MULTILINE)
# The keys that say whether a task's numbers follow from log-likelihoods alone.
TRAITS = ("class", "process_results", "filter_list", "unsafe_code", "doc_to_image", "doc_to_audio")


def index() -> Iterator[Item]:
    """Where the harness's own definitions are. Finding them takes long, so the caller keeps this."""
    for name, entry in TaskIndex.build([TASKS]).items():
        file = entry.yaml_path and str(entry.yaml_path.relative_to(TASKS))
        yield {"name": name, "kind": entry.kind.name, "file": file, "tags": sorted(entry.tags)}


OWN: dict[str, Entry] = {}


def use_index(entries: list[Item]) -> Iterator[Item]:
    for own in entries:
        file = own["file"] and TASKS / own["file"]
        OWN[own["name"]] = Entry(own["name"], Kind[own["kind"]], file, tags=set(own["tags"]))
    yield {"version": version("lm_eval")}


@cache
def manager_of(include: str | None) -> Any:
    manager = lm_eval.tasks.TaskManager(include_path=include, include_defaults=False)
    manager._index = {**OWN, **manager.task_index}
    return manager


def included(include: str) -> Iterator[Item]:
    """What a user's folder defines. The harness passes over a broken file without a word."""
    yield from ({"name": name} for name in TaskIndex.build([Path(include)]))
    for file in TaskIndex._iter_yaml_files(Path(include)):
        try:
            load_yaml(file, resolve_func=False)
        except Exception as error:
            names = NAMED.findall(file.read_text(errors="replace")) if file.is_file() else []
            yield {"broken": str(file), "names": [file.stem, *names], "fault": cause_of(error)}


class Definition(ConfigurableTask):  # type: ignore[misc]
    """A task without its data."""

    def __init__(self, config: Item) -> None:
        self.written = config

    @property
    def task_name(self) -> str:
        return str(self.written["task"])


def describe(name: str, include: str | None = None, with_code: bool = False) -> Iterator[Item]:
    """The tasks that a name stands for. Unless `with_code`, none of their Python runs."""

    def read(path: Path, **_: Any) -> Item:
        written = load_yaml(path, resolve_func=with_code)
        return {("own_class" if key == "class" else key): value for key, value in written.items()}

    with patch.multiple(_factory, ConfigurableTask=Definition, load_yaml=read):
        loaded = manager_of(include).load([name])
    for task in loaded["tasks"].values():
        written = {**task.written, "class": task.written.get("own_class")}
        yield {
            "task": task.task_name,
            "outputType": written.get("output_type", "generate_until"),
            "traits": [trait for trait in TRAITS if written.get(trait)],
        }


def build(
    name: str, seed: int, include: str | None = None, shots: int | None = None, limit: int | None = None
) -> Iterator[Item]:
    """The groups, and each task followed by its rows, as `simple_evaluate` would make them."""
    random.seed(PYTHON_SEED)
    numpy.random.seed(NUMPY_SEED)
    loaded = manager_of(include).load([name])
    for group in loaded["groups"].values():
        yield {
            "group": group.name,
            "children": group.child_names,
            "tasks": [task.task_name for task in group.get_all_tasks()],
            "metrics": [
                {"name": own.metric, "bySize": own.weight_by_size}
                for own in group.aggregate_metric_list or []
            ],
        }
    for task in loaded["tasks"].values():
        own = task.get_config("num_fewshot")
        rolling = task.OUTPUT_TYPE == "loglikelihood_rolling"
        task.set_config("num_fewshot", 0 if rolling or own == 0 else (own or 0) if shots is None else shots)
        task.set_fewshot_seed(seed)
        task.build_all_requests(limit=limit)
        yield facts_of(task)
        for _, requests in groupby(task.instances, lambda request: request.doc_id):
            yield (document_of if rolling else row_of)(task, list(requests))


def facts_of(task: Any) -> Item:
    def is_usual(metric: str, aggregation: Any) -> bool:
        return bool(aggregation is get_metric_aggregation(metric))

    return {
        "task": task.task_name,
        "outputType": task.OUTPUT_TYPE,
        "version": None if task.VERSION == "Yaml" else task.VERSION,
        "dataset": task.DATASET_PATH,
        "subset": task.DATASET_NAME,
        "split": task.config.test_split or task.config.validation_split,
        "available": len(task.task_docs),
        "shots": task.config.num_fewshot,
        "delimiter": task.config.target_delimiter,
        "metrics": [{"name": name, "usual": is_usual(name, own)} for name, own in task.aggregation().items()],
    }


def row_of(task: Any, requests: list[Any]) -> Item:
    doc = requests[0].doc
    contexts, continuations = zip(*(request.args for request in requests), strict=True)
    distinct = list(dict.fromkeys(contexts))
    text, chooses = task.doc_to_text(doc), task.OUTPUT_TYPE == "multiple_choice"
    return {
        "contexts": distinct,
        "requests": [
            [distinct.index(context), own] for context, own in zip(contexts, continuations, strict=True)
        ],
        "text": None if task.multiple_input else text,
        "choices": task.doc_to_choice(doc) if chooses else None,
        "gold": (text if task.multiple_input else task.doc_to_target(doc)) if chooses else None,
    }


def document_of(task: Any, requests: list[Any]) -> Item:
    """What the task makes of two log-likelihoods tells what it divides them by."""
    doc = requests[0].doc
    judged = [[value, task.process_results(doc, (value,))] for value in (-1.25, -3.5)]
    return {"document": requests[0].args[0], "judged": judged}


def cause_of(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def main() -> None:
    # Tasks print; only replies may reach the owner's end of the pipe.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    operations: dict[str, Any] = {own.__name__: own for own in (index, use_index, included, describe, build)}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            for item in operations[request["op"]](**request["args"]):
                print(json.dumps({"item": item}, default=plain, allow_nan=False), file=replies)
            print(json.dumps({"done": True}), file=replies, flush=True)
        # Not only Exception: a task's code may call sys.exit.
        except (Exception, SystemExit) as error:
            print(json.dumps({"error": cause_of(error)}), file=replies, flush=True)


if __name__ == "__main__":
    main()
