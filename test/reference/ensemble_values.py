"""Writes test/fixtures/ensemble.json: made-up scores, and what NumPy and SciPy make of them."""

import json
from pathlib import Path

import numpy as np
from scipy.linalg import fractional_matrix_power
from scipy.special import log_softmax, softmax

ROWS, PROMPTS, LABELS = 40, 9, 3


def centred(scores):
    scores = scores - scores.mean(0)
    return scores - scores.mean(2, keepdims=True)


def merits(evidence, known):
    spread = evidence.std((0, 2))
    rows = np.flatnonzero(known >= 0)
    support = evidence[rows, :, known[rows]].sum(0) / spread
    return np.exp((20 * np.log(spread) + 4 * support) / (20 + len(rows)))


def choose(scores, known):
    evidence = centred(scores)
    likeness = np.corrcoef(evidence.transpose(1, 0, 2).reshape(PROMPTS, -1)).clip(0, 1)
    kept = []
    while len(kept) < 6:
        gains = merits(evidence, known) * (1 - likeness[:, kept].max(1, initial=0)) ** 0.25
        gains[kept] = -1
        kept.append(int(gains.argmax()))
    return sorted(kept)


def shrunk(covariance, share):
    return (1 - share) * covariance + share * np.diag(covariance).mean() * np.eye(len(covariance))


def self_train(evidence, known):
    features = evidence.reshape(ROWS, -1)
    mean = np.average(evidence, axis=1, weights=merits(evidence, known) ** 4)
    logits = mean @ fractional_matrix_power(shrunk(mean.T @ mean / ROWS, 0.2), -0.5)
    implied = logits.T @ features
    for _ in range(10):
        labels = np.where(known >= 0, known, logits.argmax(1))
        guess = implied * (features * implied[labels]).sum() / (implied[labels] ** 2).sum()
        members = [np.vstack([features[labels == own], *[guess[own]] * 3]) for own in range(LABELS)]
        means = np.array([own.mean(0) for own in members])
        residuals = features - means[labels]
        weights = np.linalg.solve(shrunk(residuals.T @ residuals / ROWS, 0.5), means.T)
        priors = np.log(np.bincount(labels, minlength=LABELS) + 2)
        logits = features @ weights - np.diag(means @ weights) / 2 + 2 * priors
    return logits


def probabilities(scores, known):
    evidence = centred(scores)
    logits = self_train(evidence, known)
    rows = np.flatnonzero(known >= 0)
    priors = np.log(np.bincount(known[rows], minlength=LABELS) + 2)
    blind = np.zeros_like(logits)
    for hidden in (rows[::2], rows[1::2]):
        blind[hidden] = self_train(evidence, np.where(np.isin(np.arange(ROWS), hidden), -1, known))[hidden]
    votes = (np.eye(LABELS)[evidence.argmax(2)].sum(1) + 0.5 / LABELS) / (evidence.shape[1] + 0.5)

    def likelihood(sharpness):
        of_votes = (votes * log_softmax(sharpness * logits, 1)).sum(1).mean()
        return 5 * of_votes + log_softmax(sharpness * blind + priors, 1)[rows, known[rows]].sum()

    return softmax(max(2 ** (-np.arange(64) / 4), key=likelihood) * logits + priors, 1)


random = np.random.default_rng(0)
gold = random.choice(LABELS, ROWS, p=[0.5, 0.3, 0.2])
signal = np.eye(LABELS)[gold][:, None] * random.uniform(0, 2, (PROMPTS, 1))
noise = random.normal(size=(ROWS, PROMPTS, LABELS)) + random.normal(size=(ROWS, 1, LABELS)) / 2
scores = (signal + noise + random.normal(-9, 2, (PROMPTS, LABELS))).round(2)
cases = []
for count in (0, 11):
    known = np.where(np.arange(ROWS) < count, gold, -1)
    kept = choose(scores, known)
    fitted = probabilities(scores[:, kept], known)
    cases.append({"known": gold[:count].tolist(), "kept": kept, "probabilities": fitted.tolist()})
fixture = Path(__file__).parents[1] / "fixtures" / "ensemble.json"
fixture.write_text(json.dumps({"scores": scores.tolist(), "cases": cases}) + "\n")
