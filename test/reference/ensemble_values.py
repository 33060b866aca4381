"""Writes test/fixtures/ensemble.json: made-up scores, and what NumPy and SciPy make of them."""

import json
from pathlib import Path

import numpy as np
from scipy.linalg import fractional_matrix_power
from scipy.special import log_softmax, logsumexp, softmax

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
    likeness = np.corrcoef(evidence.transpose(1, 0, 2).reshape(scores.shape[1], -1)).clip(0, 1)
    kept = []
    while len(kept) < 6:
        gains = merits(evidence, known) * (1 - likeness[:, kept].max(1, initial=0)) ** 0.25
        gains[kept] = -1
        kept.append(int(gains.argmax()))
    return sorted(kept)


def shrunk(covariance, share):
    return (1 - share) * covariance + share * np.diag(covariance).mean() * np.eye(len(covariance))


def mixture(mean, shift, known, priors):
    """The classes' shares, the file's offset from their centre, their gap and the noise's variance."""
    rows, labels = mean.shape
    axes, order = np.eye(labels), np.argsort(-shift)
    leads = [order[[at]] for at in range(min(3, labels))] + [
        order[:n] for n in (2, 3, 4, 8, 16, 32) if n < labels
    ]
    excesses = ((0.25, 0.5, 0.7, 0.85, 0.97), (0.85, 0.97))
    unequal = [(1 - e) / labels + e * axes[lead].mean(0) for lead in leads for e in excesses[len(lead) > 1]]
    candidates = [np.full(labels, 1 / labels), *unequal] if priors is None else [priors]
    is_known = known >= 0
    fits, evidence = [], []
    for at, shares in enumerate(candidates):
        whole = ((~is_known).sum() * shares + axes[known[is_known]].sum(0)) / rows
        for step in (-1.5, -0.75, 0, 0.75, 1.5):
            ratio = 2.2 * np.exp(0.45 * step)
            variance = (mean**2).sum(1).mean() / (labels - 1 + ratio**2 * (1 - whole @ whole))
            gap = ratio * np.sqrt(variance)
            offset = gap * (whole - 1 / labels)
            distances = (((mean + offset)[:, None] - gap * (axes - 1 / labels)) ** 2).sum(2)
            densities = -distances / (2 * variance) - (labels - 1) / 2 * np.log(variance)
            groups = [
                logsumexp(densities + np.log(shares), 1)[~is_known],
                densities[is_known, known[is_known]],
            ]
            of_rows = sum(group.mean() * min(len(group), 20) for group in groups if len(group))
            of_bias = -((shift - offset) ** 2).sum() / (2 * 0.5**2 * variance)
            evidence.append(of_rows + of_bias - step**2 / 2 + (at == 0) * (2.5 + 2 * np.log(labels / 2)))
            fits.append((shares, offset, gap, variance))
    return [
        np.average(np.array(values), axis=0, weights=softmax(evidence)) for values in zip(*fits, strict=True)
    ]


def self_train(scores, content_free, known, priors):
    """Each row's logits without the priors, the shares, and each prompt's scores without its bias."""
    evidence = centred(scores)
    rows, _, labels = scores.shape
    features, weights = evidence.reshape(rows, -1), merits(evidence, known) ** 4
    mean = np.average(evidence, axis=1, weights=weights)
    shift = np.average(scores.mean(0) - content_free.mean(0), axis=0, weights=weights)
    shares, offset, gap, variance = mixture(mean, shift - shift.mean(), known, priors)
    lead = (shares.max() * labels - 1) / (labels - 1)
    white = mean @ fractional_matrix_power(shrunk(mean.T @ mean / rows, 0.2 + 0.4 * lead), -0.5)
    white *= np.linalg.norm(mean) / np.linalg.norm(white)
    guess = (
        (gap * (np.eye(labels) - 1 / labels) - offset) @ white.T @ features * (labels - 1) / (mean**2).sum()
    )
    logits = gap / variance * (white + offset) + np.log(shares)
    for _ in range(10):
        answers = np.where(known >= 0, known, logits.argmax(1))
        members = [np.vstack([features[answers == own], *[guess[own]] * 3]) for own in range(labels)]
        means = np.array([own.mean(0) for own in members])
        residuals = features - means[answers]
        rule = np.linalg.solve(shrunk(residuals.T @ residuals / rows, 0.5), means.T)
        plain = features @ rule - np.diag(means @ rule) / 2
        logits = plain + 1.5 * np.log(shares)
    return plain, shares, evidence + offset, weights


