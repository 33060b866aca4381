"""Writes test/fixtures/comparison/reference.json: random paired rows, and their tests by NumPy and SciPy.

Run it with any Python that has SciPy: python test/reference/verdicts.py
"""

import json
from pathlib import Path

import numpy as np
from scipy import ndimage, stats

random = np.random.default_rng(11)


def mcnemar(lost, gained):
    return {
        "lost": lost,
        "gained": gained,
        "p": stats.binomtest(lost, lost + gained, alternative="greater").pvalue,
    }


def sign_flips(passages):
    """Passages that lost unequal numbers of rows, by the exact permutation test."""
    falls = random.choice([-1, 1, 2, 3], passages, p=[0.15, 0.45, 0.25, 0.15])
    found = stats.permutation_test(
        [falls], np.sum, permutation_type="samples", alternative="greater", n_resamples=np.inf
    )
    return {"falls": falls.tolist(), "p": found.pvalue}


def scores(passages, rows_each, fall):
    base = -3 - random.exponential(2, (passages, rows_each))
    run = base - fall - random.standard_t(3, (passages, 1)) / 4 - random.normal(0, 0.2, base.shape)
    base, run = base.round(4), run.round(4)
    found = stats.ttest_rel(base.mean(axis=1), run.mean(axis=1), alternative="greater")
    return {"base": base.tolist(), "run": run.tolist(), "p": found.pvalue}


def stouffer(tasks):
    """Tasks so large that each t is a z."""
    seeds = list(range(1, tasks + 1))
    falls = [0.05 + seed * np.sin(seed * np.arange(2000)) for seed in seeds]
    each = [stats.ttest_1samp(fall, 0, alternative="greater").pvalue for fall in falls]
    return {"seeds": seeds, "p": stats.combine_pvalues(each, method="stouffer").pvalue}


def movement(trend):
    series = (0.6 + trend * np.arange(12) + random.normal(0, 0.01, 12)).round(4)
    rough = np.abs(series - ndimage.median_filter(series, 3))[1:-1]
    rough = np.minimum(rough, 3 * np.sort(rough)[-2])
    usual = min(np.sqrt(2 * np.pi) * rough.mean(), np.sqrt(np.mean(np.diff(series) ** 2)))
    return {"series": series.tolist(), "usual": usual}


reference = {
    "mcNemar": [mcnemar(*table) for table in [(1, 0), (7, 0), (9, 3), (4, 11), (130, 70), (5200, 4800)]],
    "signFlips": [sign_flips(passages) for passages in (10, 12, 14, 16)],
    "student": [scores(*sizes) for sizes in [(12, 1, 0.3), (30, 1, 0.1), (15, 4, 0.2), (40, 1, -0.1)]],
    "stouffer": stouffer(4),
    "movement": [movement(trend) for trend in (0, 0.004, -0.008)],
    "errors": [{"rate": rate, "errors": stats.norm.isf(rate) + stats.norm.ppf(0.8)} for rate in (0.01, 1e-5)],
}
(Path(__file__).parent.parent / "fixtures/comparison/reference.json").write_text(json.dumps(reference) + "\n")
