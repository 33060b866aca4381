"""Runs lm-evaluation-harness's own runner, for its metrics and every request's log-likelihood.

Usage: runner.py MODEL FOLDER JOBS. The jobs are a JSON list of {name, shots, limit, maxLength}.
"""

import json
import sys

from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

name, include, jobs = sys.argv[1:]
model = HFLM(pretrained=name, dtype="float32", device="cpu", batch_size=1)
manager = TaskManager(include_path=include, include_defaults=False)
answers = []
for job in json.loads(jobs):
    model._max_length = job.get("maxLength")
    found = simple_evaluate(
        model,
        tasks=[job["name"]],
        num_fewshot=job.get("shots"),
        limit=job.get("limit"),
        task_manager=manager,
        bootstrap_iters=2,
    )
    scores = {
        task: [[own if isinstance(own, float) else own[0] for own in row["filtered_resps"]] for row in rows]
        for task, rows in found["samples"].items()
    }
    answers.append({"results": found["results"], "groups": found.get("groups", {}), "scores": scores})
print("\n" + json.dumps(answers, default=float))
