"""Times lm-evaluation-harness's own runner on tasks of a folder, at each of some batch sizes.

Usage: peer_suite.py MODEL FOLDER JOB. The job is JSON: {tasks, shots, examples, batchSizes}.
Only the model's part is timed, and not the building of the texts or the metrics.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import lm_eval
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

model_id, folder, job = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
model = HFLM(pretrained=model_id, dtype="float32", device="cpu", logits_cache=True)
model.loglikelihood([Instance("loglikelihood", {}, ("Warm up the kernels first", " yes"), 0)])
seconds: dict[int, float] = {}


def at_each_batch_size(score: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def timed(requests: Any) -> Any:
        for size in job["batchSizes"]:
            model.batch_size_per_gpu, began = size, time.perf_counter()
            answers = score(requests)
            seconds[size] = seconds.get(size, 0) + time.perf_counter() - began
        return answers

    return timed


model.loglikelihood = at_each_batch_size(model.loglikelihood)
model.loglikelihood_rolling = at_each_batch_size(model.loglikelihood_rolling)
results = lm_eval.simple_evaluate(
    model=model,
    tasks=job["tasks"],
    num_fewshot=job["shots"],
    limit=job["examples"],
    task_manager=TaskManager(include_path=folder, include_defaults=False),
    bootstrap_iters=0,
)["results"]
metrics = {
    task: {
        name.removesuffix(",none"): value
        for name, value in own.items()
        if "," in name and "stderr" not in name
    }
    for task, own in results.items()
}
print(json.dumps({"seconds": seconds, "metrics": metrics}))