def probabilities(scores, content_free, known, priors=None):
    labels = scores.shape[2]
    logits, shares, unbiased, weights = self_train(scores, content_free, known, priors)
    rows = np.flatnonzero(known >= 0)
    blind = np.zeros_like(logits)
    for hidden in (rows[fold::5] for fold in range(min(5, len(rows)))):
        masked = np.where(np.isin(np.arange(len(known)), hidden), -1, known)
        blind[hidden] = self_train(scores, content_free, masked, priors)[0][hidden]
    spread = np.sqrt((np.average(unbiased, axis=1, weights=weights) ** 2).sum(1).mean() / (labels - 1))
    blank = np.average(centred(content_free), axis=1, weights=weights).var(0, ddof=1).sum() / (labels - 1)
    sharpened = min(3, spread**2 / (2 * np.sqrt(blank))) * unbiased
    plain, votes = (
        np.average(softmax(sharpened + lean, 2), axis=1, weights=weights) for lean in (0, np.log(shares) / 2)
    )
    answers = np.eye(labels)[np.where(known >= 0, known, (logits + 1.5 * np.log(shares)).argmax(1))]
    together = max(0, ((plain * answers).sum(1).mean() * labels - 1) / (labels - 1)) ** 2
    votes = 0.98 * ((1 - together) * votes + together * answers) + 0.02 / labels
    own = np.eye(labels)[known[rows]] * (priors is None)
    counts = own.sum(0) + (6 + 2 * labels) * shares
    trust = len(rows) / (len(rows) + 10) if priors is None else 0.5

    def scaled(sharpness, logits, counts):
        return log_softmax(sharpness * logits + max(1.5 * sharpness, trust) * np.log(counts), 1)

    def likelihood(sharpness):
        of_known = scaled(sharpness, blind[rows], counts - own)[np.arange(len(rows)), known[rows]].sum()
        return 5 * (votes * scaled(sharpness, logits, counts)).sum(1).mean() + of_known

    return np.exp(scaled(max(2 ** (-np.arange(64) / 4), key=likelihood), logits, counts))


def main():
    random = np.random.default_rng(0)
    gold = random.choice(LABELS, ROWS, p=[0.7, 0.2, 0.1])
    signal = np.eye(LABELS)[gold][:, None] * random.uniform(0, 3, (PROMPTS, 1))
    noise = random.normal(size=(ROWS, PROMPTS, LABELS)) + random.normal(size=(ROWS, 1, LABELS)) / 2
    biases = random.normal(-9, 2, (PROMPTS, LABELS))
    scores = (signal + noise + biases).round(2)
    content_free = (biases + random.normal(size=(3, PROMPTS, LABELS)) / 2).round(2)
    cases = []
    for count, priors in ((0, None), (11, None), (0, [0.6, 0.3, 0.1])):
        known = np.where(np.arange(ROWS) < count, gold, -1)
        kept = choose(scores, known)
        fitted = probabilities(scores[:, kept], content_free[:, kept], known, priors and np.array(priors))
        case = {"known": gold[:count].tolist(), "kept": kept, "probabilities": fitted.tolist()}
        cases.append(case | ({"priors": priors} if priors else {}))
    fixture = {"scores": scores.tolist(), "contentFree": content_free.tolist(), "cases": cases}
    (Path(__file__).parents[1] / "fixtures" / "ensemble.json").write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
