"""Checks and times the engine on a GPU, on random models. It needs only torch, transformers and accelerate.

    PYTHONPATH=engine python bench/python/gpu.py > gpu.json

It exits with 1 if a score is wrong, or a probe refuses the tree.
"""

import argparse
import gc
import json
import random
import sys
import time

import torch
import transformers as hf
from gpu_exact import exact
from gpu_models import DEVICE, SHAPES
from gpu_session import CONFIGS, sessions
from gpu_speed import speed, tune

PARTS = {
    "exact": (exact, SHAPES),
    "sessions": (sessions, CONFIGS),
    "speed": (speed, SHAPES),
    "tune": (tune, SHAPES),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["exact", "sessions", "speed"])
    parser.add_argument("--models", nargs="+", help="only those whose names have one of these words")
    parser.add_argument("--small", action="store_true", help="tiny models and trees, to try this on a CPU")
    args = parser.parse_args()
    hf.logging.disable_progress_bar()
    results, began = [], time.perf_counter()
    for part in args.parts:
        run, names = PARTS[part]
        for name in (name for name in names if any(word in name for word in args.models or [""])):
            torch.manual_seed(0)
            random.seed(0)
            for row in run(name, args.small):
                results.append({"part": part, "model": name, **row})
                print(json.dumps(results[-1]), file=sys.stderr)
            gc.collect()
            torch.cuda.empty_cache()
    report = {
        "device": torch.cuda.get_device_name() if DEVICE == "cuda" else "cpu",
        "torch": torch.__version__,
        "transformers": hf.__version__,
        "seconds": round(time.perf_counter() - began),
        "results": results,
    }
    print(json.dumps(report, indent=2))
    return int(not all(row.get("right", True) for row in results))


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
