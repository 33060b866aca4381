"""Writes test/fixtures/shares.json: made-up rows, and what ppi-python 0.2.3 makes of them."""

import json
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy.special import softmax
from scipy.stats import norm, t

ROWS, LABELLED = 300, 60

random = np.random.default_rng(0)
cases = []
for strength in (1.5, 0.3):
    gold = random.choice(3, ROWS, p=[0.55, 0.25, 0.2])
    truth = np.eye(3)[gold]
    probabilities = softmax(strength * truth + random.normal([0, 1, 0], 1, (ROWS, 3)), 1).round(3)
    sides = (truth[:LABELLED], probabilities[:LABELLED], probabilities[LABELLED:])
    # The level at which its normal interval is as wide as Student's at 95%.
    alpha = 2 * norm.sf(t.ppf(0.975, LABELLED - 1))
    cases.append(
        {
            "probabilities": probabilities.tolist(),
            "golds": gold[:LABELLED].tolist(),
            "shares": ppi_mean_pointestimate(*sides).tolist(),
            "intervals": np.transpose(ppi_mean_ci(*sides, alpha=alpha)).tolist(),
        }
    )
(Path(__file__).parents[1] / "fixtures" / "shares.json").write_text(json.dumps(cases) + "\n")
