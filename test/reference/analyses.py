"""Writes test/fixtures/analysis/reference.json: random cells, and every analysis of them by NumPy and SciPy.

Run it with any Python that has SciPy: python test/reference/analyses.py
"""

import itertools
import json
import math
from pathlib import Path

import numpy as np
from scipy import stats

RESAMPLES = 1000
PROMPTS = 13
METHODS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr}
random = np.random.default_rng(7)


def resamples(size):
    """The product's resamples, so that intervals compare exactly: a 32-bit congruential generator, seed 1."""
    state = 1
    for _ in range(RESAMPLES):
        picks = []
        for _ in range(size):
            state = (1664525 * state + 1013904223) % 2**32
            picks.append(state * size // 2**32)
        yield np.array(picks, dtype=int)


def interval(draws):
    return np.percentile(draws, [2.5, 97.5])


def invent(model, task, examples, labels, language=None, unlabelled=0):
    surprise = random.normal(0, 0.2, PROMPTS)
    tokens = random.integers(8, 12, (examples, 1)) + random.integers(0, 6, PROMPTS)
    context = -tokens * (3 + surprise + random.normal(0, 0.3, tokens.shape))
    gold = random.integers(0, max(len(labels), 1), examples)
    # One decimal, so that some labels tie.
    scores = random.normal(-6, 1, (examples, PROMPTS, max(len(labels), 1)))
    scores[np.arange(examples), :, gold] += 0.5 - 3 * surprise
    for cells in (tokens, context, scores):
        cells[:, 9] = cells[:, 2]  # Two prompts that tie in everything.
    return {
        "model": model,
        "task": task,
        "language": language,
        "labels": labels,
        "gold": [int(label) if row < examples - unlabelled else None for row, label in enumerate(gold)],
        "prompts": [
            {
                "text": f"Prompt {place} on {{word}} is" + (" “" if place % 2 else ""),
                "step": 0 if place < 4 else 1 if place < 7 else 2,
                "noisy": place in (5, 11),
            }
            for place in range(PROMPTS)
        ],
        "contextTokens": tokens,
        "contextLogprob": context.round(2),
        "labelLogprobs": scores.round(1),
    }


def correlation(method, x, y):
    found = METHODS[method](x, y)
    if method == "spearman" and len(x) < 10:
        return {"r": found.statistic, "p": exact_p(stats.rankdata(x), stats.rankdata(y))}
    return {"r": found.statistic, "p": found.pvalue}


def exact_p(x, y):
    def size(shuffled, axis):
        return np.abs(stats.pearsonr(x, shuffled, axis=axis).statistic).round(10)

    settings = {"permutation_type": "pairings", "n_resamples": np.inf, "alternative": "greater"}
    return stats.permutation_test((y,), size, **settings).pvalue


def with_interval(method, x, y):
    usable = [picks for picks in resamples(len(x)) if np.ptp(x[picks]) and np.ptp(y[picks])]
    draws = [METHODS[method](x[picks], y[picks]).statistic for picks in usable]
    return correlation(method, x, y) | {"interval": interval(draws)}


def partial(method, x, y, fixed):
    """From the residuals of two regressions, which is not the product's formula."""
    if method == "spearman":
        x, y, fixed = (stats.rankdata(values) for values in (x, y, fixed))
    residuals = [values - np.polyval(np.polyfit(fixed, values, 1), fixed) for values in (x, y)]
    r, freedom = np.corrcoef(*residuals)[0, 1], len(x) - 3
    return {"r": r, "p": 2 * stats.t.sf(abs(r) * math.sqrt(freedom / (1 - r * r)), freedom)}


def best(values, count):
    return np.argsort(-values, kind="stable")[:count]


def group(values):
    return {"mean": values.mean(), "deviation": {"sample": values.std(ddof=1), "population": values.std()}}


def macro_f1(gold, predicted):
    scores = []
    for label in set(gold) | set(predicted):
        hits = np.sum((gold == label) & (predicted == label))
        scores.append(
            stats.hmean([hits / np.sum(predicted == label), hits / np.sum(gold == label)]) if hits else 0
        )
    return np.mean(scores)


def spell(perplexities, cells, seeds):
    """`cells` has the labelled rows, which come first."""
    labelled = len(cells)
    over_seeds, over_pool = [], []
    for picks, others in zip(resamples(labelled), resamples(len(perplexities) - labelled), strict=True):
        chosen = best(-perplexities[np.concatenate([picks, labelled + others])].mean(axis=0), 3)
        means = cells[picks].mean(axis=0)
        over_seeds.append(means[chosen].mean() - means[seeds].mean())
        over_pool.append(means[chosen].mean() - means.mean())
    means = cells.mean(axis=0)
    selected = means[best(-perplexities.mean(axis=0), 3)]
    return {
        "selected": group(selected),
        "seeds": group(means[seeds]),
        "pool": group(means),
        "gainOverSeeds": {"value": selected.mean() - means[seeds].mean(), "interval": interval(over_seeds)},
        "gainOverPool": {"value": selected.mean() - means.mean(), "interval": interval(over_pool)},
    }, over_seeds


def analyse(task):
    gold = np.array([label for label in task["gold"] if label is not None])
    perplexities = np.exp(-task["contextLogprob"] / task["contextTokens"])
    predicted = task["labelLogprobs"].argmax(axis=2)
    cells = {"score": task["labelLogprobs"][np.arange(len(gold)), :, gold]}
    if task["labels"]:
        cells["accuracy"] = (predicted[: len(gold)] == gold[:, None]).astype(float)
    means = {measure: values.mean(axis=0) for measure, values in cells.items()}
    perplexity, tokens = perplexities.mean(axis=0), task["contextTokens"].mean(axis=0)
    steps, noisy = (np.array([prompt[key] for prompt in task["prompts"]]) for key in ("step", "noisy"))
    quoted = np.array([prompt["text"].endswith("“") for prompt in task["prompts"]])

    def against(statistic, among=slice(None)):
        return {"accuracy": None} | {
            measure: {method: statistic(method, perplexity[among], values[among]) for method in METHODS}
            for measure, values in means.items()
        }

    def part(among):
        return {"prompts": among.sum(), "correlations": against(correlation, among)}

    contests = {measure: spell(perplexities, values, steps == 0) for measure, values in cells.items()}
    columns = {"perplexity": perplexity, "tokens": tokens} | means
    result = {
        "labelledExamples": len(gold),
        "correlations": against(with_interval),
        "correlationsAtFixedLength": against(lambda method, x, y: partial(method, x, y, tokens)),
        "perplexityAgainstLength": {method: correlation(method, perplexity, tokens) for method in METHODS},
        "withoutNoisy": part(~noisy),
        "byQuotation": None if task["labels"] else {"quoted": part(quoted), "unquoted": part(~quoted)},
        "poolSizes": [{"step": step, "prompts": np.sum(steps <= step)} for step in range(3)],
        "rankings": {
            "lowestPerplexity": best(-perplexity, 5),
            "highestPerplexity": best(perplexity, 5),
            "highestPerplexityTenth": best(perplexity, math.ceil(PROMPTS / 10)),
        },
        "spell": {"selected": best(-perplexity, 3), "accuracy": None}
        | {measure: comparison for measure, (comparison, _) in contests.items()},
    }
    if task["labels"]:
        accuracy = means["accuracy"]
        columns["macroF1"] = np.array([macro_f1(gold, own[: len(gold)]) for own in predicted.T])
        columns["predictions"] = np.array(
            [np.bincount(own, minlength=len(task["labels"])) for own in predicted.T]
        )
        majority, commonest = stats.mode(gold), stats.mode(predicted, axis=None)
        names = ["worst", "lowerQuartile", "median", "upperQuartile", "best"]
        result |= {
            "averageAccuracy": accuracy.mean(),
            "bestHalfAccuracy": np.sort(accuracy)[PROMPTS // 2 :].mean(),
            "accuracySpread": dict(zip(names, np.percentile(accuracy, [0, 25, 50, 75, 100]), strict=True)),
            "averageMacroF1": columns["macroF1"].mean(),
            "majorityBaseline": {
                "label": task["labels"][majority.mode],
                "accuracy": majority.count / len(gold),
            },
            "commonestPrediction": {
                "label": task["labels"][commonest.mode],
                "share": commonest.count / predicted.size,
            },
        }
    result["prompts"] = [
        {name: values[place] for name, values in columns.items()} for place in range(PROMPTS)
    ]
    merits = {"perplexity": -perplexity} | means
    return {"result": result, "merits": merits, "draws": contests["accuracy"][1] if task["labels"] else None}


def overlap(pairs, by):
    return np.mean([len(np.intersect1d(*(best(one["merits"][by], 10) for one in pair))) for pair in pairs])


def spell_average(analysed):
    comparisons = [one["result"]["spell"]["accuracy"] for one in analysed]
    average = {
        name: {
            "mean": np.mean([one[name]["mean"] for one in comparisons]),
            "deviation": {
                divisor: np.mean([one[name]["deviation"][divisor] for one in comparisons])
                for divisor in ("sample", "population")
            },
        }
        for name in ("selected", "seeds")
    }
    draws = np.mean([np.roll(one["draws"], -place) for place, one in enumerate(analysed)], axis=0)
    gain = np.mean([one["gainOverSeeds"]["value"] for one in comparisons])
    return average | {"gainOverSeeds": {"value": gain, "interval": interval(draws)}}


def hard_columns():
    """Heavy ties, the smallest pool, an outlier, and a p far below what 1 - cdf can hold."""
    x = np.arange(1.0, 119)
    pairs = {
        "ties in both columns": ([1, 2, 2, 3, 3, 3, 7], [0.5, 0.25, 0.5, 0.25, 0.75, 0.75, 0.5]),
        "three prompts": ([10, 12, 19], [0.3, 0.1, 0.2]),
        "an outlier": ([20, 21, 25, 30, 1e9], [-3, -4, -3.5, -6, -5]),
        "a tiny p": (x, (-x + random.normal(0, 3, len(x))).round(2)),
    }
    return [
        {"name": name, "x": x, "y": y} | {method: correlation(method, x, y) for method in METHODS}
        for name, (x, y) in pairs.items()
    ]


def main():
    tasks = [
        invent(model, task, examples, labels, unlabelled=unlabelled)
        for model in ("small", "large")
        for task, examples, labels, unlabelled in (
            ("topics", 14, ["a", "b", "c"], 3),
            ("mood", 9, ["no", "yes"], 0),
        )
    ] + [invent("large", "words", 6, [], language, unlabelled=1) for language in ("fra", "deu", "fin")]
    analysed = [analyse(task) for task in tasks]
    small, large, languages = analysed[:2], analysed[2:4], analysed[4:]
    models, pairs = list(zip(small, large, strict=True)), list(itertools.combinations(languages, 2))
    reference = {
        "tasks": tasks,
        "results": [one["result"] for one in analysed],
        "spellAverages": [spell_average(small), spell_average(large)],
        "modelOverlaps": [
            {"byPerplexity": overlap(models, "perplexity"), "byAccuracy": overlap(models, "accuracy")}
        ],
        "languageOverlaps": [
            {"byPerplexity": overlap(pairs, "perplexity"), "byScore": overlap(pairs, "score")}
        ],
        "hardColumns": hard_columns(),
    }
    text = json.dumps(reference, default=lambda value: value.tolist(), separators=(",", ":"), allow_nan=False)
    (Path(__file__).parents[1] / "fixtures/analysis/reference.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
