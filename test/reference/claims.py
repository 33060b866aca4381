"""Writes test/fixtures/analysis/claims.json: random cells, and the tests of docs/method.md on them.

It uses projection matrices and counts every shuffle, where the product uses sums and a formula.
Run it with any Python that has SciPy: python test/reference/claims.py
"""

import itertools
import json
from pathlib import Path

import numpy as np
from scipy import stats

EXAMPLES = 24
SIZES = {"small": 1e8, "middle": 3e8, "large": 2e9}
# Each prompt's parent. The second task has a backtranslation of a paraphrase, and families of unequal size.
PARENTS = {
    "topics": [None, None, None, 0, 0, 0, 1, 1, 1, 2, 2, 2],
    "mood": [None, None, None, None, 0, 0, 0, 0, 4, 4, 1],
}
random = np.random.default_rng(3)


def invent(model, task):
    prompts = len(PARENTS[task])
    surprise = random.normal(0, 0.3, prompts)
    tokens = random.integers(8, 12, (EXAMPLES, 1)) + random.integers(0, 6, prompts)
    scores = random.normal(-6, 1, (EXAMPLES, prompts, 1)) - surprise[:, None]
    return {
        "model": model,
        "parameters": SIZES[model],
        "task": task,
        "parents": PARENTS[task],
        "contextTokens": tokens,
        "contextLogprob": (-tokens * (3 + surprise + random.normal(0, 0.3, tokens.shape))).round(2),
        "labelLogprobs": scores.round(2),
    }


def onto(*columns):
    matrix = np.column_stack(columns).astype(float)
    return matrix @ np.linalg.pinv(matrix)


def members(keys):
    return np.array([[key == own for own in dict.fromkeys(keys)] for key in keys])


def line(parents, prompt):
    return (prompt,) if parents[prompt] is None else (*line(parents, parents[prompt]), prompt)


def unit(values):
    return values / np.linalg.norm(values)


def relation(cells, removed):
    """The two columns of ranks, and the relation in each example."""
    perplexity = np.exp(-cells["contextLogprob"] / cells["contextTokens"])
    scores = cells["labelLogprobs"][:, :, 0]
    view = np.eye(len(removed)) - removed
    x, y = (unit(view @ stats.rankdata(values.mean(axis=0))) for values in (perplexity, scores))
    without = np.array(
        [unit(view @ stats.rankdata(np.delete(perplexity, row, 0).mean(axis=0))) for row in range(EXAMPLES)]
    )
    whole = view @ scores.mean(axis=0)
    shifts = without @ whole
    own = (without * scores).sum(axis=1) - (EXAMPLES - 1) * (shifts - shifts.mean())
    return x, y, own / np.linalg.norm(whole)


def student(sources):
    variance = sum(own for own, _ in sources)
    freedom = variance**2 / sum(own**2 / degrees for own, degrees in sources)
    return stats.t(freedom, scale=np.sqrt(variance))


def among_siblings(cells):
    groups = members(cells["parents"])
    x, y, own = relation(cells, onto(groups))
    products = [[x[group] @ order for order in itertools.permutations(y[group])] for group in groups.T]
    shuffled = np.array([sum(parts) for parts in itertools.product(*products)])
    exact = np.mean(np.abs(shuffled) >= abs(x @ y) - 1e-9)
    leads = np.array([x @ y / shuffled.std(), stats.ttest_1samp(own, 0).statistic])
    both = 2 * student(list(zip(leads**-2, [np.inf, EXAMPLES - 1], strict=True))).sf(1)
    r = stats.spearmanr(
        np.exp(-cells["contextLogprob"] / cells["contextTokens"]).mean(axis=0),
        cells["labelLogprobs"].mean(axis=(0, 2)),
    ).statistic
    return {"r": r, "amongSiblings": x @ y, "p": max(exact, both) if all(leads * r > 0) else 1}


def estimate(tasks, weights, at_fixed_length, most):
    sources, values = [], []
    for results in tasks:
        parents = results[0]["parents"]
        ones = np.ones(len(parents))
        relations = [
            relation(cells, onto(ones, stats.rankdata(cells["contextTokens"].mean(axis=0)) * at_fixed_length))
            for cells in results
        ]
        values.append([x @ y for x, y, _ in relations])
        groups = [members([line(parents, at)[:depth] for at in range(len(parents))]) for depth in range(4)]
        groups[3] = np.eye(len(parents))
        for level, (above, own) in enumerate(itertools.pairwise(groups)):
            part = onto(own) - onto(above)
            centred = part @ own @ own.T @ part if level == 0 else part
            if np.trace(part) > 0.5:
                freedom = np.trace(centred) ** 2 / np.trace(centred @ centred)
                outer = sum(
                    w * np.outer(part @ x, part @ y) for w, (x, y, _) in zip(weights, relations, strict=True)
                )
                sources.append((np.sum(outer**2) / freedom, freedom))
        sources.append((stats.sem(weights @ np.array([own for _, _, own in relations])) ** 2, EXAMPLES - 1))
    means = np.mean(values, axis=0)
    value = stats.linregress(np.log10(list(SIZES.values())), means).slope if len(means) > 1 else means[0]
    error = student([(variance / len(tasks) ** 2, freedom) for variance, freedom in sources])
    interval = np.clip(value + np.array(error.interval(0.95)), -most, most)
    return {"value": value, "interval": interval, "p": 2 * error.sf(abs(value))}


def estimates(cells, weights, most):
    tasks = [[own for own in cells if own["task"] == task] for task in PARENTS]
    return {
        name: estimate(tasks, weights, name != "spearman", most) for name in ("spearman", "atFixedLength")
    }


def main():
    cells = [invent(model, task) for model in SIZES for task in PARENTS]
    design = np.column_stack([np.log10(list(SIZES.values())), np.ones(len(SIZES))])
    reference = {
        "tasks": cells,
        "tests": [among_siblings(own) for own in cells],
        "effects": {
            "models": [
                estimates([own for own in cells if own["model"] == model], np.ones(1), 1) for model in SIZES
            ],
            "growth": estimates(cells, np.linalg.pinv(design)[0], np.inf),
        },
    }
    text = json.dumps(reference, default=lambda value: value.tolist(), separators=(",", ":"), allow_nan=False)
    (Path(__file__).parents[1] / "fixtures/analysis/claims.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
